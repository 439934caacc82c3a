"""`react-lite grade`, from what was handed in to the marks. Each hand-in starts a process."""

import json

import pytest
from handing_in import RIGHT, ROOT, laid_out, notebook, rows_of, zipped

from react_lite.__main__ import main

BUDGET = "08_safety/within_budget"


@pytest.fixture
def grade(capsysbinary):
    def run(*arguments, status=0):
        assert main(["grade", *map(str, arguments)]) == status
        return capsysbinary.readouterr()

    return run


@pytest.fixture
def marks_of(grade, tmp_path):
    def run(content, *flags):
        path = laid_out(tmp_path, {"a.ipynb": content}) / "a.ipynb"
        entries = json.loads(grade(path, "--json", *flags).out)
        return {each["exercise"]: (each["status"], each.get("reason", "")) for each in entries}

    return run


@pytest.mark.parametrize("name", ["03_the_loop.ipynb", "capstone.ipynb"])
def test_the_courses_own_solutions_pass(grade, name):
    entries = json.loads(grade(ROOT / "solutions" / name, "--json").out)
    assert {entry["status"] for entry in entries} == {"passed"}
    assert entries[0].keys() == {"notebook", "exercise", "status"}


def test_the_table_for_a_notebook_that_a_windows_editor_saved(grade, tmp_path):
    text = (
        (ROOT / "exercises/08_safety.ipynb").read_text("utf-8").replace("#exercises", "exercises")
    )
    (tmp_path / "mine.ipynb").write_text(text, "utf-8-sig", newline="\r\n")
    assert b"0 passed, 0 failed, 3 not attempted" in grade(tmp_path).out


def test_what_hangs_or_ends_python_costs_only_itself(marks_of):
    hangs, dies = "import re; re.match('(a+)+b', 'a' * 99)", "import os; os._exit(1)"
    marks = marks_of(notebook(hangs, dies, RIGHT, "def may_send_to(:"), "--timeout", 3)
    assert marks["within_budget"] == ("passed", "")
    assert marks["may_send_to"][0] == "failed" and "SyntaxError" in marks["may_send_to"][1]
    assert marks["calls_to_approve"][0] == "not_attempted"


def test_cells_run_as_in_jupyter_and_an_answer_may_use_a_later_one(marks_of):
    later = "import asyncio\nawait asyncio.sleep(0)\n%time 1\n" + RIGHT.replace("within_", "my_")
    wrong = "def may_send_to(*given):\n    return deleted(*given)"
    marks = marks_of(notebook("input()", "exit()", wrong, "within_budget = my_budget", later))
    assert marks["within_budget"][0] == "passed"
    status, reason = marks["may_send_to"]
    assert status == "failed" and "'deleted' is not defined" in reason
    assert "Cell 1 raised EOFError" in reason and "Cell 2 raised SystemExit" in reason


def test_a_later_answer_may_reuse_a_helpers_name(marks_of):
    first = RIGHT.replace("within_budget", "helper") + "\nwithin_budget = lambda *a: helper(*a)"
    content = json.loads(notebook(first, "helper = None"))
    content["cells"][1]["metadata"] = {"react_lite": {"exercise": "calls_to_approve"}}
    assert marks_of(json.dumps(content).encode())["within_budget"][0] == "passed"


def test_a_canvas_export_from_zip_to_spreadsheet(grade, tmp_path):
    files = {
        "leeann_17_901_08_safety.ipynb": notebook("from helpers import within_budget"),
        "leeann_17_902_helpers-1.py": RIGHT,
        "leeann_LATE_18_904_08_safety.ipynb": notebook(RIGHT.replace("<", "<=")),
        "王小明_19_905_mine.ipynb": (ROOT / "solutions/08_safety.ipynb").read_bytes(),
        "=cmd_20_906_essay.pdf": "",
        "cai_21_907_08_safety.ipynb": "{",
    }
    export = laid_out(tmp_path, {"submissions.zip": zipped(files)}) / "submissions.zip"

    printed = grade(export, "--csv", sheet := tmp_path / "marks.csv")

    rows = rows_of(sheet.read_bytes())
    assert {student: (row["passed"], row[BUDGET]) for student, row in rows.items()} == {
        "leeann_17": ("1", "passed"),
        "leeann_18": ("0", "failed"),
        "王小明_19": ("0", "copied"),
        "'=cmd_20": ("0", "not_attempted"),
        "cai_21": ("0", "failed"),
    }
    assert BUDGET in rows["leeann_18"]["notes"] and "damaged" in rows["cai_21"]["notes"]
    assert "essay.pdf" in rows["'=cmd_20"]["notes"] and b"essay.pdf" in printed.err
    assert sorted(tmp_path.iterdir()) == [sheet, export]


def test_of_two_copies_the_better_counts_and_they_are_not_pooled(grade, tmp_path):
    address = """import re
def may_send_to(to, domains):
    found = re.fullmatch(r"[\\w.-]+@(.+)", to, re.ASCII)
    return bool(found) and found[1].lower() in domains"""
    copies = {"ann/08_safety.ipynb": notebook(address, RIGHT.replace("<", ">"))}
    copies["ann/08_safety-Copy1.ipynb"] = notebook(RIGHT)
    [row] = rows_of(grade("--csv", laid_out(tmp_path, copies)).out).values()
    assert (row["student"], row["passed"], row["08_safety/may_send_to"]) == ("ann", "1", "passed")
    assert "2 copies" in row["notes"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Name what"),
        (["nowhere"], "nowhere"),
        ([ROOT / "notebooks"], "no exercise notebook"),
        ([ROOT / "exercises", "--csv", "mine.ipynb"], ".csv"),
        ([ROOT / "exercises", "--timeout", "nan"], "--timeout"),
    ],
)
def test_a_command_that_cannot_work_says_why(grade, arguments, cause):
    assert cause in grade(*arguments, status=2).err.decode()
