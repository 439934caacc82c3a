"""Going live is one setting and a key, from the environment or from `.env`."""

import os
from pathlib import Path

import pytest

from react_lite import Agent, ModelError, RecordingMiss, connect, has_provider
from react_lite.models.settings import find_endpoint
from tests.models.asking import ask, failure

pytestmark = pytest.mark.usefixtures("online")

CLEAN = "REACT_LITE_PROVIDER=deepseek\nDEEPSEEK_API_KEY=made-up-key\n"
AS_SAVED = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "no last newline": CLEAN.rstrip(),
    "blank lines": "\n \n" + CLEAN.replace("\n", "\n\n\t\n"),
    "spaces": "  " + CLEAN.replace("=", " = ").replace("\n", " \t\n  "),
    "wide spaces": CLEAN.replace("\n", "\u3000\u00a0\n"),
    "double quotes": CLEAN.replace("=", '="').replace("\n", '"\n'),
    "single quotes and spaces": CLEAN.replace("=", "=' ").replace("\n", " '\n"),
    "export": "".join(f"export {line}\n" for line in CLEAN.splitlines()),
    "comments": "# 我的设置\n" + CLEAN.replace("\n", "  # 注释\n"),
    "empty values": CLEAN + "REACT_LITE_MODEL=\nREACT_LITE_BASE_URL\n",
    "capitals": CLEAN.replace("deepseek", "DeepSeek"),
}


def write_env(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))


@pytest.mark.parametrize("form", AS_SAVED)
def test_an_env_file_works_as_editors_save_it(form):
    write_env(AS_SAVED[form])
    endpoint = find_endpoint()
    assert (endpoint.host, endpoint.key) == ("api.deepseek.com", "made-up-key")
    assert endpoint.model == "deepseek-flash"


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_an_env_file_in_another_encoding_is_named(encoding):
    write_env(AS_SAVED["comments"], encoding)
    with pytest.raises(ModelError, match=r"\.env is not UTF-8"):
        connect()


def test_a_dollar_sign_in_a_key_stays():
    write_env(CLEAN.replace("made-up-key", "a${HOME}b"))
    assert find_endpoint().key == "a${HOME}b"


def test_the_env_file_is_found_above_read_afresh_and_kept_out_of_the_environment(
    serve, tmp_path, monkeypatch
):
    (tmp_path / "我的 notebooks" / ".env").mkdir(parents=True)  # a virtual environment, say
    monkeypatch.chdir(tmp_path / "我的 notebooks")
    before = dict(os.environ)
    assert not has_provider()
    for text in ("First.", "Second."):
        (tmp_path / ".env").write_text(f"REACT_LITE_BASE_URL={serve(text).url}", encoding="utf-8")
        assert has_provider()
        assert ask(connect()).text == text
    assert dict(os.environ) == before


def test_an_argument_wins_over_the_environment_which_wins_over_the_file(monkeypatch):
    write_env(CLEAN + "REACT_LITE_MODEL=file")
    monkeypatch.setenv("REACT_LITE_MODEL", "")
    assert connect().name == "file"
    monkeypatch.setenv("REACT_LITE_MODEL", "environment")
    assert connect().name == connect("deepseek").name == "environment"
    assert connect(model="argument").name == "argument"


def test_the_settings_for_one_provider_are_not_applied_to_another():
    write_env(CLEAN + "REACT_LITE_MODEL=deepseek-v4-pro\nREACT_LITE_API_KEY=made-up-too")
    endpoint = find_endpoint("ollama")
    assert (endpoint.model, endpoint.key) == ("", "")


def test_a_model_that_is_set_alone_goes_with_any_provider():
    write_env("REACT_LITE_MODEL=qwen3:8b")
    assert connect("ollama").name == "qwen3:8b"


@pytest.mark.parametrize("ending", ["/", " ", "/chat/completions"])
def test_a_base_url_works_as_it_is_pasted(serve, ending):
    server = serve("Hi.")
    ask(connect(base_url=server.url + ending))
    assert server.requests[0].path == "/v1/chat/completions"


@pytest.mark.parametrize(
    "url",
    ["127.0.0.1:80/v1", "http://", "http://127.0.0.1:PORT", "http://[::1", "http://a.invalid?k=1"],
)
def test_a_bad_base_url_is_explained(url):
    with pytest.raises(ValueError, match="The base URL"):
        connect(base_url=url)


@pytest.mark.parametrize("options", [{}, {"replay_first": True}])
def test_offline_replays_whatever_the_settings_say(serve, course, monkeypatch, options):
    server = serve("Live.")
    write_env(f"{CLEAN}REACT_LITE_BASE_URL={server.url}")
    monkeypatch.setenv("REACT_LITE_PROVIDER", "vllm")
    monkeypatch.setenv("REACT_LITE_OFFLINE", "1")
    model = connect(**options)
    assert ask(model).source == "recorded"
    assert isinstance(failure(model, "something new"), RecordingMiss)
    assert server.requests == [] and not has_provider()


@pytest.mark.parametrize(
    "options", [{"provider": "deepseek"}, {"provider": "ollama"}, {"base_url": "http://a.invalid"}]
)
def test_offline_refuses_a_provider_that_is_asked_for_by_name(monkeypatch, options):
    monkeypatch.setenv("REACT_LITE_OFFLINE", "1")
    with pytest.raises(ModelError, match="REACT_LITE_OFFLINE"):
        connect(**options, api_key="made-up-key")


def test_replay_first_sends_only_a_miss_to_the_provider_and_records_nothing(serve, course):
    server, before = serve("Live."), course.read_bytes()
    write_env(f"REACT_LITE_BASE_URL={server.url}\nREACT_LITE_MODEL=mine")
    model = connect(replay_first=True)
    assert [ask(model).source, ask(model, "something new").source] == ["recorded", "live"]
    assert [body["model"] for body in server.bodies] == ["mine"]
    assert course.read_bytes() == before


def test_where_a_miss_goes_is_said_once_however_many_runs_and_models(serve, course, capsys):
    write_env(f"REACT_LITE_BASE_URL={serve(*['Final Answer: 1'] * 2).url}")
    for question in ("One?", "Two?"):
        assert Agent(connect(replay_first=True)).run(question).answer == "1"
    assert capsys.readouterr().err.count("goes live to 127.0.0.1") == 1
