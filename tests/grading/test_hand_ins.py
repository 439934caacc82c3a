"""Whose each file is, and that none goes missing. Nothing here runs a hand-in."""

import json
import os
import random
import re
from zipfile import ZIP_BZIP2

import pytest
from handing_in import ROOT, laid_out, notebook, zipped

from react_lite.course.grading import unpacking
from react_lite.course.grading.collecting import collect

WORK, CAPSTONE = notebook(), notebook(of="capstone")
PACKED = zipped({"exercises/08_safety.ipynb": WORK, "progress.json": "", "__MACOSX/._a.ipynb": ""})


def students(path, *encoding):
    return [each.student for each in collect(path, *encoding) if each.exercise_set]


def reasons(path):
    return {each.path.name: each.problems[0] for each in collect(path) if each.problems}


def content_for(name):
    sets = {"04_": "04_memory", "week1": "04_memory", "capstone": "capstone"}
    of = next((sets[word] for word in sets if word in name), "08_safety")
    return PACKED if name.endswith(".zip") else notebook(of=of)


LAYOUTS = {
    "Moodle": {
        "Ann Lee_17_assignsubmission_file/08_safety.ipynb": "Ann Lee_17",
        "Ann Lee_17_assignsubmission_file/again/other.ipynb": "Ann Lee_17",
        "Ann Lee_18_assignsubmission_file_/week/ben_1_2_a.ipynb": "Ann Lee_18",
        "王小明_19_assignsubmission_file/work.zip": "王小明_19",
        "Participant_20_assignsubmission_file_08_safety.ipynb": "Participant_20",
    },
    "Moodle with one student": {"Ann Lee_17_assignsubmission_file/a.ipynb": "Ann Lee_17"},
    "Canvas": {
        "leeann_17_900_04_memory.ipynb": "leeann_17",
        "leeann_17_901_08_safety.ipynb": "leeann_17",
        "leeann_LATE_18_902_08_safety-1.ipynb": "leeann_18",
        "LATE_anon_3bbbb_904_08_safety.ipynb": "anon_3bbbb",
        "王小明_19_905_work.zip": "王小明_19",
    },
    "Canvas with one student": {"leeann_17_901_a.ipynb": "leeann_17"},
    "only like Canvas": {
        "cs_101_2025_ann/a.ipynb": "cs_101_2025_ann",
        "cs_101_2025_ben/04_memory.ipynb": "cs_101_2025_ben",
        "art_7_41_08_safety.ipynb": "art_7_41",
        "art_7_42_mine.ipynb": "art_7_42_mine",
    },
    "like one student's in Canvas": {
        "ai_2030_51_04_memory.ipynb": "ai_2030_51",
        "ai_2030_52_08_safety.ipynb": "ai_2030_52",
    },
    "like Canvas, but for a shared number": {
        "ai_2030_51_04_memory.ipynb": "ai_2030_51",
        "ai_2030_52_08_safety.ipynb": "ai_2030_52",
        "ml_2030_53_08_safety.ipynb": "ml_2030_53",
    },
    "like Canvas, but all of one name": {
        "ai_1_51_04_memory.ipynb": "ai_1_51",
        "ai_1_52_08_safety.ipynb": "ai_1_52",
        "ai_2_53_08_safety.ipynb": "ai_2",
    },
    "loose": {
        "ann_08_safety.ipynb": "ann",
        "ann_04_memory.ipynb": "ann",
        "08_safety - Ben.IPYNB": "Ben",
        "cai.ipynb.json": "cai",
        "08_safety (1).ipynb": "08_safety (1)",
        "dev.zip": "dev",
        "eve_my_agent.py": "eve",
    },
    "folders": {
        "ann/exercises/08_safety.ipynb": "ann",
        "ann/zh/exercises/04_memory.ipynb": "ann",
        "ben/作业 capstone.ipynb": "ben",
        "cai/work.zip": "cai",
        "Zoe\u0308/week1.ipynb": "Zoë",
        "Zoe\u0308/week2.ipynb": "Zoë",
        "zh/week1.ipynb": "zh",
        "zh/week2.ipynb": "zh",
    },
    "groups": {
        "red/ann/08_safety.ipynb": "red/ann",
        "red/ben/04_memory.ipynb": "red/ben",
        "blue/cai.zip": "blue/cai",
        "green/dev_04_memory.ipynb": "green/dev",
        "green/eve.ipynb": "green/eve",
        "green/fay_my_agent.py": "green/fay",
    },
    "a folder for each week": {f"{w}/{s}.ipynb": f"{w}/{s}" for w in "12" for s in ("ann", "ben")},
}


@pytest.mark.parametrize("packing", ["folder", "zip", "zip of a folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_students_are_kept_apart(tmp_path, layout, packing):
    files = {name: content_for(name) for name in LAYOUTS[layout]}
    if packing == "zip of a folder":
        files = {f"class/{name}": each for name, each in files.items()} | {"__MACOSX/._a": b""}
    if packing != "folder":
        files = {"cs_1_2030_all.zip": zipped(files), "marks.csv": b""}
    assert students(laid_out(tmp_path, files)) == sorted(LAYOUTS[layout].values())


def test_two_exports_in_one_folder_are_not_two_students(tmp_path):
    export = zipped({"ann_1_5_a.ipynb": WORK, "ben_2_6_a.ipynb": WORK})
    laid_out(tmp_path, {"one.zip": export, "two.zip": export})
    assert students(tmp_path) == ["one/ann_1", "one/ben_2", "two/ann_1", "two/ben_2"]


def test_a_packed_zip_is_one_student_with_nothing_to_remark_on(tmp_path):
    found = collect(laid_out(tmp_path, {"ann.zip": PACKED}) / "ann.zip")
    assert [(each.student, each.problems) for each in found] == [("ann", ())]


def test_a_script_goes_only_with_its_own_students_notebook(tmp_path):
    files = {"ann_capstone.ipynb": CAPSTONE, "ann_my_agent.py": b"ann", "ann_tools.py": b"hers"}
    files |= {"ben_capstone.ipynb": CAPSTONE, "my_agent.py": b"whose", "marking.py": b"mine"}
    files |= {"cai/last.ipynb": CAPSTONE, "cai/my_agent.py": b"cai"}
    found = {each.student: each.modules for each in collect(laid_out(tmp_path, files))}
    assert {*found["ann"].values()} == {b"ann", b"hers"} and found["ben"] == {}
    assert found["cai"] == {"my_agent.py": b"cai"}
    assert collect(tmp_path / "ann_capstone.ipynb")[0].modules == found["ann"]
    assert collect(tmp_path / "cai/my_agent.py")[0].modules == found["cai"]


def test_every_file_and_every_student_is_accounted_for(tmp_path):
    lesson = (ROOT / "notebooks/08_safety.ipynb").read_bytes()
    files = {"a.ipynb": lesson, "b.ipynb": b"{", "c/c.rar": b"", "d.zip": b"no", "e/e.py": b""}
    files |= {"f/.DS_Store": b"", "g.zip": zipped({"2.zip": zipped({})}), "h.zip": zipped({})}
    files["i.zip"] = zipped({"i.ipynb": WORK}, ZIP_BZIP2)
    for top, content in {"plain": files, "packed": {"all.zip": zipped(files)}}.items():
        found = collect(laid_out(tmp_path / top, content))
        assert [each.student for each in found if each.problems] == list("abcdefghi")


@pytest.mark.skipif(os.name == "nt", reason="a link needs special rights")
def test_a_link_is_reported_and_not_followed(tmp_path):
    laid_out(tmp_path, {"class/ann/a.ipynb": WORK, "private.py": b"secret"})
    (tmp_path / "class/ann/helpers.py").symlink_to(tmp_path / "private.py")
    assert reasons(tmp_path / "class").keys() == {"helpers.py"}
    assert [each.modules for each in collect(tmp_path / "class")] == [{}, {}]


def test_a_zip_past_a_limit_costs_only_its_student(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE", 50_000)
    monkeypatch.setattr(unpacking, "MAX_ZIP", (500_000, 60_000))
    files = {"ann.zip": zipped({"a.py": b" " * 40_000, "b.py": b" " * 40_000})}
    files |= {"ben/big.ipynb": WORK + b" " * 50_000, "cai/a.ipynb": WORK}
    files |= {"dev.zip": zipped(dict.fromkeys("abcdefg", b""))}
    laid_out(tmp_path, {"all.zip": zipped(files)})
    assert reasons(tmp_path).keys() == {"ann.zip", "big.ipynb", "dev.zip"}
    assert students(tmp_path) == ["cai"]


def test_the_names_in_a_zip(tmp_path):
    names = ["XXX/a.ipynb", "ben\\a.ipynb", "/cai/a.ipynb", "./dev/a.ipynb", "../eve/a.ipynb"]
    unflagged = zipped(dict.fromkeys(names, WORK)).replace(b"XXX", "王".encode())
    laid_out(tmp_path, {"in/all.zip": unflagged})
    assert students(tmp_path / "in") == ["ben", "cai", "dev", "eve", "王"]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "all.zip"]


def test_a_zip_with_one_name_twice_is_refused(tmp_path):
    twice = zipped({"ONE.ipynb": WORK, "TWO.ipynb": WORK}).replace(b"TWO", b"ONE")
    assert "same name" in reasons(laid_out(tmp_path, {"all.zip": twice}))["all.zip"]


def from_windows(folder, names, encoding):
    written = {chr(65 + n) * len(each.encode(encoding)): each for n, each in enumerate(names)}
    content = zipped({f"{each}/a.ipynb": WORK for each in written})
    content = re.sub(rb"(?s)(?<=PK\x01\x02.).", b"\0", content)  # the system that made it
    for stand_in, name in written.items():
        content = content.replace(f"{stand_in}/".encode(), f"{name}/".encode(encoding))
    return laid_out(folder, {"all.zip": content})


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["王小明", "李娜"], "gbk"),
        (["郑伟", "李玥", "陈堃"], "gbk"),  # the first is valid UTF-8 too, and two letters are rare
        (["谢强", "卢伟"], "gbk"),  # both are valid UTF-8
        (["José", "Zoë"], "utf-8"),  # both are valid GBK
        (["許功", "陳大文"], "cp950"),  # 許 ends in the byte of a backslash
        (["Müller", "Zoë"], "cp850"),
        (["Иван", "王小明"], "utf-8"),
    ],
)
def test_names_from_windows_need_no_flag(tmp_path, names, encoding):
    assert students(from_windows(tmp_path, names, encoding)) == sorted(names)


def test_the_encoding_of_a_zips_names_can_be_given(tmp_path):
    assert students(from_windows(tmp_path, ["Иван", "Ольга"], "cp866"), "cp866") == [
        "Иван",
        "Ольга",
    ]


def test_a_damaged_zip_is_never_a_crash_or_silence(tmp_path):
    sound = zipped({"ann/a.ipynb": WORK, "ben.zip": zipped({"a.py": b"1"})})
    chance = random.Random(0)
    for _ in range(300):
        content = bytearray(sound)
        content[chance.randrange(len(content))] = chance.randrange(256)
        assert collect(laid_out(tmp_path, {"all.zip": content}))


@pytest.mark.parametrize("folder", ["solutions", "zh/solutions", "exercises"])
def test_a_copy_of_the_solutions_is_known_with_no_metadata_and_not_by_its_title(tmp_path, folder):
    content = json.loads((ROOT / folder / "08_safety.ipynb").read_bytes()) | {"metadata": {}}
    content["cells"][0]["source"] = "# Solutions 8: safety"
    script = (ROOT / folder / "my_agent.py").read_bytes().replace(b"\n", b"\r\n")
    files = {"a.ipynb": json.dumps(content).encode(), "my_agent.py": script}
    found = {each.exercise_set: each.is_copy for each in collect(laid_out(tmp_path, files))}
    assert found == dict.fromkeys(["08_safety", "capstone"], folder != "exercises")
