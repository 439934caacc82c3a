"""The button that packs a learner's work."""

import io
import json
import re
import zipfile
from base64 import b64decode
from html import escape
from pathlib import Path

import pytest

from react_lite.course.copying import copy_course
from react_lite.widgets import MyWork

ROOT = Path(__file__).parents[2]
SET = "exercises/03_the_loop.ipynb"


@pytest.fixture
def mine(tmp_path, monkeypatch):
    copy_course(ROOT, tmp_path / "mine")
    monkeypatch.chdir(tmp_path / "mine" / "notebooks")
    return tmp_path / "mine"


def offered():
    widget = MyWork()
    widget.pack.click()
    return widget.link.value


def change(path, **fields):
    notebook = json.loads(path.read_bytes())
    notebook["cells"][1].update(fields)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def packed(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    shown = offered()
    archive = zipfile.ZipFile(io.BytesIO(b64decode(re.search(r'base64,([^"]+)', shown)[1])))
    return {name: archive.read(name) for name in archive.namelist()}, shown


def test_the_zip_holds_the_work_and_the_rest_is_named(mine):
    change(mine / SET, source="my_answer = 42")
    work = ["Q&A 笔记.py", "progress.json", "exercises/report.md", "exercises/bot/docs/a.py"]
    rest = [
        ".env",
        "letter.txt",
        "notebooks/notes/may.md",
        "tax/sums.py",
        "exercises/env/pyvenv.cfg",
    ]
    rest += ["exercises/env/six.py", "exercises/.hidden.py"]
    inside, shown = packed(mine, dict.fromkeys(work + rest, "{}"))
    assert inside.keys() == {SET, *work} and inside[SET] == (mine / SET).read_bytes()
    assert all(escape(Path(name).name) in shown for name in work + rest)


def test_a_key_is_taken_out_of_the_work_and_what_cannot_be_searched_stays_out(mine, monkeypatch):
    keys = ["saved-made-up", "exported-made-up", "sk-" + "made0up" * 4, "old0made0up0value"]
    monkeypatch.setenv("OTHER_TOKEN", keys[1])
    change(mine / SET, source=f'# {keys[0]} {keys[1]}\n{keys[2]}\nconnect(api_key="{keys[3]}")')
    files = {".env": f"MY_KEY={keys[0]}", "exercises/wide.txt": keys[0].encode("utf-16")}
    forms = ['os.environ["A_API_KEY"] = "K"', 'os.getenv("A_API_KEY", "K")', '"Bearer K"']
    files["exercises/own.py"] = "\n".join(forms).replace('K"', f'{keys[3]}"')
    files["exercises/plain.py"] = "task = 'a-task-with-quite-a-long-name-of-its-own'"
    inside, shown = packed(mine, files)
    assert inside.keys() == {SET, "exercises/plain.py", "exercises/own.py"} and "wide.txt" in shown
    assert inside["exercises/own.py"].decode() == "\n".join(forms).replace('K"', 'KEY_REMOVED"')
    assert inside["exercises/plain.py"].decode() == files["exercises/plain.py"]
    assert not any(key.encode() in inside[SET] for key in keys) and shown.count(SET) == 2
    assert json.loads(inside[SET])["cells"][1]["source"].endswith('(api_key="KEY_REMOVED")')
    assert keys[0] in (mine / SET).read_text("utf-8")


def test_a_notebook_that_was_only_run_is_not_work(mine):
    change(mine / SET, execution_count=99)
    assert "not changed anything" in (shown := offered()) and "docs" not in shown


def test_outside_a_copy_it_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "only in your own copy" in offered()
