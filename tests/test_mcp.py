"""McpTools, against real servers over stdio."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from react_lite import Agent, Observation
from react_lite.mcp import McpError, McpTools
from react_lite.models import ScriptedModel

pytest.importorskip("mcp", reason="python course.py extras installs the MCP SDK")
SERVER = Path(__file__).parent / "mcp_servers" / "awkward.py"


@pytest.fixture(scope="module")
def tools():
    with McpTools(sys.executable, SERVER, env={"COLOUR": "teal"}) as started:
        yield started


def observe(tools, name, arguments="{}"):
    script = [f"Action: {name}\nAction Input: {arguments}", "Final Answer: Done."]
    run = Agent(ScriptedModel(script), tools).run("Go.")
    assert run.answer == "Done."
    return run.events[2]


def test_every_page_of_tools_is_read(tools):
    assert [each.description for each in tools] == [f"Tool {page}." for page in range(9)]


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("echo", '{"name": "苹果", "n": "7"}', Observation("{'name': '苹果', 'n': 7}")),
        ("setting", '{"name": "COLOUR"}', Observation("teal")),
        ("setting", '{"name": "REACT_LITE_OFFLINE"}', Observation("unset")),
        ("picture", "{}", Observation("A cat:\n[image left out]")),
        ("data", "{}", Observation('{"苹果": 2.8}')),
        ("fail", "{}", Observation("没有榴莲", error=True)),
        ("refuse", "{}", Observation("The server refused the call: Not today.", error=True)),
    ],
)
def test_whatever_a_tool_gives_becomes_an_observation(tools, name, arguments, expected):
    assert observe(tools, name, arguments) == expected


def test_a_slow_tool_times_out_and_a_dead_server_is_reported():
    with McpTools(sys.executable, SERVER, timeout=5) as tools:
        assert "no result within 5 seconds" in observe(tools, "hang").text
        assert not observe(tools, "echo").error
        for name in ("die", "echo"):
            assert f"The server of {name} has stopped" in observe(tools, name).text


def test_the_server_ends_with_the_block_even_after_an_error():
    with pytest.raises(ZeroDivisionError), McpTools(sys.executable, SERVER) as tools:
        pid = int(observe(tools, "pid").text)
        assert psutil.pid_exists(pid)
        raise ZeroDivisionError
    assert not psutil.pid_exists(pid)
    assert "has stopped" in observe(tools, "echo").text
    tools.close()


def test_a_script_that_never_closes_still_ends_and_takes_the_server_with_it():
    script = (
        "import sys; from react_lite.mcp import McpTools\n"
        "tools = list(McpTools(sys.executable, sys.argv[1])); print(tools[1]())"
    )
    done = subprocess.run([sys.executable, "-c", script, SERVER], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    assert not psutil.pid_exists(int(done.stdout))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["no-such-program"], "no-such-program"),
        ([sys.executable, "-c", "import sys; sys.exit('The port is ' + 'taken.')"], "is taken."),
        ([sys.executable, SERVER, "endless"], "more than 1000 pages"),
    ],
)
def test_a_server_that_cannot_start_says_why(command, cause):
    with pytest.raises(McpError, match=cause):
        McpTools(*command)


def test_without_the_sdk_the_error_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(McpError, match=r"python course\.py extras"):
        McpTools(sys.executable, SERVER)
