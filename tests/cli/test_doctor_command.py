"""Only `--live` sends anything, and here it goes to a scripted server."""

import re
from itertools import count
from pathlib import Path

import pytest

from tests.mock_server import MockServer, refuses

KEY = "not-a-real-key"
CLEAN = f"REACT_LITE_PROVIDER=deepseek\nDEEPSEEK_API_KEY={KEY}\n"


@pytest.fixture
def doctor(cli, monkeypatch):
    monkeypatch.delenv("REACT_LITE_OFFLINE")

    def run(content="", *flags, name=".env"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        result = cli("doctor", *flags)
        assert KEY not in result.out + result.err
        return result._replace(out=re.sub(" +", " ", result.out))

    return run


def test_each_setting_is_shown_with_its_source(doctor, monkeypatch):
    monkeypatch.setenv("REACT_LITE_MODEL", "mine")
    status, out, _ = doctor(CLEAN)
    assert "REACT_LITE_PROVIDER deepseek (from .env)\n" in out
    assert "REACT_LITE_MODEL mine (from the environment)\n" in out
    assert "DEEPSEEK_API_KEY set (from .env)\nDASHSCOPE_API_KEY not set\n" in out
    assert "Replies come from mine at api.deepseek.com\n" in out
    assert status == 0


def test_the_example_file_is_in_order_as_it_stands(doctor):
    status, out, _ = doctor((Path(__file__).parents[2] / ".env.example").read_bytes())
    assert status == 0 and "Replies come from recordings of SmolLM2-1.7B-Instruct" in out


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (CLEAN.encode("utf-16"), "UTF-8"),
        (("# 密钥\n" + CLEAN).encode("gbk"), "is not UTF-8"),
        ("REACT_LITE_PROVIDER=deepseek", "Set DEEPSEEK_API_KEY"),
        (f"DEEPSEEK_API_KEY={KEY}", "To go live: REACT_LITE_PROVIDER=deepseek"),
        ("REACT_LITE_PROVIDR=ollama", "Did you mean REACT_LITE_PROVIDER?"),
        ("REACT_LITE_COLOUR=red", "names no setting"),
        ("REACT_LITE_HOME=models", "only in the environment"),
        ("REACT_LITE_PROVIDER=local", "is not on this computer"),
        (f"\n\nDEEPSEEK_API_KEY：{KEY}", "Line 3 of"),
        (f'# A comment\nDEEPSEEK_API_KEY="{KEY}', "Line 2 of"),
        (f"REACT_LITE_PROVIDER=deepseek\nDEEPSEEK_API_KEY=“{KEY}”", "not ASCII"),
        (CLEAN + "REACT_LITE_PROVIDER=ollama", "a second time"),
        (CLEAN + "REACT_LITE_MODEL=deepseek-v3", "REACT_LITE_MODEL=deepseek-flash"),
        (f"REACT_LITE_PROVIDER={KEY}\nDEEPSEEK_API_KEY={KEY}", "Unknown provider '[key]'"),
        (f"REACT_LITE_BASE_URL=me:{KEY}@127.0.0.1", "must begin with http://"),
    ],
    ids=count(),
)
def test_a_mistake_is_named_and_the_key_is_never_shown(doctor, content, says):
    status, out, err = doctor(content)
    assert says in out.partition("To fix:")[2]
    assert (status, err) == (1, "")


def test_a_file_that_notepad_named_and_an_old_variable_are_found(doctor, monkeypatch):
    assert ".env.txt is never read" in doctor(CLEAN, name=".env.txt").out
    monkeypatch.setenv("DEEPSEEK_API_KEY", "an-older-one")
    assert "the environment wins" in doctor(CLEAN).out


def test_other_programs_variables_are_left_alone(doctor, monkeypatch):
    monkeypatch.setenv("OPENAI_ADMIN_KEY", KEY)
    assert doctor("GO_LIVE_OPENAI_MODEL=mine\nREACT_APP_NAME=shop").status == 0
    monkeypatch.setenv("REACTLITE_MODEL", "mine")
    assert "Did you mean REACT_LITE_MODEL?" in doctor().out


def test_only_live_sends_a_request(doctor):
    with MockServer(
        "Hello.", refuses(401, f"Incorrect API key: {KEY}. Ask me@a.example")
    ) as server:
        settings = f"REACT_LITE_BASE_URL={server.url}\nREACT_LITE_API_KEY={KEY}"
        assert doctor(settings).status == 0 and not server.requests
        working, refused = doctor(settings, "--live"), doctor(settings, "--live")
    assert working.status == 0 and "answered by scripted" in working.out
    assert refused.status == 1 and "The API key was refused" in refused.out
