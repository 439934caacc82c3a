"""A learner's copy of a released notebook keeps working. A release's files here never change.

`notebooks.jsonl` holds the code cells of each lesson and solution, with their "Try this" edits.
`recordings.json` holds the start of the SHA-256 of each line of the shipped recordings.
"""

import json
from hashlib import sha256
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import react_lite

HERE = Path(__file__).parent
RELEASES = {
    path.parent.name: [json.loads(line) for line in path.read_bytes().splitlines()]
    for path in sorted(HERE.glob("*/notebooks.jsonl"))
}
LESSONS = {
    f"{release}/{notebook['name']}": notebook
    for release, notebooks in RELEASES.items()
    for notebook in notebooks
    if notebook["name"].startswith("notebooks/")
}
# A stepper or a score table can take a miss without raising it.
ANNOUNCE_MISSES = """
import react_lite
def announce(self, *arguments, original=react_lite.RecordingMiss.__init__):
    print("A request was not recorded.")
    original(self, *arguments)
react_lite.RecordingMiss.__init__ = announce
"""


def run(sources, folder):
    """Raises if a cell does. Gives what each cell showed."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in [ANNOUNCE_MISSES, *sources]])
    NotebookClient(notebook, timeout=300, store_widget_state=False).execute(cwd=folder)
    return [json.dumps(cell.outputs, ensure_ascii=False) for cell in notebook.cells[1:]]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_released_lesson_and_its_edits_run_with_no_new_miss(lesson, tmp_path):
    sources, misses = [], []
    for cell in lesson["cells"]:
        source = cell["source"]
        sources += [source.replace(edit["replace"], edit["with"]) for edit in cell.get("try", ())]
        sources.append(source)
        misses += [source] if cell.get("miss") else []
    shown = zip(sources, run(sources, tmp_path), strict=True)
    assert [source for source, text in shown if "A request was not recorded." in text] == misses


@pytest.mark.parametrize("release", RELEASES)
def test_the_released_solutions_pass_their_checks(release, tmp_path):
    solutions = [each for each in RELEASES[release] if each["name"].startswith("solutions/")]
    sources = []
    for notebook in solutions:
        sources += ["%reset -f", *(cell["source"] for cell in notebook["cells"])]
        for name, text in notebook.get("files", {}).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
    shown = list(zip(sources, run(sources, tmp_path), strict=True))
    checks = [(source, text) for source, text in shown if ".check(" in source]
    assert len(checks) >= len(solutions)
    assert [(source, text) for source, text in checks if "✓ Passed" not in text] == []
    assert not any("A request was not recorded." in text for _, text in shown)


def test_no_released_recording_has_changed_or_gone():
    for name, digests in json.loads((HERE / "v0.2.0/recordings.json").read_bytes()).items():
        lines = (Path(react_lite.__file__).parent / "recordings" / name).read_bytes().splitlines()
        assert not set(digests.split()) - {sha256(line).hexdigest()[:10] for line in lines}
