"""Progress and hints, as a learner meets them: in their own copy, over several days."""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from react_lite.course.checking.sets import SETS, checks_of
from react_lite.course.copying import LEDGER
from react_lite.course.exercises import Exercises, course_progress

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "core" / "stored" / "v1" / "progress.json"


def right(name, done, budget):
    return done.count(name) < budget.get(name, 0)


def wrong(name, done, budget):
    return True


def stub(name, done, budget):
    raise NotImplementedError


@pytest.fixture
def work(tmp_path, monkeypatch):
    for folder in ("exercises", "notebooks", "zh/exercises"):
        (tmp_path / "我的" / folder).mkdir(parents=True)
    (tmp_path / "我的" / LEDGER).write_text("{}")
    monkeypatch.chdir(tmp_path / "我的" / "exercises")
    return tmp_path / "我的"


def check(answer):
    """As after a restart of the kernel."""
    return Exercises("08_safety").within_budget.check(answer)


def status():
    """The set's own card and the course's must say the same."""
    statuses = course_progress().sets["08_safety"].statuses
    assert statuses == Exercises("08_safety").progress().statuses
    return statuses["within_budget"]


def test_a_pass_outlasts_a_restart_and_a_move(work, monkeypatch):
    check(right)
    monkeypatch.chdir(shutil.copytree(work, work.with_name("moved")) / "notebooks")
    assert status() == "passed"
    assert "Next: may_send_to, in exercises/08_safety." in repr(course_progress())


def test_a_pass_is_a_pass_until_the_check_fails(work):
    found = [(check(answer).status, status()) for answer in (stub, right, stub, wrong, right)]
    assert found == [
        ("not_attempted", "not_attempted"),
        ("passed", "passed"),
        ("not_attempted", "passed"),
        ("failed", "failed"),
        ("passed", "passed"),
    ]


def test_both_editions_show_the_same_progress_while_both_are_open(work, monkeypatch):
    english = Exercises("08_safety")
    monkeypatch.chdir(work / "zh" / "exercises")
    chinese = Exercises("08_safety")
    english.within_budget.check(right)
    chinese.within_budget.check(stub)
    assert chinese.progress() == english.progress() and status() == "passed"
    chinese.within_budget.check(wrong)
    assert english.within_budget.status == status() == "failed"


def test_the_originals_and_the_grader_neither_read_nor_write(work, monkeypatch):
    shutil.copy(STORED, work)
    with monkeypatch.context() as grading:
        grading.setenv("REACT_LITE_GRADING", "1")
        assert check(wrong) is None and Exercises("08_safety").may_send_to.hint()
        assert status() == "not_attempted"
    assert (work / "progress.json").read_bytes() == STORED.read_bytes()
    monkeypatch.chdir(ROOT / "exercises")
    check(right)
    assert status() == "not_attempted" and not list(ROOT.glob("*progress*"))


def test_the_stored_format_opens_whole_and_hints_go_on_from_it(work):
    shutil.copy(STORED, work)
    assert status() == "passed"
    for opened in (["1", "2"], ["1", "2", "3"]):
        assert re.findall(r"Hint (\d)", repr(Exercises("08_safety").may_send_to.hint())) == opened
    expected = json.loads(STORED.read_bytes())
    expected["exercises"]["08_safety/may_send_to"]["hints"] = 3
    assert json.loads((work / "progress.json").read_bytes()) == expected


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b'{"version": 2, "exercises": {}}'])
def test_a_file_that_cannot_be_read_is_left_alone_and_the_checks_still_work(work, content):
    (work / "progress.json").write_bytes(content)
    exercises = Exercises("08_safety")
    verdict = exercises.within_budget.check(right)
    assert verdict.status == exercises.within_budget.status == "passed"
    for card in (verdict, exercises.progress(), course_progress()):
        assert "`progress.json` is damaged" in repr(card)
    assert (work / "progress.json").read_bytes() == content


def test_a_failed_write_is_reported_and_leaves_the_file_whole(work, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    check(right)
    before, exercise = (work / "progress.json").read_bytes(), Exercises("08_safety").within_budget
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in exercise.check(wrong).message and exercise.status == "failed"
    assert (work / "progress.json").read_bytes() == before


def test_notebooks_that_write_at_the_same_time_lose_nothing(work):
    every = [getattr(Exercises(each), name) for each in SETS[:3] for name in checks_of(each)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda exercise: exercise.hint(), every))
    assert len(json.loads((work / "progress.json").read_bytes())["exercises"]) == len(every)


def test_a_new_learner_is_sent_to_lesson_1_and_every_link_works(work):
    Exercises("08_safety").may_send_to.hint()
    progress = course_progress()
    assert progress.headline == f"0 of {sum(len(checks_of(each)) for each in SETS)} passed"
    assert list(progress.sets)[4:7] == ["05_function_calling", "capstone", "14_coding_agent"]
    links = re.findall(r'href="(.*?)"', progress._repr_html_())
    assert links[0] == "../notebooks/01_raw_prompting.ipynb" and len(links) == len(SETS) + 2
    assert all((ROOT / "notebooks" / link).is_file() for link in links)
