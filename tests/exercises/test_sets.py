"""What must hold for every exercise. A new set is found by itself."""

import doctest
import json
import re
import runpy
from functools import cache
from pathlib import Path

import pytest

from react_lite.course.checking.sets import CAPSTONE, SETS, checks_of, judge
from react_lite.course.checking.solutions import parts_of, run_alone, source, split_hints
from react_lite.course.exercises import Exercises

ROOT = Path(__file__).parents[2]
EVERY = [(each, name) for each in SETS for name in checks_of(each)]
FUNCTIONS = [(each, name) for each, name in EVERY if each != CAPSTONE]


@cache
def other_answers(exercise_set):
    return runpy.run_path(str(Path(__file__).parent / "answers" / f"set_{exercise_set}.py"))


def cells_of(path):
    return json.loads(path.read_bytes())["cells"]


def verdict_on(exercise_set, name, code):
    return judge(exercise_set, name, run_alone(exercise_set, name, code)[name])


@pytest.fixture
def maker(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "dev" / "scripts")
    import make_exercises

    return make_exercises


@pytest.mark.parametrize(("exercise_set", "name"), FUNCTIONS)
def test_the_solution_passes_by_itself_and_so_does_a_differently_written_one(exercise_set, name):
    verdict = verdict_on(exercise_set, name, parts_of(exercise_set, name)["answer"])
    assert verdict.status == "passed", verdict
    verdict = judge(exercise_set, name, other_answers(exercise_set)[name])
    assert verdict.status == "passed", verdict


@pytest.mark.parametrize(("exercise_set", "name"), FUNCTIONS)
def test_wrong_answers_are_refused_with_their_cause(exercise_set, name):
    solution = parts_of(exercise_set, name)["answer"]
    edits = other_answers(exercise_set)["WRONG"][name]
    assert len(edits) >= 2
    for old, new, words in edits:
        assert old in solution
        verdict = verdict_on(exercise_set, name, solution.replace(old, new))
        assert verdict.status == "failed", (old, new)
        assert words in verdict.message, (old, new, verdict)


@pytest.mark.parametrize(("exercise_set", "name"), FUNCTIONS)
def test_the_example_is_true(exercise_set, name):
    parts = parts_of(exercise_set, name)
    blocks = "\n".join(re.findall(r"^```+python\n(.*?)^```+$", parts["task"], re.S | re.M))
    namespace = run_alone(exercise_set, name, parts["answer"])
    example = doctest.DocTestParser().get_doctest(blocks, namespace, name, None, 0)
    flags = doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
    result = doctest.DocTestRunner(verbose=False, optionflags=flags).run(example)
    assert result.attempted and not result.failed


@pytest.mark.parametrize(("exercise_set", "name"), FUNCTIONS)
def test_a_result_of_any_shape_gets_a_verdict(exercise_set, name):
    for junk in [None, 7, "text", [7], [{}], {"role": 7}, ([], None)]:
        assert judge(exercise_set, name, lambda *_, junk=junk, **__: junk).status == "failed"


@pytest.mark.parametrize(("exercise_set", "name"), EVERY)
def test_hints_open_one_at_a_time_and_the_solution_explains(exercise_set, name):
    exercise = getattr(Exercises(exercise_set), name)
    hints = split_hints(parts_of(exercise_set, name)["hints"])
    assert len(hints) >= 2
    shown = [f"**Hint {number} of {len(hints)}.** {hint}" for number, hint in enumerate(hints, 1)]
    for number in range(1, len(hints) + 1):
        assert repr(exercise.hint()) == "\n\n".join(shown[:number]) == repr(exercise.hint(number))
    assert hints[-1] in repr(exercise.hint())
    assert "**The usual wrong turn**" in repr(exercise.solution())


@pytest.mark.parametrize("exercise_set", SETS)
def test_the_notebooks_have_not_drifted(exercise_set, maker):
    def content(notebook):
        return notebook.metadata, [(c.cell_type, c.source, c.metadata) for c in notebook.cells]

    made = {"solutions": maker.solutions_notebook, "exercises": maker.learners_notebook}
    for folder, make in made.items():
        saved = maker.read(ROOT / folder / f"{exercise_set}.ipynb")
        assert content(saved) == content(make(exercise_set)), "Run dev/scripts/make_exercises.py"
        assert all(cell.execution_count for cell in saved.cells if cell.cell_type == "code")


def test_every_notebook_has_checks():
    for folder in ("exercises", "solutions"):
        assert sorted(path.stem for path in (ROOT / folder).glob("*.ipynb")) == list(SETS)


@pytest.mark.parametrize(("exercise_set", "name"), FUNCTIONS)
def test_nothing_leaks_into_the_learners_notebook(exercise_set, name, maker):
    parts = parts_of(exercise_set, name)
    cells = cells_of(ROOT / "exercises" / f"{exercise_set}.ipynb")
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    shown = ["".join(text) for output in outputs for text in output.get("data", {}).values()]
    everything = "\n".join([*map(source, cells), *shown])
    for secret in [parts["answer"], parts["why"], *split_hints(parts["hints"])]:
        assert secret not in everything
    assert "Passed" not in "".join(shown)
    stub = maker.handed_out(exercise_set, name)
    assert verdict_on(exercise_set, name, stub).status == "not_attempted"
