"""Progress and hints, as a learner meets them: in their own copy, over several kernels."""

import json
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from react_lite.course.checking.sets import SETS, checks_of
from react_lite.course.copying import copy_course
from react_lite.course.exercises import course_progress
from react_lite.course.grading.grader import grade
from react_lite.course.grading.submissions import read_submission
from react_lite.course.progress import Logbook

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "core" / "stored" / "v1" / "progress.json"
NOTEBOOK = "08_safety.ipynb"
FIRST_CELL = "from react_lite.course.exercises import Exercises\nexercises = Exercises('08_safety')"
RIGHT = "def within_budget(name, done, budget):\n    return done.count(name) < budget.get(name, 0)"
WRONG = RIGHT.replace("<", "<=")
CHECK = "exercises.within_budget.check(within_budget)"


@pytest.fixture
def work(tmp_path, monkeypatch):
    copy_course(ROOT, tmp_path / "我的")
    monkeypatch.chdir(tmp_path / "我的" / "exercises")
    return tmp_path / "我的"


@pytest.fixture
def kernel(monkeypatch, tmp_path):
    """Runs cells in a new IPython, as after a restart, and gives the value of the last."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))

    def run(*cells):
        shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
        for cell in (FIRST_CELL, *cells):
            result = shell.run_cell(cell, store_history=True)
            result.raise_error()
        return result.result

    return run


def save(*cells, name=NOTEBOOK, end=()):
    """Save the notebook with these cells in place of the stub of within_budget."""
    notebook = nbformat.read(ROOT / "exercises" / NOTEBOOK, as_version=4)
    [at] = [n for n, cell in enumerate(notebook.cells) if cell.source.startswith("def within_b")]
    notebook.cells[at : at + 1] = map(nbformat.v4.new_code_cell, cells)
    notebook.cells += map(nbformat.v4.new_code_cell, end)
    nbformat.write(notebook, name)
    os.utime(name, (later := Path(name).stat().st_mtime + 1, later))  # a file's clock is coarse


def code_cells(path):
    return [c.source for c in nbformat.read(path, as_version=4).cells if c.cell_type == "code"]


def status():
    return course_progress().sets["08_safety"].statuses["within_budget"]


def test_a_pass_outlasts_a_restart_and_a_move(work, kernel, monkeypatch):
    kernel(RIGHT, CHECK)
    assert kernel("exercises.progress()").headline == "1 of 3 passed"
    assert "is not saved" in repr(course_progress())
    save(f"# my answer\n{RIGHT}\n")
    moved = shutil.copytree(work, work.with_name("moved"), copy_function=shutil.copy)
    monkeypatch.chdir(moved / "notebooks")
    assert status() == "passed" and "is not saved" not in repr(course_progress())
    assert "Next: may_send_to, in exercises/08_safety." in repr(course_progress())


@pytest.mark.parametrize(
    ("edited", "cell_id"),
    [
        (RIGHT.replace("):", ")"), "answer"),
        (RIGHT.replace("):", ")"), None),  # not every front end says which cell it runs
        (f"import no_such_module\n{RIGHT}", None),
        (RIGHT.replace("budget):", "budget=missing):"), None),
        (RIGHT.replace("within_budget", "within_bugdet"), "answer"),
        (f"{RIGHT.replace('within_budget', 'within_bugdet')}\n{CHECK}", "answer"),
        ("pass", "answer"),
    ],
)
def test_a_function_that_its_cell_no_longer_makes_is_not_judged(work, kernel, edited, cell_id):
    shell = kernel("get_ipython()")

    def run(code, cell_id=None):
        return shell.run_cell(code, store_history=True, cell_id=cell_id).result

    run(RIGHT, cell_id)
    assert run(CHECK).status == "passed"
    verdict = run(edited, cell_id) or run(CHECK)
    assert verdict.status == "failed" and "older `within_budget`" in verdict.message
    assert run("exercises.progress()").headline == "0 of 3 passed"
    run(RIGHT, cell_id)
    assert run("exercises.within_budget.status") == run(CHECK).status == "passed"


@pytest.mark.parametrize(
    "edited",
    [
        "from operator import lt as les",
        "less = (",
        "if 1:\n  1\n 2",
        "less = 1 / 0",
        "\n\n1 / 0\nless = 1",
    ],
)
def test_a_constant_or_an_import_that_its_cell_dropped_is_noticed(work, kernel, edited):
    shell = kernel("get_ipython()")

    line = "from operator import lt as less"
    answer = RIGHT.replace("return done.count(name) < ", "return less(done.count(name), ") + ")"
    scratch = [("scratch", "count = 3"), ("scratch", "")]  # the answer's `.count` is not this one
    assert check_after(shell, ("top", line), ("answer", answer), *scratch).status == "passed"
    assert "older `less`" in check_after(shell, ("top", edited)).message
    assert check_after(shell, ("answer", f"{line}\n{answer}")).status == "passed"
    assert "older `less`" in check_after(shell, ("answer", answer)).message


BY_LIMIT = RIGHT.replace("budget.get(name, 0)", "LIMIT(budget, name)")


@pytest.mark.parametrize(
    ("line", "name", "uses_it"),
    [
        ("NONE = 0", "NONE", "LIMIT = lambda budget, name, none=NONE: budget.get(name, none)"),
        ("def make(): return lambda b, n: b.get(n, 0)", "make", "LIMIT = make()"),
        ("from math import fsum", "fsum", "Z = fsum([])\nLIMIT = lambda b, n: b.get(n, Z)"),
    ],
)
@pytest.mark.parametrize("place", ["first", "answer", "its own", "deleted"])
def test_a_name_that_only_helped_to_build_the_answer_is_watched(
    work, kernel, line, name, uses_it, place
):
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
    answer = f"{uses_it}\n{BY_LIMIT}"
    cells = {"first": FIRST_CELL, "its own": "1", "deleted": "", "answer": answer}

    def run(code, cell_id="check", **more):
        return shell.run_cell(code, store_history=True, cell_id=cell_id, **more).result

    for cell_id, code in cells.items():
        run(f"{line}\n{code}" if cell_id == place else code, cell_id)
    assert run(CHECK).status == "passed"
    if place == "deleted":
        run("1", cell_meta={"deletedCells": [place]})
    else:
        run(cells[place], place)
    assert f"older `{name}`" in run(CHECK).message
    assert run("exercises.progress()").headline == "0 of 3 passed"
    run(line, "new")
    run(answer, "answer")
    assert run(CHECK).status == "passed"


def check_after(shell, *cells, deleted=()):
    for cell_id, code in cells:
        shell.run_cell(code, store_history=True, cell_id=cell_id)
    return shell.run_cell(CHECK, store_history=True, cell_meta={"deletedCells": deleted}).result


@pytest.mark.parametrize(
    ("kept", "scratch", "name"),
    [
        (WRONG, RIGHT, "within_budget"),
        (RIGHT, WRONG, "within_budget"),
        (f"NONE = 5\n{RIGHT.replace(', 0)', ', NONE)')}", "NONE = 0", "NONE"),
    ],
)
def test_a_deleted_cells_value_is_not_taken_for_that_of_a_kept_cell(
    work, kernel, kept, scratch, name
):
    cells = [("answer", kept), ("scratch", scratch)]
    verdict = check_after(kernel("get_ipython()"), *cells, deleted=["scratch"])
    assert f"older `{name}`" in verdict.message


@pytest.mark.parametrize(
    "scratch",
    [
        [("deleted", "sample = 1"), ("kept", "import math\nprint(math.floor(sample))")],
        [("deleted", "import math")],
        [("kept", f'old = """\n{WRONG}\n"""')],
        [(None, f'old = """\n{WRONG}\n"""')],
        [("deleted", RIGHT.replace("):", ")"))],
    ],
)
def test_scratch_work_does_not_spoil_a_right_answer(work, kernel, scratch):
    answer = f"import math\n{RIGHT.replace(', 0)', ', math.floor(0))')}"
    verdict = check_after(
        kernel("get_ipython()"), ("answer", answer), *scratch, deleted=["deleted"]
    )
    assert verdict.status == "passed"


@pytest.mark.parametrize("update", ["NONE = int(NONE)", "NONE *= 1", "old = NONE\nNONE = old"])
def test_a_value_that_is_made_from_itself_needs_a_cell_that_starts_it(work, kernel, update):
    shell, answer = kernel("get_ipython()"), RIGHT.replace(", 0)", ", NONE)")
    assert check_after(shell, ("answer", f"NONE = 0\n{update}\n{answer}")).status == "passed"
    assert "older `NONE`" in check_after(shell, ("answer", f"{update}\n{answer}")).message
    cells = [("start", "NONE = 0"), ("answer", f"{update}\n{answer}")]
    assert check_after(shell, *cells).status == "passed"
    assert "older `NONE`" in check_after(shell, deleted=["start"]).message


def test_an_answer_that_a_cell_displayed_is_still_known_by_its_name(work, kernel):
    cells = [("answer", RIGHT), ("look", "within_budget")]  # IPython now calls it `_` too
    verdict = check_after(kernel("get_ipython()"), *cells, deleted=["answer"])
    assert "older `within_budget`" in verdict.message


def test_a_built_in_may_be_wrapped_under_its_own_name(work, kernel):
    answer = f"import functools\nint = functools.partial(int)\n{RIGHT.replace(', 0)', ', int())')}"
    assert check_after(kernel("get_ipython()"), ("answer", answer)).status == "passed"


def test_a_source_may_be_reused_and_a_cell_may_crash_below_what_it_makes(work, kernel):
    answer = f"\ntext = '0'\nNONE = int(text)\n{RIGHT.replace(', 0)', ', NONE)')}\n1 / 0"
    cells = [("answer", answer), ("scratch", "text = 'other'")]
    assert check_after(kernel("get_ipython()"), *cells, deleted=["scratch"]).status == "passed"


def test_an_edit_under_a_decorator_changes_the_answer(work, kernel):
    helper = "import functools\n@functools.cache\ndef none():\n    return 0"
    cells = [helper, RIGHT.replace(", 0)", ", none())"), CHECK]
    assert kernel(*cells, "exercises.within_budget.status") == "passed"
    assert kernel(*cells, helper.replace("0", "9"), "exercises.within_budget.status") == "changed"


def test_a_pass_that_was_never_saved_is_named_the_next_day(work, kernel):
    assert "is not saved" not in repr(kernel(RIGHT, CHECK, "exercises.progress()"))
    note = "is not saved in `08_safety`: within_budget."
    assert note in repr(kernel("exercises.progress()")) and note in repr(course_progress())
    save(RIGHT)
    assert note not in repr(kernel("exercises.progress()"))


def test_a_helper_is_watched_too_and_other_cells_change_nothing(work, kernel):
    shell = kernel("get_ipython()")
    helper = RIGHT.replace("within_budget", "fits")
    cells = [
        ("helper", helper),
        ("answer", "def within_budget(*given):\n    return fits(*given)"),
        *[("first", FIRST_CELL)] * 2,
        ("other", "1 +"),
        ("other", f"%%writefile copy.py\n{RIGHT}"),
    ]
    for cell_id, code in cells:
        shell.run_cell(code, store_history=True, cell_id=cell_id)
    assert shell.run_cell(CHECK).result.status == "passed"
    shell.run_cell(helper + "(", cell_id="helper")
    assert "older `fits`" in shell.run_cell(CHECK).result.message


def test_an_answer_that_is_broken_later_no_longer_counts(work, kernel):
    assert kernel(RIGHT, CHECK, WRONG, "exercises.within_budget.status") == "changed"
    for cells in ([WRONG], [RIGHT, WRONG], []):
        save(*cells)
        assert status() == kernel("exercises.within_budget.status") == "changed"
    save(RIGHT)
    assert status() == "passed"
    save(WRONG)
    kernel(WRONG, CHECK)
    assert status() == "failed"


def test_a_helper_in_another_cell_is_part_of_the_answer(work, kernel):
    helper = "def below(a, b):\n    return a < b"
    answer = "def within_budget(n, done, b):\n    return below(done.count(n), b.get(n, 0))"
    kernel(helper, answer, CHECK)
    save(helper, answer)
    assert status() == "passed"
    save(helper.replace("<", ">"), answer)
    assert status() == "changed"


@pytest.mark.parametrize(
    ("above", "below", "at_the_end", "expected"),
    [
        ("right", "wrong", "", "changed"),
        ("right wrong", "", "", "changed"),
        ("", "", "right wrong", "changed"),
        ("wrong right", "unused", "", "passed"),
        ("", "", "wrong right", "passed"),
        ("right", "", "wrong", "passed"),  # past the next exercise, which may reuse the name
    ],
)
def test_a_helper_that_is_defined_twice_counts_as_in_the_grader(
    work, kernel, above, below, at_the_end, expected
):
    cells = {
        "right": "def below(a, b):\n    return a < b\ndef unused():\n    pass",
        "wrong": "def below(a, b):\n    return a > b",
        "unused": "def unused():\n    return 1",
        "answer": "def within_budget(n, done, b):\n    return below(done.count(n), b.get(n, 0))",
    }
    kernel(cells["right"], cells["answer"], CHECK)
    save(*map(cells.get, f"{above} answer {below}".split()), end=map(cells.get, at_the_end.split()))
    assert status() == expected
    marks = grade(read_submission(Path(NOTEBOOK), Path(NOTEBOOK).read_bytes()), 60).marks
    assert (marks["within_budget"][0] == "passed") == (expected == "passed")


def test_a_constant_in_another_cell_is_part_of_the_answer(work, kernel):
    answer = RIGHT.replace(", 0)", ", NONE)")
    assert (
        kernel("NONE = 0", answer, CHECK, "NONE = 9", "exercises.within_budget.status") == "changed"
    )
    assert kernel("NONE = 0", answer, "exercises.within_budget.status") == "passed"
    assert kernel(answer, "exercises.within_budget.status") == "passed"  # skipped is not changed
    assert kernel(WRONG, "exercises.within_budget.status") == "changed"
    save("NONE = 0", answer)
    assert status() == "passed"
    for cells in (["NONE = 9", answer], ["NONE = 0", answer, "NONE = 9"], [answer]):
        save(*cells)
        assert status() == "changed"


def test_a_constant_that_another_is_built_on_is_part_of_the_answer(work, kernel):
    shell = kernel("get_ipython()")
    cells = {"a": "A = 0", "b": "B = A * 2", "c": "C = B * 2", "d": RIGHT.replace(", 0)", ", C)")}
    assert check_after(shell, *cells.items()).status == "passed"
    assert check_after(shell, ("a", "# a comment\nA = 0")).status == "passed"
    save(*cells.values())
    assert status() == "passed"
    save(*(cells | {"a": "A = 1"}).values())
    assert status() == "changed"
    assert "older `C`" in check_after(shell, ("a", "A = 1")).message
    assert check_after(shell, ("a", "A = 0.0"), *[*cells.items()][1:]).status == "passed"


@pytest.mark.parametrize("breaks", list(product(["\n", "|"], repeat=4)))
def test_a_right_answer_passes_however_it_is_split_into_cells(work, kernel, breaks):
    shell = kernel("get_ipython()")
    parts = ["A = 0.0", "B = A * 2", "def none(b=B):\n    return b * A"]
    parts += [RIGHT.replace(", 0)", ", none())"), CHECK]
    text = "".join(part + end for part, end in zip(parts, [*breaks, ""], strict=True))
    for cells in (text.split("|"), text.replace("0.0", "0").replace("n b", "n 1 * b").split("|")):
        for number, cell in enumerate(cells):
            shell.run_cell(cell, store_history=True, cell_id=f"cell {number}")
        save(*cells)
        assert shell.run_cell("exercises.within_budget.status").result == status() == "passed"


def test_an_edit_that_is_saved_but_not_run_shows_in_both_tables(work, kernel):
    shell = kernel(RIGHT, CHECK, "get_ipython()")
    for code, expected in [(RIGHT, "passed"), (WRONG, "changed"), (RIGHT, "passed")]:
        save(code)
        assert shell.run_cell("exercises.within_budget.status").result == status() == expected


def test_a_cell_may_hold_an_old_answer_beside_a_helper(work, kernel):
    cells = [f"def none():\n    return 0\n{WRONG}", RIGHT.replace(", 0)", ", none())")]
    kernel(*cells, CHECK)
    save(*cells)
    assert status() == "passed"


def test_the_capstone_follows_its_file(work, kernel):
    shutil.copy(ROOT / "solutions" / "my_agent.py", ".")
    kernel(*code_cells("capstone.ipynb"))
    assert course_progress().sets["capstone"].statuses == {"my_agent": "passed"}
    Path("my_agent.py").write_text("def solve(): pass")
    assert course_progress().sets["capstone"].statuses == {"my_agent": "changed"}


def test_a_stub_wipes_out_a_pass_only_if_the_answer_is_gone(work, kernel):
    kernel(RIGHT, CHECK)
    save(RIGHT, name="mine.ipynb")
    assert kernel(*code_cells(NOTEBOOK)).headline == "0 of 3 passed"
    assert status() == "passed"
    Path("mine.ipynb").unlink()
    kernel(*code_cells(NOTEBOOK))
    assert status() == "not_attempted"


def test_the_solutions_and_other_functions_do_not_count(work, kernel):
    kernel(*code_cells(shutil.copy(ROOT / "solutions" / NOTEBOOK, "answers.ipynb")))
    verdict = kernel(RIGHT.replace("within_budget", "f"), "exercises.within_budget.check(f)")
    assert verdict.status == "passed" and "Only the answer named" in verdict.message
    assert course_progress().headline.startswith("0 of")


def test_the_originals_and_the_grader_neither_read_nor_write(work, kernel, monkeypatch):
    shutil.copy(STORED, work)
    save(RIGHT)
    before = sorted(work.rglob("*"))
    with monkeypatch.context() as grading:
        grading.setenv("REACT_LITE_GRADING", "1")
        assert kernel(CHECK.replace("(within_budget)", "(0)"), "exercises.may_send_to.hint()")
        assert status() == "not_attempted"
    assert sorted(work.rglob("*")) == before
    monkeypatch.chdir(ROOT / "exercises")
    assert kernel(RIGHT, CHECK, "exercises.progress()").headline == "1 of 3 passed"
    assert status() == "not_attempted" and not list(ROOT.glob("*progress*"))


def test_the_stored_format_still_opens(work, kernel):
    shutil.copy(STORED, work)
    save(RIGHT)
    assert status() == "passed"
    assert "Hint 2 of" in repr(kernel("exercises.may_send_to.hint()"))


@pytest.mark.parametrize(
    "damage", [b"", b"{", b"[]", b"\xff", b'{"version": 1, "exercises": {"a": {"status": 7}}}']
)
def test_a_damaged_file_is_set_aside(work, kernel, damage):
    (work / "progress.json").write_bytes(damage)
    assert "damaged" in repr(course_progress())
    kernel(RIGHT, CHECK)
    assert status() == "passed" and "damaged" in repr(course_progress())
    assert (work / "progress.damaged.json").read_bytes() == damage


def test_a_file_from_a_newer_release_is_left_alone(work, kernel):
    (work / "progress.json").write_text('{"version": 2}')
    assert "newer react-lite" in kernel(RIGHT, CHECK).message
    assert (work / "progress.json").read_text() == '{"version": 2}'


def test_a_failed_write_is_reported_and_leaves_no_false_pass(work, kernel, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    kernel(RIGHT, CHECK)
    before = (work / "progress.json").read_bytes()
    save(WRONG)
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in kernel(WRONG, CHECK).message
    assert (work / "progress.json").read_bytes() == before and status() == "changed"


def test_writers_at_the_same_time_lose_nothing(work):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda n: Logbook().update(f"set/{n}", hints=n), range(20))) == {""}
    assert len(json.loads((work / "progress.json").read_bytes())["exercises"]) == 20


def test_a_new_learner_is_sent_to_lesson_1_and_every_link_works(work):
    progress = course_progress()
    assert progress.headline == f"0 of {sum(len(checks_of(each)) for each in SETS)} passed"
    assert list(progress.sets)[4:7] == ["05_function_calling", "capstone", "06_evaluation"]
    links = re.findall(r'href="(.*?)"', progress._repr_html_())
    assert links[0] == "../notebooks/01_raw_prompting.ipynb" and len(links) == len(SETS) + 2
    assert all((work / "notebooks" / link).is_file() for link in links)


@pytest.mark.parametrize("exercise_set", SETS)
def test_a_hint_line_is_python_once_its_mark_is_deleted(exercise_set):
    cells = code_cells(ROOT / "exercises" / f"{exercise_set}.ipynb")
    lines = [line for cell in cells if "# Stuck?" in cell for line in cell.splitlines()[1:]]
    assert len(lines) >= 3 * len(checks_of(exercise_set))
    for line in lines:
        assert compile(line.removeprefix("#"), "cell", "eval")


def test_a_released_hint_cell_works_and_goes_on_after_a_restart(work, kernel):
    cell = "# Stuck?\n exercises.may_send_to.hint()\n# exercises.may_send_to.solution()"
    assert re.findall(r"Hint (\d)", repr(kernel(cell, cell))) == ["1", "2"]
    assert re.findall(r"Hint (\d)", repr(kernel(cell))) == ["1", "2", "3"]
