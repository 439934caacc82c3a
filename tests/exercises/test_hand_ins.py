"""Whose each file is, and that none goes missing. Nothing here starts a kernel."""

import io
import json
import os
import random
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from react_lite.__main__ import main
from react_lite.course.grading import unpacking
from react_lite.course.grading.collecting import collect
from react_lite.course.grading.gradebook import entries, remarks
from react_lite.course.grading.grader import Report

ROOT = Path(__file__).parents[2]
WORK = json.dumps({"metadata": {"react_lite": {"exercises": "08_safety"}}, "cells": []}).encode()
CAPSTONE = WORK.replace(b"08_safety", b"capstone")


def zipped(files, compression=ZIP_DEFLATED):
    with ZipFile(content := io.BytesIO(), "w", compression) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def laid_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def students(path):
    return sorted(each.student for each in collect(path).submissions)


def reasons(path):
    found = collect(path)
    problems = {each.path.name: each.problem for each in found.submissions if each.problem}
    return problems | {each.path.name: each.reason for each in found.left_out}


LAYOUTS = {
    "Moodle": {
        "Ann Lee_17_assignsubmission_file/08_safety.ipynb": "Ann Lee_17",
        "Ann Lee_18_assignsubmission_file_/work/ben_1_2_a.ipynb": "Ann Lee_18",
        "Default group_assignsubmission_file/a.ipynb": "Default group",
        "王小明_19_assignsubmission_file/work.zip": "王小明_19",
    },
    "Moodle with no folders": {
        "Ann Lee_17_assignsubmission_file_08_safety.ipynb": "Ann Lee_17",
        "Participant_18_assignsubmission_file_work.zip": "Participant_18",
    },
    "Moodle with one student": {"Ann Lee_17_assignsubmission_file/a.ipynb": "Ann Lee_17"},
    "Canvas": {
        "leeann_17_901_08_safety.ipynb": "leeann_17",
        "leeann_LATE_18_902_08_safety-1.ipynb": "leeann_18",
        "anon_x7Kq2_903_08_safety.ipynb": "anon_x7Kq2",
        "LATE_anon_3bbbb_904_08_safety.ipynb": "anon_3bbbb",
        "王小明_19_905_work.zip": "王小明_19",
    },
    "Canvas with one student": {"leeann_17_901_a.ipynb": "leeann_17"},
    "only like Canvas": {
        "cs_101_2025_ann/a.ipynb": "cs_101_2025_ann",
        "cs_101_2025_ben/a.ipynb": "cs_101_2025_ben",
        "hw_1_08_safety_cai.ipynb": "hw_1 cai",
    },
    "loose": {
        "ann_08_safety.ipynb": "ann",
        "08_safety - Ben.IPYNB": "Ben",
        "cai.ipynb.json": "cai",
        "08_safety (1).ipynb": "08_safety (1)",
        "dev.zip": "dev",
        "eve_my_agent.py": "eve",
    },
    "folders": {
        "ann/exercises/08_safety.ipynb": "ann",
        "ben/a.ipynb": "ben",
        "ben/copy_2025_10_a.ipynb": "ben",
        "cai/work.zip": "cai",
        "Zoe\u0308/a.ipynb": "Zoë",
    },
}


@pytest.mark.parametrize("packing", ["folder", "zip", "zip of a folder", "zip in a folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_students_are_kept_apart(tmp_path, layout, packing):
    own_zip = zipped({"exercises/08_safety.ipynb": WORK, "__MACOSX/._08_safety.ipynb": b""})
    files = {name: own_zip if name.endswith(".zip") else WORK for name in LAYOUTS[layout]}
    if packing == "zip of a folder":
        files = {f"class/{name}": each for name, each in files.items()} | {"__MACOSX/._a": b""}
    laid_out(tmp_path, files if packing == "folder" else {"all.zip": zipped(files)})
    path = tmp_path if packing in ("folder", "zip in a folder") else tmp_path / "all.zip"
    assert students(path) == sorted(LAYOUTS[layout].values())


def test_two_exports_in_one_folder_are_not_two_students(tmp_path):
    export = zipped({"ann_1_5_a.ipynb": WORK, "ben_2_6_a.ipynb": WORK})
    laid_out(tmp_path, {"one.zip": export, "two.zip": export})
    assert students(tmp_path) == ["one/ann_1", "one/ben_2", "two/ann_1", "two/ben_2"]


def test_a_learners_own_folder_or_zip_is_one_student(tmp_path):
    files = {"exercises/08_safety.ipynb": WORK, "exercises/second try.ipynb": WORK}
    assert students(laid_out(tmp_path, files) / "exercises") == ["exercises"] * 2
    assert students(tmp_path) == [tmp_path.name] * 2
    laid_out(tmp_path / "exercises", {"ben/a.ipynb": WORK, "cai_1_2_a.ipynb": WORK})
    assert students(tmp_path / "exercises")[:2] == ["ben", "cai_1"]
    assert students(laid_out(tmp_path, {"ann.zip": zipped(files)}) / "ann.zip") == ["ann"] * 2


def test_a_script_goes_only_with_its_own_students_notebook(tmp_path):
    files = {"ann_capstone.ipynb": CAPSTONE, "ann_my_agent.py": b"ann", "helpers.py": b"all"}
    files |= {"ben_capstone.ipynb": CAPSTONE, "cai_my_agent.py": b"cai", "my_agent.py": b"whose"}
    found = collect(laid_out(tmp_path, files)).submissions
    assert {each.student: each.modules for each in found} == {
        "ann": {"helpers.py": b"all", "my_agent.py": b"ann"},
        "ben": {"helpers.py": b"all"},
        "cai": {"my_agent.py": b"cai"},
        tmp_path.name: {"my_agent.py": b"whose"},
    }
    [alone] = collect(tmp_path / "ann_capstone.ipynb").submissions
    assert alone.modules["my_agent.py"] == b"ann"


def test_every_file_is_accounted_for(tmp_path):
    lesson = (ROOT / "notebooks" / "08_safety.ipynb").read_bytes()
    files = {"a.ipynb": WORK, "lesson.ipynb": lesson, "b.rar": b"", "c.zip": b"no", "d e.py": b""}
    files |= {"empty.zip": zipped({}), "deep.zip": zipped({"2.zip": zipped({"3.zip": b""})})}
    files |= {".ipynb_checkpoints/a.ipynb": WORK, "odd.zip": zipped({"f.ipynb": WORK}, ZIP_BZIP2)}
    files["g.ipynb"] = WORK.replace(b"[]", b'[{"cell_type": "Code", "source": "answer"}]')
    laid_out(tmp_path / "ann", files)
    expected = {"lesson.ipynb": "no exercises", "b.rar": "Only", "c.zip": "damaged"}
    expected |= {"d e.py": "import", "empty.zip": "empty", "3.zip": "inside 2"}
    expected |= {".ipynb_checkpoints": "hidden", "f.ipynb": "unusual", "g.ipynb": "damaged"}
    found = reasons(tmp_path)
    assert found.keys() == expected.keys()
    assert all(words in found[name] for name, words in expected.items())


@pytest.mark.skipif(os.name == "nt", reason="a link needs special rights")
def test_a_linked_student_is_graded_and_a_link_inside_one_is_reported(tmp_path):
    laid_out(tmp_path, {"class/ann/a.ipynb": WORK, "elsewhere/a.ipynb": WORK})
    (tmp_path / "class" / "ben").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "class" / "ann" / "up").symlink_to(tmp_path / "class")
    (tmp_path / "class" / "cai").symlink_to(tmp_path / "gone")
    assert students(tmp_path / "class") == ["ann", "ben"]
    assert [each.student for each in collect(tmp_path / "class").left_out] == ["ann", "cai"]


def test_a_zip_past_a_limit_costs_only_its_student(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE", 5000)
    monkeypatch.setattr(unpacking, "MAX_INNER_ZIP", 6000)
    files = {"ann.zip": zipped({"a.py": b" " * 4000, "b.py": b" " * 4000})}
    files |= {"ben/big.ipynb": WORK + b" " * 5000, "cai/a.ipynb": WORK}
    found = reasons(laid_out(tmp_path, {"all.zip": zipped(files)}))
    assert found.keys() == {"ann.zip", "big.ipynb"}
    assert "holds more than" in found["ann.zip"] and "larger than" in found["big.ipynb"]


def test_the_names_in_a_zip(tmp_path):
    names = ["XXX/a.ipynb", "ben\\a.ipynb", "/cai/a.ipynb", "./dev/a.ipynb", "../eve/a.ipynb"]
    unflagged = zipped(dict.fromkeys(names, WORK)).replace(b"XXX", "王".encode())
    laid_out(tmp_path, {"in/all.zip": unflagged})
    assert students(tmp_path / "in") == ["ben", "cai", "dev", "王"]
    assert [*reasons(tmp_path / "in")] == [".."]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "all.zip"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("王小明", "gbk"), ("許功", "big5"), ("Zoë", "cp850")],  # 許 ends in the byte of a backslash
)
def test_a_zip_from_windows_asks_for_its_encoding(tmp_path, name, encoding):
    written = name.encode(encoding)
    content = zipped({"X" * len(written) + "/a.ipynb": WORK, "李娜/a.ipynb": WORK})
    laid_out(tmp_path, {"all.zip": content.replace(b"X" * len(written), written)})
    assert "--zip-encoding" in remarks([], collect(tmp_path))[-1]
    found = collect(tmp_path, encoding)
    assert {each.student for each in found.submissions} == {name, "李娜"}
    assert remarks([], found) == []


@pytest.mark.parametrize("encoding", ["chinese-windows", "utf-16", "base64", "idna"])
def test_an_encoding_that_no_zip_uses_is_refused(encoding, capsys):
    with pytest.raises(SystemExit):
        main(["grade", "all.zip", "--zip-encoding", encoding])
    assert "such as gbk" in capsys.readouterr().err


def test_other_files_beside_a_zip_do_not_make_it_one_student(tmp_path):
    files = {"class/ann/a.ipynb": WORK, "class/ben/a.ipynb": WORK, "desktop.ini": b""}
    laid_out(tmp_path, {"all.zip": zipped(files), "marks.csv": b""})
    assert students(tmp_path) == ["ann", "ben"]
    assert reasons(tmp_path).keys() == {"marks.csv", "desktop.ini"}


@pytest.mark.parametrize("added", ["", "-1", "-123e4567-e89b-42d3-a456-426614174000"])
def test_a_helper_that_canvas_renamed_gets_its_name_back(tmp_path, added):
    files = {"ann_1_5_a.ipynb": WORK, f"ann_1_6_helpers{added}.py": b"1"}
    files |= {f"ann_1_7_{'long' * 80}.py": b"2"}
    found = collect(laid_out(tmp_path, {"all.zip": zipped(files)}))
    assert [each.modules for each in found.submissions] == [{"helpers.py": b"1"}]
    assert len(found.left_out) == 1


def test_a_damaged_zip_is_never_a_crash_or_silence(tmp_path):
    sound, chance = (
        zipped({"ann/a.ipynb": WORK, "ben.zip": zipped({"a.py": b"1"})}),
        random.Random(0),
    )
    for _ in range(500):
        content = bytearray(sound)
        content[chance.randrange(len(content))] = chance.randrange(256)
        found = collect(laid_out(tmp_path, {"all.zip": content}))
        assert found.submissions or found.left_out


def test_the_solutions_are_known_even_with_no_metadata(tmp_path):
    for folder in ("solutions", "exercises"):
        notebook = json.loads((ROOT / folder / "08_safety.ipynb").read_bytes()) | {"metadata": {}}
        script = (ROOT / folder / "my_agent.py").read_bytes().replace(b"\n", b"\r\n")
        files = {"a.ipynb": json.dumps(notebook).encode(), "my_agent.py": script}
        found = collect(laid_out(tmp_path / folder, files)).submissions
        assert [each.exercise_set for each in found] == ["08_safety", "capstone"]
        listed = entries([Report(each, {"name": ("passed", "")}, []) for each in found])
        assert ["copied" in entry for entry in listed] == [folder == "solutions"] * 2
