"""`react-lite grade`, from what was handed in to the marks. Each hand-in starts a process."""

import json
import os
import subprocess
import sys

import pytest
from handing_in import RIGHT, ROOT, laid_out, notebook, rows_of, zipped

BUDGET = "08_safety/within_budget"


def test_the_courses_own_solutions_pass(grade):
    entries = json.loads(grade(ROOT / "solutions/04_memory.ipynb", "--json").out)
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
    marks = marks_of(notebook(hangs, dies, RIGHT, "def may_send_to(:"), "--timeout", 4)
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


def test_trusted_work_still_gets_no_variables_and_another_home(marks_of, tmp_path, monkeypatch):
    monkeypatch.setenv("MARKS_DATABASE", "made-up")
    monkeypatch.setenv("HOME", str(laid_out(tmp_path / "home", {"exam.txt": b""})))
    looks = """import os
assert "MARKS_DATABASE" not in os.environ and "exam.txt" not in os.listdir(os.path.expanduser("~"))
"""
    assert marks_of(notebook(looks + RIGHT))["within_budget"] == ("passed", "")


@pytest.mark.parametrize("program", [None, "#!/bin/sh\necho no namespaces; exit 1"])
def test_with_no_working_sandbox_nothing_is_run(grade, tmp_path, monkeypatch, program):
    laid_out(tmp_path, {"ann.ipynb": notebook(f"open({str(tmp_path / 'ran')!r}, 'w')")})
    if program:
        (laid_out(tmp_path, {"bwrap": program.encode()}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    printed = grade(tmp_path, status=2, trust=False)
    assert b"bubblewrap" in printed.err and b"--trust" in printed.err
    assert not printed.out and not (tmp_path / "ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="the hand-in sends the signal")
def test_ctrl_c_keeps_the_marks_so_far_and_an_earlier_spreadsheet(tmp_path):
    presses = "import os, signal, time; os.kill(os.getppid(), signal.SIGINT); time.sleep(60)"
    files = {"ann.ipynb": notebook(RIGHT), "ben.ipynb": notebook(presses), "cai.ipynb": notebook()}
    laid_out(tmp_path, files | {"marks.csv": b"earlier"})
    code = """import signal
from react_lite.__main__ import main
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
raise SystemExit(main(["grade", ".", "--trust", "--csv", "marks.csv"]))"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.returncode == 130 and b"1 passed" in done.stdout and b"ben, cai" in done.stderr
    rows = rows_of((tmp_path / "marks.partial.csv").read_bytes())
    assert {student: row["passed"] for student, row in rows.items()} == {"ann": "1"}
    assert (tmp_path / "marks.csv").read_bytes() == b"earlier"
