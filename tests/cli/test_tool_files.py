from pathlib import Path

import pytest

from react_lite.cli.tool_file import load_tools
from tests.mock_server import MockServer

SOURCE = '''from __future__ import annotations
from dataclasses import dataclass
from functools import cache
from os.path import join

@dataclass
class Size:
    metres: float

@cache
def 面积(side: float) -> float:
    """正方形的面积。"""
    return side * side

async def double(size: Size):
    return size.metres * 2

def _helper(): ...
alias = double

if __name__ == "__main__":
    raise SystemExit("This part is for running the file by itself.")
'''


def names_in(content, name="tools.py"):
    Path(name).write_bytes(content)
    return [tool.name for tool in load_tools(Path(name))]


@pytest.mark.parametrize(
    "content",
    [
        SOURCE.encode(),
        SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
        ("# coding: gbk\n" + SOURCE).encode("gbk"),
    ],
    ids=["clean", "notepad", "declared-gbk"],
)
def test_the_files_own_public_functions_become_tools(content):
    assert names_in(content, "my tools.py") == ["面积", "double"]


def test_marked_tools_are_the_only_ones():
    assert names_in(b"from react_lite import tool\n@tool\ndef a(): ...\ndef b(): ...") == ["a"]


def test_a_file_can_import_its_neighbour_and_share_a_modules_name():
    Path("kit").mkdir()
    Path("kit/price_list.py").write_text("PRICE = 3", encoding="utf-8")
    source = b"import json, price_list\njson.dumps(price_list.PRICE)\ndef price(): ..."
    assert names_in(source, "kit/json.py") == ["price"]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "tools.py has no tools"),
        (b"x = 1\ndef f(:\n", "(tools.py, line 2)"),
        (b"\n\nimport no_such_module", "tools.py, line 3: ModuleNotFoundError"),
        (b"import sys\nsys.exit(0)", "tools.py, line 2: SystemExit"),
        (SOURCE.encode("gbk"), "'utf-8' codec can't decode"),
    ],
    ids=range(5),
)
def test_a_broken_file_gets_one_line(cli, content, says):
    Path("tools.py").write_bytes(content)
    status, out, err = cli("ask", "Hi", "--tools", "tools.py")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert says in err


@pytest.mark.parametrize(("question", "example"), [("Area?", "red boxes"), ("面积？", "绿箱子")])
def test_ask_runs_the_tool_with_an_example_in_the_questions_language(cli, question, example):
    Path("tools.py").write_text(SOURCE, encoding="utf-8")
    with MockServer("Action: 面积\nAction Input: 3", "Final Answer: 9") as server:
        status, out, _ = cli("ask", question, "--tools", "tools.py", "--base-url", server.url)
    assert status == 0 and "Observation: 9" in out
    assert example in server.bodies[0]["messages"][1]["content"]
