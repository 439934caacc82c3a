"""McpTools, against real servers over stdio."""

import json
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
NO_RESULT = "The server gave no result, and may have acted"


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
        ("picture", "{}", Observation("A cat:\n[image left out: image/png, 3 bytes]")),
        ("data", "{}", Observation('{"苹果": 2.8}')),
        ("fail", "{}", Observation("没有榴莲", error=True)),
        ("refuse", "{}", Observation(f"{NO_RESULT}: Not today.", error=True)),
    ],
)
def test_whatever_a_tool_gives_becomes_an_observation(tools, name, arguments, expected):
    assert observe(tools, name, arguments) == expected


def listing(name, **schema):
    return {"name": name, "inputSchema": schema}


def verbatim(*listings):
    return McpTools(sys.executable, SERVER.with_name("verbatim.py"), json.dumps(listings))


def test_a_tool_that_cannot_be_used_does_not_lose_the_rest():
    usable = [listing("first", type="object"), listing("untyped", properties={"n": {}})]
    unusable = [
        listing("first", type="object"),
        listing("two\nlines", type="object"),
        listing("elsewhere", properties={"n": {"$ref": "other.json"}}),
        listing("malformed", properties=["n"]),
        {"name": "bare"},
    ]
    with pytest.warns(UserWarning) as warned, verbatim(usable[0], *unusable, usable[1]) as tools:
        assert [each.name for each in tools] == ["first", "untyped"]
    assert [str(each.message).partition(" is left out")[0] for each in warned] == [
        f"The MCP tool {each['name']!r}" for each in unusable
    ]


@pytest.fixture(scope="module")
def mirror():
    wants = {"type": "object", "required": ["never sent"]}
    with verbatim(listing("mirror", type="object") | {"outputSchema": wants}) as started:
        yield started


def text(words):
    return {"type": "text", "text": words}


def resource(**fields):
    return {"type": "resource", "resource": {"uri": "file:///a", **fields}}


LINK = {"type": "resource_link", "uri": "file:///a", "name": "Tides", "description": "For May"}


@pytest.mark.parametrize(
    ("content", "structured", "expected"),
    [
        ([text("13 rows")], {"rows": [3]}, '13 rows\n{"rows": [3]}'),
        ([text('{"a":1, "b":2}')], {"a": 1, "b": 2}, '{"a":1, "b":2}'),
        ([text("7")], {"result": 7}, "7"),
        ([text("7"), text("8")], {"result": ["7", "8"]}, "7\n8"),
        ([LINK], None, "[resource_link file:///a: Tides, For May]"),
        ([resource(text="潮汐")], None, "[resource file:///a]\n潮汐"),
        ([resource(blob="aGk", mimeType="text/csv")], None, "[resource file:///a, text/csv]\nhi"),
        ([resource(blob="//8=")], None, "[resource file:///a]\n[binary data left out: 2 bytes]"),
        (
            [{"type": "audio", "data": "AAAAAA==", "mimeType": "audio/wav"}],
            None,
            "[audio left out: audio/wav, 4 bytes]",
        ),
    ],
)
def test_all_of_a_result_arrives_once(mirror, content, structured, expected):
    result = {"content": content} | ({"structuredContent": structured} if structured else {})
    assert observe(mirror, "mirror", json.dumps(result)) == Observation(expected)


def test_a_slow_tool_times_out_and_a_dead_server_is_reported():
    with McpTools(sys.executable, SERVER, timeout=5) as tools:
        assert "timed out" in observe(tools, "hang").text
        assert not observe(tools, "echo").error
        for name in ("die", "echo"):
            assert "closed" in observe(tools, name).text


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


@pytest.fixture
def over_http():
    command = [sys.executable, SERVER.with_name("over_http.py")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server, f"http://127.0.0.1:{int(server.stdout.readline())}/mcp"
        server.kill()


def test_a_server_at_a_url_gets_the_headers_and_may_go_away(over_http):
    server, url = over_http
    for wrong, cause in [("Bearer not-the-token", "HTTP 401"), ("not-the-token\n", "Protocol")]:
        with pytest.raises(McpError, match=cause) as caught:
            McpTools(url=f"{url}?key=not-the-token", headers={"Authorization": wrong})
        assert "not-the-token" not in str(caught.value)
    with McpTools(url=url, headers={"Authorization": "Bearer open-sesame"}) as tools:
        assert observe(tools, "repeat", '{"text": "潮", "times": "2"}') == Observation("潮潮")
        server.kill()
        server.wait()
        assert "gave no result" in observe(tools, "repeat", '{"text": "a", "times": 1}').text
