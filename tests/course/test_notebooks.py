"""What nbval does not check about the notebooks."""

import json
import os
from itertools import count
from pathlib import Path

import nbformat
import pytest
from mock_server import MockServer, call, says
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from react_lite import connect
from react_lite.course.labs import experiment

ROOT = Path(__file__).parents[2]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
EVERY_NOTEBOOK = [*LESSONS, *ROOT.glob("exercises/*.ipynb"), *ROOT.glob("solutions/*.ipynb")]
NOTHING_IS_RECORDED = """
from react_lite.models.recordings import Recordings
Recordings.find = lambda self, request: None
"""


def odd_replies():
    for n in count():
        yield "I would rather talk about the weather."
        yield "Thought: Hm.\nAction: teleport\nAction Input: {oops"
        yield ""
        broken = call("teleport", "{oops", id=f"a{n}")
        yield says(None, broken, call("calculator", '{"sum": [1]}', id=f"b{n}"))
        yield 'Action: calculator\nAction Input: {"wrong": null}'
        yield "Final Answer: <b>{42}</b>"
        yield 'Action: query_fruit_unit_price\nAction Input: ["durian", 2]'


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def cells(path, kind="code"):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def as_for_a_learner(folder):
    """An environment in which the settings count, and no local model is set up."""
    others = {
        name: value for name, value in os.environ.items() if not name.startswith("REACT_LITE_")
    }
    return others | {"REACT_LITE_HOME": str(folder)}


def run(sources, folder, environment=os.environ):
    """Raises if a cell does. Gives what each cell showed."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    client = NotebookClient(notebook, timeout=300, store_widget_state=False)
    client.execute(cwd=folder, env=dict(environment))
    return [json.dumps(cell.outputs) for cell in notebook.cells]


@each(EVERY_NOTEBOOK)
def test_every_cell_was_executed_and_none_is_skipped(path):
    assert all(cell.execution_count for cell in cells(path))
    saved = path.read_text(encoding="utf-8").lower()
    for unwanted in ("nbval_", "nbval-", "vnd.jupyter.widget", '"output_type": "error"'):
        assert unwanted not in saved


@each(LESSONS)
def test_edits_are_recorded_and_a_cell_can_run_twice_and_no_file_is_left(path, tmp_path):
    sources, edits = [], []
    for cell in cells(path):
        own = cell.metadata.get("try", [])
        assert all(cell.source.count(edit["replace"]) == 1 for edit in own)
        versions = [cell.source.replace(edit["replace"], edit["with"]) for edit in own]
        sources += [cell.source, *versions, cell.source]
        edits += own
    assert len(edits) >= 2
    run(sources, tmp_path)
    assert not list(tmp_path.iterdir())


@each(LESSONS)
def test_a_lesson_runs_to_its_end_on_a_model_that_says_something_else(path, tmp_path):
    odd = odd_replies()
    sources = [cell.source.replace("ask=False", "ask=True") for cell in cells(path)]
    environment = as_for_a_learner(tmp_path)
    with MockServer(*[lambda body: next(odd)] * 5000) as server:
        environment |= {"REACT_LITE_BASE_URL": server.url, "REACT_LITE_MODEL": "scripted"}
        run([NOTHING_IS_RECORDED, *sources], tmp_path, environment)
    assert server.bodies


def test_the_readmes_figures_are_those_of_the_recordings():
    def sit(method, name):
        model = connect(model=f"SmolLM2-{name}-Instruct", max_tokens=experiment.MAX_TOKENS)
        return experiment.sit(method, model, progress=False)

    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    react = sit("ReAct", "1.7B")
    larger = experiment.sit("ReAct", connect(model="SmolLM3-3B", max_tokens=300), progress=False)
    low, high = react.interval
    assert (
        f"{react.total} questions, ReAct solves {react.right} with the 1.7B model "
        f"({react.accuracy:.0%}, with a 95% interval of {low:.0%} to {high:.0%}), "
        f"{sit('ReAct', '360M').right} with the 360M one, and {larger.right} with the 3B one. "
        f"With no tools, the 1.7B model solves {sit('direct', '1.7B').right}."
    ) in readme
