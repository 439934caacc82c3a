"""The Chinese edition follows the English, and differs from it only in what a person reads."""

import ast
import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from react_lite import RecordingMiss, connect
from react_lite.i18n import joined
from react_lite.worlds import fruit

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "dev" / "scripts"))

from catalogues import COMPILED, catalogues, compiled  # noqa: E402
from translate import chinese_files  # noqa: E402

ALL = list(catalogues())
FOR_NOTEBOOKS = [each for each in ALL if each.is_for_notebooks]
ENGLISH_WORDS = re.compile(r"\b[a-z]+ [a-z]+ [a-z]+\b")


def each(chosen):
    return pytest.mark.parametrize("catalogue", chosen, ids=lambda each: each.name)


@each(ALL)
def test_every_english_text_has_a_translation_and_no_other_text_has(catalogue):
    assert not catalogue.out_of_step(), "Run dev/scripts/translate.py"


@each(FOR_NOTEBOOKS)
def test_the_saved_edition_is_what_the_script_makes(catalogue):
    for path, made in chinese_files(catalogue):
        if isinstance(made, str):
            assert path.read_text(encoding="utf-8") == made
        else:
            saved = nbformat.read(path, as_version=4).cells
            assert [cell.source for cell in saved] == [cell.source for cell in made.cells]


def without_labels(code):
    """The code's structure and its docstrings."""
    tree = ast.parse(code)
    docstrings = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            gaps = [part for part in node.values if not isinstance(part, ast.Constant)]
            node.values = sorted(gaps, key=ast.dump)  # Chinese may need them in another order
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = node.value if node in docstrings else ""
    return ast.dump(tree)


@pytest.mark.parametrize("path", sorted(ROOT.glob("zh/*/*.ipynb")), ids=lambda path: path.stem)
def test_the_code_is_the_same_and_each_edit_still_fits(path):
    english = nbformat.read(ROOT / path.relative_to(ROOT / "zh"), as_version=4).cells
    chinese = {cell.id: cell.source for cell in nbformat.read(path, as_version=4).cells}
    for cell in english:
        if cell.cell_type == "code":
            assert without_labels(chinese[cell.id]) == without_labels(cell.source)
            for edit in cell.metadata.get("try", ()):
                assert chinese[cell.id].count(edit["replace"]) == 1


def test_messages_agree_across_files_and_have_no_gap_that_the_english_lacks():
    def gaps(text):
        return set(re.findall(r"{\w*(?:[!:][^{}\s]+)?}", text))

    known = {}
    for catalogue in (each for each in ALL if not each.is_for_notebooks):
        for key, translation in catalogue.translations().items():
            assert known.setdefault(key, translation) == translation
            assert gaps(translation) <= gaps(key[0])
    assert COMPILED.read_bytes() == compiled(), "Run dev/scripts/translate.py"


@each(ALL)
def test_no_space_follows_chinese_punctuation(catalogue):
    """Markdown needs one after `**试一试：**`, so the colon goes outside the stars."""
    soft_break = r"|\n(?![\n|<-]|\d+\. )" if catalogue.is_for_notebooks else ""
    gap = re.compile(rf"[。，：；？！]\**( [^ |]{soft_break})")
    assert not [text for text in catalogue.translations().values() if gap.search(text)]


def test_sentences_are_joined_as_their_language_does():
    assert joined("Saved.", "Go on…", "Now.") == "Saved. Go on… Now."
    assert joined("<b>已保存。</b>", "请稍等……", "好了。", "继续。") == (
        "<b>已保存。</b>请稍等……好了。继续。"
    )


def test_a_miss_is_translated_where_it_is_shown_and_the_request_in_it_is_not(monkeypatch):
    monkeypatch.setenv("REACT_LITE_LANG", "zh")
    with pytest.raises(RecordingMiss) as caught:
        fruit.CHINESE.agent(connect("recordings")).run("Is this a new question?")
    (shown,) = caught.value._render_traceback_()
    assert ENGLISH_WORDS.findall(shown) == ["this a new"] and "你可以" in shown


def python(code, folder):
    settings = os.environ | {"PYTHONUTF8": "1"}
    return subprocess.check_output([sys.executable, *code], cwd=folder, env=settings).decode()


def test_changing_the_language_is_remembered_and_touches_no_work(tmp_path):
    def course(*flags):
        return python(["-m", "react_lite", "course", "mine", *flags], tmp_path)

    course()
    mine = [tmp_path / "mine" / top / "exercises/03_the_loop.ipynb" for top in ("", "zh")]
    assert not mine[1].exists()
    mine[0].write_bytes(b"my work")
    assert "课程在" in course("--lang", "zh") and "课程在" in course()
    mine[1].write_bytes(b"my work")
    assert "The course is in" in course("--lang", "en")
    assert [path.read_bytes() for path in mine] == [b"my work"] * 2


def test_in_the_chinese_folder_verdicts_hints_and_solutions_are_chinese():
    code = """
from react_lite.course.exercises import Exercises
exercise = Exercises("03_the_loop").run_agent
print(exercise.check(lambda *_: None).message, exercise.hint(1), sep="\\n")
print(exercise.solution().markdown.rpartition("````")[2])"""
    shown = python(["-c", code], ROOT / "zh/exercises")
    assert "提示 1/" in shown and "为什么这样写" in shown
    assert not ENGLISH_WORDS.findall(re.sub("`[^`]+`", "", shown))


def test_a_class_that_mixes_both_languages_is_marked_alike(tmp_path):
    name = "09_ecosystem.ipynb"
    for student, top in {"ann": "", "王小明": "zh"}.items():
        notebook = json.loads((ROOT / top / "solutions" / name).read_bytes())
        del notebook["metadata"]["react_lite"]["solutions"], notebook["cells"][0]
        (folder := tmp_path / "class" / student / top / "exercises").mkdir(parents=True)
        (folder / name).write_text(json.dumps(notebook), encoding="utf-8")
    (tmp_path / "class/抄的").mkdir()
    shutil.copy(ROOT / "zh/solutions" / name, tmp_path / "class/抄的")
    python(["-m", "react_lite", "grade", "class", "--trust", "--csv", "marks.csv"], tmp_path)
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        rows = {row.pop("student"): row for row in csv.DictReader(file)}
    assert rows["ann"] == rows["王小明"] and rows["ann"]["passed"] == rows["ann"]["out_of"]
    assert rows["抄的"]["passed"] == "0"
