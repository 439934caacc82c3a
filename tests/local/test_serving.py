"""The private server, with a script in Ollama's place. tests/real_model has the real one."""

import json
import os
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import httpx2
import openai
import pytest

from react_lite import Agent, ModelError, connect, has_provider
from react_lite.local import runtime, server, store
from react_lite.models import local
from react_lite.models.local import home
from tests.mock_server import Raw
from tests.models.asking import ask, failure, request

LESSONS, SMALL = "SmolLM2-1.7B-Instruct", "SmolLM2-360M-Instruct"
pytestmark = pytest.mark.usefixtures("online")


def pretend_to_have(name):
    home().mkdir(parents=True, exist_ok=True)
    store.receipt_path(name).write_text('{"version": 1, "sha256": "0"}')


def lines(*parts):
    return Raw([json.dumps(part, ensure_ascii=False).encode() + b"\n" for part in parts])


def writes(*pieces):
    end = {"response": "", "done": True, "done_reason": "stop", "prompt_eval_count": 7}
    return lines(*({"response": piece, "done": False} for piece in pieces), end)


@pytest.fixture
def ollama(serve, monkeypatch):
    scripted = serve(strict=False)
    http = httpx2.Client(base_url=scripted.url, trust_env=False)
    with http, server.Server(SimpleNamespace(http=http, prepare=lambda name: None)) as front:
        threading.Thread(target=front.serve_forever, args=[0.005], daemon=True).start()
        monkeypatch.setattr(local, "base_url", lambda name: front.url)
        pretend_to_have(LESSONS)
        scripted.front = front
        yield scripted
        front.shutdown()


def test_a_miss_streams_from_the_local_model(course, ollama, capsys, monkeypatch, dead_port):
    monkeypatch.setenv("ALL_PROXY", f"http://127.0.0.1:{dead_port}")  # which it must not use
    ollama.script.append(writes("两个", "\u2028芒果"))
    model, tokens = connect(), []
    assert has_provider() and ask(model).source == "recorded"
    reply = ask(model, "new", tokens.append)
    assert (reply.source, reply.model, reply.usage.prompt_tokens) == ("local", LESSONS, 7)
    assert tokens == ["两个", "\u2028芒果"]
    assert f"goes to {LESSONS} on this computer" in capsys.readouterr().err
    [job] = ollama.bodies
    assert (job["truncate"], job["shift"], job["options"]["temperature"]) == (False, False, 0)


def test_a_cell_gets_only_the_model_that_it_names_once_that_is_set_up(ollama):
    model = connect(model=SMALL)
    assert f"model {SMALL}" in str(failure(model, "new"))
    pretend_to_have(SMALL)
    ollama.script.append(writes("Hello."))
    assert ask(model, "new").model == ollama.bodies[0]["model"] == SMALL


def test_a_provider_in_the_settings_wins_unless_the_code_asks_for_local(ollama, serve):
    Path(".env").write_text(f"REACT_LITE_BASE_URL={serve('Live.').url}")
    ollama.script.append(writes("Local."))
    assert (ask(connect(), "new").text, ask(connect("local")).text) == ("Live.", "Local.")


def test_replay_tests_and_grading_never_use_it(course, ollama, monkeypatch):
    assert failure(connect(replay=course), "new").kind == "miss"
    monkeypatch.setenv("REACT_LITE_OFFLINE", "1")
    assert failure(connect(), "new").kind == "miss" and not has_provider()
    with pytest.raises(ModelError, match="nothing goes live"):
        connect("local")
    assert not ollama.requests


def test_a_program_that_uses_only_openai_gets_calls(ollama):
    ollama.script.append(writes("<tool", '_call>[{"name": "now", "arguments": {}}]</tool_call>'))
    tools = [{"type": "function", "function": {"name": "now"}}]
    asked = request() | {"tools": tools, "stop": "</code>"}
    with openai.OpenAI(base_url=ollama.front.url, api_key="any") as plain:
        assert [model.id for model in plain.models.list()] == [LESSONS]
        [choice] = plain.chat.completions.create(model=LESSONS, **asked).choices
    assert ollama.bodies[0]["options"]["stop"] == ["</code>", "<\u200b/code>"]  # both spellings
    assert choice.finish_reason == "tool_calls"
    assert choice.message.tool_calls[0].function.name == "now"


@pytest.mark.parametrize(
    ("response", "kind", "words"),
    [
        (lines({"error": "the input length exceeds the context length"}), "context", "8,192"),
        (lines({"error": "model requires more system memory"}), "settings", "too little memory"),
        (Raw([b'{"response": "Half", "done": false}\n{"resp']), "server", "starts it again"),
    ],
    ids=["context", "memory", "death"],
)
def test_a_failure_is_named_and_the_next_request_works(ollama, on_token, response, kind, words):
    ollama.script.extend([response, writes("Hello.")])
    error = failure(model := connect("local"), on_token=on_token)
    assert error.kind == kind and words in str(error)
    assert ask(model).text == "Hello."


def test_a_reply_that_ollama_gave_up_on_is_cut_short_and_is_no_answer(ollama):
    repeats = [{"response": each, "done": False} for each in ["Final Answer: 1", *"0" * 31]]
    ollama.script.extend([lines(*repeats), writes("Final Answer: 10")])
    run = Agent(connect("local")).run("How many?")
    assert (run.replies[0].finish_reason, run.answer) == ("length", "10")


@pytest.mark.parametrize(
    "options",
    [
        {"json": request(), "headers": {"origin": "http://page.example"}},
        {"json": {"messages": []}},
        {"json": request() | {"model": "gpt-6-luna"}},
        {"content": b"[1"},
    ],
    ids=["a web page", "no messages", "another model", "no JSON"],
)
def test_a_request_that_cannot_be_used_is_refused(ollama, options):
    answer = httpx2.post(f"{ollama.front.url}/chat/completions", trust_env=False, **options)
    assert answer.status_code == 400 and not ollama.requests


def test_one_server_serves_everybody_and_an_old_address_is_not_trusted(dead_port):
    pretend_to_have(LESSONS)
    (home() / "server.url").write_text(f"http://127.0.0.1:{dead_port}/v1")
    try:
        url = local.base_url(LESSONS)
        assert str(dead_port) not in url and local.base_url(LESSONS) == url
        assert httpx2.get(f"{url}/models", trust_env=False).json()["data"][0]["id"] == LESSONS
    finally:
        server.stop()
    assert not local.is_running()


PRETEND_OLLAMA = """
import http.server, json, os
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"version": "${PKG_VERSION}", **os.environ}).encode())
port = int(os.environ["OLLAMA_HOST"].rpartition(":")[2])
http.server.HTTPServer(("127.0.0.1", port), Handler).serve_forever()
"""


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for Ollama is a script")
def test_ollama_starts_whatever_version_it_reports_and_without_the_users_settings(monkeypatch):
    (program := store.ollama_program()).parent.mkdir(parents=True)
    program.write_text(f"#!{sys.executable}{PRETEND_OLLAMA}")
    program.chmod(0o700)
    monkeypatch.setenv("OLLAMA_MODELS", "/theirs")
    monkeypatch.setenv("OLLAMA_ORIGINS", "*")
    ollama = runtime.Ollama()
    try:
        with pytest.raises(ModelError, match="damaged or missing"):  # so it has started
            ollama.prepare(LESSONS)
        seen = ollama.http.get("/").json()
    finally:
        ollama.stop()
    assert "OLLAMA_ORIGINS" not in seen and seen["OLLAMA_MODELS"] == str(home() / "store")
