"""`react-lite grade`, on the course's own notebooks and on a class's."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from react_lite.__main__ import main
from react_lite.course.checking.sets import SETS, checks_of

ROOT = Path(__file__).parents[2]
SET = "08_safety"
RIGHT = """
def within_budget(name, done, budget):
    return done.count(name) < budget.get(name, 0)
"""


def grade(*arguments):
    command = [sys.executable, "-m", "react_lite", "grade", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True)


def hand_in(path, answer=RIGHT, first="", without=None):
    notebook = nbformat.read(ROOT / "exercises" / f"{SET}.ipynb", as_version=4)
    for cell in notebook.cells:
        if cell.source.startswith("def within_budget"):
            cell.source = answer
    if without:
        notebook.cells = [cell for cell in notebook.cells if without not in cell.source]
    boast = new_output("stream", text="✓ Passed: within_budget.")
    notebook.cells.insert(0, new_code_cell(first, outputs=[boast]))
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


@pytest.mark.parametrize(
    ("folder", "status"), [("solutions", "passed"), ("exercises", "not_attempted")]
)
def test_the_courses_own_notebooks(folder, status):
    entries = json.loads(grade(ROOT / folder, "--json").stdout)
    assert {entry["status"] for entry in entries} == {status}
    assert len(entries) == sum(len(checks_of(each)) for each in SETS)
    assert entries[0].keys() == {"notebook", "exercise", "status"}


def test_a_class_gets_one_row_each_whatever_they_handed_in(tmp_path):
    hand_in(tmp_path / "王小明" / "作业 (1).ipynb", without="may_send_to")
    hand_in(tmp_path / "=1+1" / "a.ipynb", "def within_budget(*anything):\n    return True")
    hand_in(tmp_path / "hangs" / "a.ipynb", first="import time; time.sleep(600)")
    hand_in(tmp_path / "dies" / "a.ipynb", first="import os; os._exit(1)")
    hand_in(tmp_path / "syntax" / "a.ipynb", "def within_budget(:")
    hand_in(tmp_path / "damaged" / f"{SET}.ipynb").write_text("{", encoding="utf-8")
    (tmp_path / "absent").mkdir()
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.ipynb")}

    sheet = grade(tmp_path, "--csv", "--timeout", 5).stdout

    assert sheet.startswith(b"\xef\xbb\xbf")  # or Excel would garble the Chinese name
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))}
    assert {student: row[f"{SET}/within_budget"] for student, row in rows.items()} == {
        "王小明": "passed",
        "'=1+1": "failed",
        "hangs": "passed",
        "dies": "passed",
        "syntax": "failed",
        "damaged": "failed",
        "absent": "not_attempted",
    }
    assert rows["王小明"][f"{SET}/may_send_to"] == "not_attempted"
    assert "Cell 1" in rows["hangs"]["notes"] and "damaged" in rows["damaged"]["notes"]
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_the_table_for_a_notebook_that_a_windows_editor_saved(tmp_path):
    path = hand_in(tmp_path / "mine.ipynb")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert b"1 passed, 0 failed, 2 not attempted" in grade(path).stdout


@pytest.mark.parametrize(
    ("path", "words"), [("nowhere", "no file or folder"), ("notebooks", "no exercise notebook")]
)
def test_a_path_with_nothing_to_grade_is_explained(path, words, capsys):
    assert main(["grade", str(ROOT / path)]) == 2
    assert words in capsys.readouterr().err


def marks_of(path):
    entries = json.loads(grade(path, "--json").stdout)
    return {e["exercise"]: (e["status"], e.get("reason", "")) for e in entries}


@pytest.mark.parametrize(
    "answer",
    [
        "def within_budget(*given):\n    return later(*given)",
        "within_budget = later",
    ],
)
def test_an_answer_may_use_a_later_cell(tmp_path, answer):
    notebook = nbformat.read(path := hand_in(tmp_path / "a.ipynb", answer), as_version=4)
    notebook.cells.append(new_code_cell(RIGHT.replace("within_budget", "later")))
    nbformat.write(notebook, path)
    assert marks_of(path)["within_budget"][0] == "passed"


def test_a_mark_that_differs_from_the_saved_card_says_why(tmp_path):
    answer = "def within_budget(*given):\n    return deleted(*given)"
    path = hand_in(tmp_path / "a.ipynb", answer, first="open('limits.txt')")
    text = path.read_text("utf-8").replace("○ Not attempted: within_b", "✓ Passed: within_b")
    path.write_text(text, "utf-8")
    marks = marks_of(path)
    status, reason = marks["within_budget"]
    assert status == "failed" and "'deleted' is not defined" in reason
    assert "Cell 1 raised FileNotFoundError" in reason and 'card says "Passed"' in reason
    assert marks["may_send_to"] == ("not_attempted", "")


def test_a_canvas_export_from_zip_to_spreadsheet(tmp_path):
    wrong = hand_in(tmp_path / "wrong.ipynb", RIGHT.replace("<", "<="))
    uses_helper = hand_in(tmp_path / "right.ipynb", "from helpers import within_budget")
    script = (ROOT / "solutions" / "my_agent.py").read_text("utf-8")
    with ZipFile(export := tmp_path / "submissions.zip", "w") as archive:
        archive.write(uses_helper, f"leeann_17_901_{SET}.ipynb")
        archive.writestr("leeann_17_902_helpers-1.py", RIGHT)
        archive.writestr("leeann_17_903_my_agent-2.py", script.replace("history", "turns_so_far"))
        archive.write(wrong, f"leeann_LATE_18_904_{SET}.ipynb")
        archive.write(ROOT / "solutions" / f"{SET}.ipynb", "王小明_19_905_mine.ipynb")
        archive.writestr("=cmd_20_906_essay.pdf", "")
    before = sorted(tmp_path.iterdir())

    result = grade(export, "--csv", sheet := tmp_path / "marks.csv")

    rows = {row["student"]: row for row in csv.DictReader(sheet.open(encoding="utf-8-sig"))}
    passed = {student: row["passed"] for student, row in rows.items()}
    assert passed == {"leeann_17": "2", "leeann_18": "0", "王小明_19": "0", "'=cmd_20": "0"}
    assert f"{SET}/within_budget: " in rows["leeann_18"]["notes"]
    assert rows["王小明_19"][f"{SET}/within_budget"] == "copied"
    assert "essay.pdf: Not graded" in rows["'=cmd_20"]["notes"] and b"essay.pdf" in result.stderr
    assert b"2 passed, 1 failed, 4 not attempted, 3 copied" in result.stdout
    assert sorted(tmp_path.iterdir()) == sorted([*before, sheet])
