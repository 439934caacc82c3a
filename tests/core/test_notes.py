"""A notes database, as people and other programs treat it."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from react_lite.memory import Notes


def edit(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def filled(path, *texts):
    notes = Notes(path, limit=99)
    for text in texts:
        notes.add(text)
    return notes


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize(
    ("script", "left"),
    [
        ("DELETE FROM notes", []),
        ("DELETE FROM notes WHERE id = 2", ["green tea"]),
        ("UPDATE notes SET text = '黑咖啡' WHERE id = 2", ["green tea", "黑咖啡"]),
        ("UPDATE notes SET id = id + 5", ["green tea", "red bike"]),
        ("UPDATE notes SET text = NULL WHERE id = 1", ["red bike"]),
        ("REPLACE INTO notes VALUES (1, 'blue kite')", ["blue kite", "red bike"]),
        ("INSERT INTO notes (text) VALUES (42)", ["42", "green tea", "red bike"]),
        ("UPDATE notes SET text = x'6b697465ff' WHERE id = 1", ["kite\ufffd", "red bike"]),
        ("VACUUM; PRAGMA user_version = 0", ["green tea", "red bike"]),
    ],
)
def test_search_follows_edits_from_any_client(tmp_path, script, left, reopened):
    notes = filled(tmp_path / "notes.db", "green tea", "red bike")
    assert notes.search("bike") == ["red bike"]
    edit(tmp_path / "notes.db", script)
    notes = filled(tmp_path / "notes.db") if reopened else notes
    notes.add("new hat")
    for word in ("tea", "bike", "咖啡", "kite", "42", "hat"):
        assert notes.search(word) == [text for text in [*left, "new hat"] if word in text]


@pytest.mark.parametrize("version", [0, 1, 7, -1])
@pytest.mark.parametrize("table", ["orders (x)", "notes (id INTEGER PRIMARY KEY, text TEXT)"])
def test_another_programs_database_is_left_alone(tmp_path, table, version):
    edit(path := tmp_path / "shop.db", f"CREATE TABLE {table}; PRAGMA user_version = {version}")
    before = path.read_bytes()
    with pytest.raises(ValueError, match=r"shop\.db .* another program's"):
        Notes(path)
    assert path.read_bytes() == before


def test_a_table_of_ones_own_may_stand_beside_the_notes(tmp_path):
    filled(tmp_path / "notes.db", "green tea").close()
    edit(tmp_path / "notes.db", "CREATE TABLE orders (x)")
    assert Notes(tmp_path / "notes.db").search("tea") == ["green tea"]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    filled(Path("~/agent/notes.db"), "green tea").close()
    assert os.listdir() == ["home"]
    assert Notes(tmp_path / "home/agent/notes.db").search("tea") == ["green tea"]


def test_threads_share_one_notes(tmp_path):
    notes = Notes(tmp_path / "notes.db")

    def add_and_find(text):
        notes.add(text)
        return notes.search(text)

    texts = [f"fact{n}" for n in range(200)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(add_and_find, texts)) == [[text] for text in texts]


@pytest.mark.parametrize(
    ("query", "meant", "other"),
    [
        ("和平", "和平饭店在外滩", "这条路很平"),
        ("和平条约是什么？", "我们都希望和平", "这条路很平"),
        ("我会弹吉他吗", "吉他放在楼上", "今天大吉"),
        ("目的是什么", "这次旅行的目的是看海", "节目"),
        ("酒吧", "酒吧十点才开门", "红酒"),
        ("和牛多少钱", "和牛很贵", "牛奶很贵"),
    ],
)
def test_a_common_character_may_be_half_of_a_word(query, meant, other):
    assert filled(":memory:", meant, other).search(query)[0] == meant


def test_a_common_character_between_words_joins_nothing():
    assert filled(":memory:", "芒果的颜色", "芒果和梨").search("苹果的价格，苹果和香蕉") == []
