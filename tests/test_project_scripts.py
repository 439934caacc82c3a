"""The two scripts that a learner takes away. Every reply is scripted."""

import json
import sys
from contextlib import closing
from pathlib import Path

import pytest

from react_lite.course.projects import bugs, rides
from react_lite.models import ScriptedModel

sys.path.insert(0, str(Path(__file__).parents[1] / "docs" / "examples"))
import coding_agent
import data_analyst

sys.path.pop(0)
SHOP = '''# 价格
class Shop:
    @staticmethod
    def total(prices: list) -> int:
        """The sum."""
        result = 0  # so far
        # Add each one.
        for price in prices:
            result = price
        return result
'''
FIXED = "def total(prices):\n result = 0\n for price in prices:\n  result += price\n return result"


def fix(folder, monkeypatch, said, code=FIXED, name="total"):
    (folder / "test_shop.py").write_text(
        "from shop import *\ndef two(): return [1, 2]\nassert Shop.total(two()) == 3"
    )
    monkeypatch.setattr("builtins.input", lambda _: said)
    call = f"Action: write_function\nAction Input: {json.dumps({'name': name, 'code': code})}"
    model = ScriptedModel([call, "Final Answer: All tests pass."])
    project = coding_agent.Project(folder, f'"{sys.executable}" test_shop.py', 60)
    return coding_agent.fix(project, model), model.requests[-1]["messages"][-1]["content"]


def test_an_approved_fix_changes_only_the_wrong_line(tmp_path, monkeypatch, capsys):
    saved = SHOP.replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "shop.py").write_bytes(saved)
    assert fix(tmp_path, monkeypatch, "y")[0]
    assert (tmp_path / "shop.py").read_bytes() == saved.replace(
        b"result = price", b"result += price"
    )
    assert "+            result += price" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("said", "changes", "told"),
    [
        ("", {}, "said no"),
        ("use sum", {}, "use sum"),
        ("y", {"code": FIXED.replace("+=", "=")}, "old code"),
        ("y", {"code": f"import os\n{FIXED}"}, "one whole function"),
        ("y", {"code": "def total(items): return 3"}, "Begin with"),
        ("y", {"name": "two", "code": "def two(): return [3]"}, "not one function"),
        ("y", {"name": "../outside.total"}, "not one function"),
    ],
)
def test_nothing_else_is_written_and_the_models_claim_is_not_believed(
    tmp_path, monkeypatch, said, changes, told
):
    (tmp_path / "shop.py").write_text(SHOP, encoding="utf-8")
    passed, observation = fix(tmp_path, monkeypatch, said, **changes)
    assert not passed and told in observation
    assert (tmp_path / "shop.py").read_text(encoding="utf-8") == SHOP


def test_a_link_does_not_lead_out_of_the_folder(tmp_path):
    (tmp_path / "outside.py").write_text("def secret(): pass")
    (folder := tmp_path / "mine").mkdir()
    (folder / "link.py").symlink_to(tmp_path / "outside.py")
    (folder / "up").symlink_to(tmp_path)
    assert coding_agent.Project(folder, "", 1).functions() == {}


def test_tests_that_never_end_are_stopped(tmp_path):
    project = coding_agent.Project(tmp_path, f'"{sys.executable}" -c "while True: pass"', 0.2)
    assert "were stopped" in project.run_tests()


def test_each_planted_bug_fails_only_its_own_tests(tmp_path):
    for bug in bugs.EXAMPLE | bugs.TUNING | bugs.TEST:
        bugs.plant(bug, tmp_path)
        assert {line.partition("(")[0] for line in bugs.run_tests(tmp_path).splitlines()} == {bug}
    assert bugs.run_tests(bugs.PROGRAM) == bugs.PASSED


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM rides",
        "WITH x AS (SELECT 1) UPDATE rides SET price = 0",
        "CREATE TEMP TABLE t (a)",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "PRAGMA journal_mode = WAL",
        "SELECT 1; DROP TABLE rides",
        "SELECT load_extension('other')",
        "SELECT * FROM rides",
        "SELECT zeroblob(900000000)",
        "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT count(*) FROM n",
    ],
)
def test_the_analyst_cannot_write_flood_or_hang(tmp_path, monkeypatch, sql):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(data_analyst, "SECONDS", 0.2)
    rides.make_database(path := tmp_path / "骑行 #1?.db")
    before = path.read_bytes()
    with closing(data_analyst.open_file(path)) as connection:
        model = ScriptedModel(
            [f"Action: query\nAction Input: {json.dumps({'sql': sql})}", "Final Answer: no"]
        )
        assert data_analyst.analyst(connection, model).run("Do it.").events[2].error
    assert path.read_bytes() == before and [*tmp_path.iterdir()] == [path]
    assert "'中国'" in model.requests[0]["messages"][0]["content"]


def read(tmp_path, text, encoding="utf-8-sig"):
    (path := tmp_path / "sales.csv").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    with closing(data_analyst.open_file(path)) as connection:
        return connection.execute("SELECT * FROM data").fetchall()


@pytest.mark.parametrize(
    "text",
    [
        "茶,day,price,code\n绿茶,2026-03-14,1200.5,007\nb,2026-01-02,-3,12\n",
        "Sales,,,\n,,,\n茶,day,price,code\n"
        '绿茶,3/14/2026,"$1,200.50 ",007\nb,1/2/2026,($3.00),12\n,,,\n',
        "sep=;\n茶;day;price;code;\n绿茶;14.03.2026;1.200,50 €;007;\nb;02.01.2026;-3,00 €;12;\n",
        "茶\tday\tprice\tcode\n绿茶\t2026年3月14日\t¥1,200.50\t007\nb\t2026/1/2\t¥-3\t12\n",
    ],
)
def test_a_csv_file_means_the_same_however_excel_saved_it(tmp_path, text):
    assert read(tmp_path, text) == [
        ("绿茶", "2026-03-14", 1200.5, "007"),
        ("b", "2026-01-02", -3, "12"),
    ]


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("茶,price\n绿茶,3\n", "gbk", "--encoding"),
        ("tea,day\na,01/02/2026\n", "utf-8", "two ways"),
        ("tea;price\na;1.200\n", "utf-8", "two ways"),
        ("tea,price\na,1\nb,2\nc,about 3\n", "utf-8", "about 3"),
        ("tea,price\na,1\nb,2\nTotal,3\n", "utf-8", "not data"),
        ("tea,price\na,1\nb,1,200\n", "utf-8", "does not fit"),
        ("", "utf-8", "headings"),
    ],
)
def test_a_csv_file_in_doubt_is_refused_with_the_cause(tmp_path, text, encoding, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, text, encoding)


@pytest.mark.parametrize(("script", "more"), [(coding_agent, []), (data_analyst, ["How many?"])])
def test_a_missing_file_is_named_and_not_made(tmp_path, monkeypatch, script, more):
    monkeypatch.setattr(script, "connect", lambda *_, **__: ScriptedModel([]))
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path / "gone"), *more, "--provider", "local"])
    with pytest.raises(SystemExit, match="gone"):
        script.main()
    assert not [*tmp_path.iterdir()]
