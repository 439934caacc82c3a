import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from react_lite.__main__ import COMMANDS, main
from react_lite.worlds import WORLDS
from tests.mock_server import MockServer, refuses

ORANGES = "How much are 5 oranges?"
APPLES = "我想买2个苹果和3根香蕉，一共需要多少钱？"
LOOK_UP = "Thought: I need a price.\nAction: query_fruit_unit_price\nAction Input: apple"
EXPECTED = {
    task.question: task.expected
    for languages in WORLDS.values()
    for world in languages.values()
    for task in world.tasks
}


def labels(transcript):
    return [line.partition(":")[0] for line in transcript.splitlines() if line[:1] != " "]


def test_each_event_is_printed_and_the_answer_comes_last(cli):
    status, out, err = cli("ask", *ORANGES.split())  # it needs no quotes
    step = ["Thought", "Action", "Observation"]
    assert labels(out) == ["Question", *step, *step, "Thought", "Answer"]
    assert 'Action: calculator {"expression": "5 * 3.5"}\nObservation: 17.5\n' in out
    assert "SmolLM2-1.7B-Instruct, recorded" in err
    assert status == 0


def test_every_listed_line_replays_the_right_answer_through_real_tool_calls(cli):
    lines = [shlex.split(line) for line in cli("ask", "--list").out.splitlines()]
    assert {question for question, *_ in lines} == set(EXPECTED)
    assert [APPLES, "--dialect", "native"] in lines
    weather = cli("ask", "--list", "--world", "weather").out.splitlines()
    assert [*map(shlex.split, weather)] == [line for line in lines if "weather" in line[1:]]
    for question, *flags in lines:
        status, out, err = cli("ask", question, *flags, "--json")
        result = json.loads(out)
        assert (status, result["status"]) == (0, "answered"), (question, flags, err)
        assert all(part.lower() in result["answer"].lower() for part in EXPECTED[question])
        assert any(e["type"] == "observation" and not e["error"] for e in result["events"])


def test_the_model_flags_reach_the_server(cli):
    with MockServer("Final Answer: 4") as server:
        flags = ["--provider", "vllm", "--base-url", server.url, "--model", "mine"]
        status, out, err = cli("ask", "2 + 2?", *flags)
    assert (status, out) == (0, "Question: 2 + 2?\nAnswer: 4\n")
    assert "live" in err
    assert server.bodies[0]["model"] == "mine"
    assert server.bodies[0]["reasoning_effort"] == "none"


@pytest.mark.parametrize(("steps", "why"), [(1, "step_limit"), (9, "stuck")])
def test_a_run_with_no_answer_fails(cli, steps, why):
    with MockServer(*[LOOK_UP] * 6) as server:
        flags = ["--base-url", server.url, "--max-steps", steps]
        plain, as_json = cli("ask", "Well?", *flags), cli("ask", "Well?", *flags, "--json")
    assert (plain.status, labels(plain.out)[-1]) == (1, "Stopped")
    result = json.loads(as_json.out)
    assert (as_json.status, result["status"], result["answer"]) == (1, why, None)


def test_json_keeps_the_events_from_before_an_error(cli):
    with MockServer(LOOK_UP, refuses(402, "Insufficient Balance")) as server:
        status, out, err = cli("ask", "Well?", "--base-url", server.url, "--json")
    result = json.loads(out)
    assert list(result) == ["answer", "status", "events"]
    assert [e["type"] for e in result["events"]] == ["question", "thought", "action", "observation"]
    assert (status, result["status"]) == (1, "error")
    assert "out of balance" in err


def test_json_is_alone_on_stdout_whatever_a_tool_prints_and_even_after_ctrl_c(cli):
    Path("loud.py").write_text(
        "import os\nprint('loading')\n"
        "def shout():\n    os.write(1, b'by descriptor')\n    raise KeyboardInterrupt\n"
    )
    with MockServer("Action: shout\nAction Input: {}") as server:
        status, out, err = cli("ask", "好", "--tools=loud.py", "--base-url", server.url, "--json")
    assert status == 130 and "loading" in err and "by descriptor" in err
    question, action = json.loads(out)["events"][:2]
    assert out.isascii() and (question["text"], action["tool"]) == ("好", "shout")


@pytest.mark.parametrize(
    ("args", "says"),
    [
        ([], "Give a question"),
        (["caf\udce9"], "terminal's encoding"),
        (["Hi", "--world", "moon"], "Unknown world 'moon'. Choose from: fruit"),
        (["Hi", "--tools", "absent.py"], "no tools file at absent.py"),
        (["Hi", "--tools", "absent.py", "--world", "fruit"], "not both"),
    ],
)
def test_a_mistake_gets_one_line(cli, args, says):
    status, out, err = cli("ask", *args, "--json")
    assert status == 1
    assert says in err and err.count("\n") == 1
    assert out == '{"answer": null, "status": "error", "events": []}\n'


def test_a_pipe_gets_utf8_whatever_the_code_page():
    command = [sys.executable, "-m", "react_lite", "ask", APPLES]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert f"Question: {APPLES}" in out.decode()
    assert "10.4" in out.decode().splitlines()[-1]


def test_a_command_imports_only_what_it_needs():
    code = "import sys, react_lite.__main__ as m; m.main(['doctor']); print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "react_lite.cli.doctor" in imported
    assert not imported & {"openai", "IPython", "react_lite.course", "react_lite.cli.ask"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_its_help(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: react-lite {name}")
