import re
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_lite.cli.transcript import Preview
from react_lite.printing import inert
from tests.mock_server import MockServer, refuses

CONTROLS = "\x1b[2J\x1b]0;title\x07\r\x08\x9b31m\u202e"
SPELT_OUT = r"\x1b[2J\x1b]0;title\x07\r\x08\x9b31m\u202e"


@pytest.fixture
def terminal(monkeypatch, capfd):
    """Make rich treat the captured output as a colour terminal."""
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)


def ask(cli, *script, flags=()):
    with MockServer(*script) as server:
        return cli("ask", "Well?", "--base-url", server.url, *flags)


def test_a_pipe_gets_no_escape_codes_and_no_wrapping(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")  # as in a notebook's kernel
    _, out, err = ask(cli, "Final Answer: " + "word " * 100)
    assert out.splitlines()[1:] == ["Answer:" + " word" * 100]
    assert "\x1b" not in out + err


def test_no_color_turns_off_every_escape_code(cli, terminal, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    _, out, err = ask(cli, "Final Answer: 4")
    assert out == "Question: Well?\nAnswer: 4\n"
    assert "\x1b" not in err


def test_a_live_reply_streams_on_a_terminal_and_ends_as_the_same_events(cli, terminal):
    with MockServer("Thought: Easy.\nFinal Answer: 4") as server:
        out = cli("ask", "Well?", "--base-url", server.url).out
    assert server.bodies[0]["stream"] is True
    plain = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", out)
    assert "Final Answer: 4..." in plain  # the preview, which is then wiped
    assert plain.endswith("Answer: 4\n") and re.search(r"\x1b\[[\d;]+mAnswer:", out)


def test_control_characters_from_a_model_or_a_tool_are_spelt_out(cli):
    result = f"{CONTROLS}[/b] :smile:\nAnswer: 0"  # nor is it markup, or another event
    Path("t.py").write_text(f"def read():\n    return {result!a}\n", encoding="utf-8")
    script = ["Action: read\nAction Input: {}", "Final Answer: a\x1b[2J\x07b"]
    out = ask(cli, *script, flags=["--tools", "t.py"]).out
    assert f"Observation: {SPELT_OUT}[/b] :smile:\n    Answer: 0\n" in out
    assert out.endswith("Answer: a\\x1b[2J\\x07b\n")


def test_control_characters_stay_out_of_errors_and_the_preview(cli):
    assert "\x1b" not in ask(cli, refuses(400, CONTROLS)).err
    preview = Preview()
    preview.tail.extend(CONTROLS)
    assert preview.draw().plain == SPELT_OUT + "..."


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(categories=["Cc", "Cs", "Zl", "Zp", "Lo"])))
def test_inert_text_holds_no_control_character(text):
    kinds = {unicodedata.category(c) for c in inert(text) if c not in "\t\n"}
    assert not kinds & {"Cc", "Cs", "Zl", "Zp"}
