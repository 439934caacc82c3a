"""What a learner does to a lesson beyond its "Try this": their own turn, and their own ideas."""

import json
from pathlib import Path

import pytest
from mock_server import MockServer

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def cells_with(lesson, *words):
    [path] = NOTEBOOKS.glob(f"{lesson}*.ipynb")
    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    sources = ["".join(cell["source"]) for cell in cells]
    return "\n".join(source for source in sources if any(each in source for each in words))


@pytest.fixture
def provider(monkeypatch):
    with MockServer("Final Answer: The peaches.") as server:
        monkeypatch.delenv("REACT_LITE_OFFLINE")
        monkeypatch.setenv("REACT_LITE_BASE_URL", server.url)
        monkeypatch.setenv("REACT_LITE_MODEL", "scripted")
        yield server


@pytest.mark.parametrize("lesson", [f"{number:02}" for number in range(14) if number != 11])
def test_your_turn_asks_nobody_until_the_learner_says_so(lesson, provider, capsys):
    exec(cells_with(lesson, "connect()", "your_turn"), {})
    assert "ask=True" in capsys.readouterr().out and not provider.bodies


def test_your_turn_works_in_a_new_kernel_and_shows_each_request(provider, monkeypatch, capsys):
    shown = []
    monkeypatch.setattr("IPython.display.DisplayHandle.update", lambda _, x: shown.append(x.data))
    exec(cells_with("00", "your_turn").replace("ask=False", "ask=True"), {})
    assert "The peaches." in capsys.readouterr().out
    assert "reply 1" in shown[0] and "127.0.0.1" in shown[0] and len(shown) == 2


def test_lesson_1_runs_the_tool_that_the_model_asks_for():
    replies = [
        'Action: query_fruit_unit_price\nAction Input: {"fruit_name": "kiwi"}',
        'Action: query_fruit_unit_price\nAction Input: {"fruit_name": "durian"}',
        'Action: calculator\nAction Input: {"expression": "2 * 3.1"}',
        "Final Answer: 6.2",
    ]
    told = []

    def ask(messages, stop):
        told.append(messages[-1]["content"])
        return replies.pop(0)

    names = {}
    exec("model = None\n" + cells_with("01", "def user", "PRICES ="), names)
    exec(cells_with("01", "tell("), names | {"ask": ask, "start": [names["user"]("Kiwis?")]})
    assert "kiwi: 3.1" in told[1] and "no durian" in told[2] and told[3] == "Observation: 6.2"


def test_lesson_5_describes_a_tool_with_no_hints_and_no_docstring():
    names = {}
    exec("from react_lite.worlds.fruit import *\n" + cells_with("05", "def schema"), names)
    function = names["schema"](lambda size: size)["function"]
    assert function["parameters"]["properties"] == {"size": {}} and function["description"] == ""
