import json
from hashlib import sha256
from pathlib import Path

import pytest

from react_lite.course.copying import LEDGER, cells_digest

LESSON, EXERCISE = "notebooks/01_苹果.ipynb", "exercises/01.ipynb"


def write(folder, name, text):
    Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
    Path(folder, name).write_text(text, encoding="utf-8")


def files_in(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file() and path.name[0] != "."]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


@pytest.fixture(autouse=True)
def originals(tmp_path, monkeypatch):
    left_out = ["solutions/01.ipynb", "notebooks/.ipynb_checkpoints/a", "notebooks/__pycache__/a"]
    left_out.append("zh/po/a.po")
    for name in [LESSON, EXERCISE, *left_out]:
        write(tmp_path / "source", name, "first")
    monkeypatch.setattr("react_lite.course.command.course_folder", lambda: tmp_path / "source")


def test_the_copy_holds_the_course_but_no_solutions(cli):
    status, _, _ = cli("course", "my work/课程", "--lang", "zh")
    assert files_in("my work/课程") == {LESSON: "first", EXERCISE: "first"}
    assert status == 0


def test_an_edit_is_kept_without_a_word_and_a_deleted_file_comes_back(cli):
    cli("course", "mine")
    write("mine", EXERCISE, "my answer")
    Path("mine", LESSON).unlink()
    assert cli("course", "mine").out.count("\n") == 1
    assert files_in("mine") == {LESSON: "first", EXERCISE: "my answer"}


def test_a_newer_original_replaces_only_an_untouched_copy(cli):
    cli("course", "mine")
    write("mine", EXERCISE, "my answer")
    write("source", LESSON, "second")
    write("source", EXERCISE, "second")
    kept = f"The original is newer, and your changed copy was kept:\n  {EXERCISE}\n"
    out = cli("course", "mine").out
    assert f"you had not changed your copy:\n  {LESSON}\n{kept}" in out
    assert kept in cli("course", "mine").out
    assert files_in("mine") == {LESSON: "second", EXERCISE: "my answer"}


def notebook(*sources, outputs=()):
    return json.dumps({"cells": [{"source": each, "outputs": outputs} for each in sources]})


@pytest.mark.parametrize("from_the_release", [False, True])
@pytest.mark.parametrize(("cells", "is_updated"), [(["old", ""], True), (["old", "mine"], False)])
def test_only_an_edit_keeps_a_notebook_from_being_updated(
    cli, monkeypatch, from_the_release, cells, is_updated
):
    write("source", LESSON, old := notebook("old"))
    cli("course", "mine")
    if from_the_release:  # whose ledger knew only the bytes
        write("mine", LEDGER, json.dumps({LESSON: sha256(old.encode()).hexdigest()}))
        write(".", "released", json.dumps({f"{LESSON}#cells": cells_digest(Path("mine", LESSON))}))
        monkeypatch.setattr("react_lite.course.copying.RELEASED", Path("released"))
    write("mine", LESSON, saved := notebook(*cells, outputs=["10.4"]))
    write("source", LESSON, new := notebook("new"))
    cli("course", "mine")
    assert files_in("mine")[LESSON] == (new if is_updated else saved)


def test_new_outputs_reach_a_notebook_unless_the_learner_has_run_it(cli):
    for name in (LESSON, EXERCISE):
        write("source", name, notebook("same"))
    cli("course", "mine")
    write("mine", EXERCISE, saved := notebook("same", outputs=["mine"]))
    for name in (LESSON, EXERCISE):
        write("source", name, new := notebook("same", outputs=["new"]))
    cli("course", "mine")
    assert files_in("mine") == {LESSON: new, EXERCISE: saved}


@pytest.mark.parametrize("ledger", [None, "", "{", "[1]", "null"])
def test_work_is_kept_even_when_the_ledger_is_lost(cli, ledger):
    write("mine", EXERCISE, "my answer")
    if ledger is not None:
        write("mine", LEDGER, ledger)
    status, out, _ = cli("course", "mine")
    assert status == 0 and f"so kept:\n  {EXERCISE}\n" in out
    assert files_in("mine")[EXERCISE] == "my answer"


@pytest.mark.parametrize(
    ("folder", "says"),
    [
        ("source", "where the originals are"),
        ("source/notebooks/copy", "where the originals are"),
        ("a.txt", "is a file"),
        ("a.txt/inside", "a.txt"),
    ],
)
def test_a_wrong_folder_gets_one_line(cli, folder, says):
    write(".", "a.txt", "mine")
    before = files_in(".")
    status, _, err = cli("course", folder)
    assert (status, err.count("\n")) == (1, 1) and says in err
    assert files_in(".") == before
