import json
import subprocess
import sys

import gguf
import openai
import psutil
import pytest

from react_lite import ModelError, connect
from react_lite.local import server, store
from react_lite.models.recordings import shipped, shipped_models
from react_lite.models.wire import tidy
from tests.models.asking import ask, failure, request

pytestmark = pytest.mark.usefixtures("own_home")
QUESTION = "What is the capital of France?"


def our_processes(word):
    """Only what these tests started, so a model that is in use beside them is safe."""
    alive = (p for p in psutil.Process().children(recursive=True) if p.status() != "zombie")
    return [process for process in alive if word in " ".join(process.cmdline())]


def test_a_request_that_is_not_recorded_gets_a_real_reply_as_it_is_written(name):
    tokens = []
    reply = ask(connect(max_tokens=20), QUESTION, tokens.append)
    assert (reply.source, reply.model) == ("local", name)
    assert "Paris" in reply.text and len(tokens) > 1 and "".join(tokens) == reply.text


def test_the_model_reads_the_same_prompts_as_when_it_was_recorded(name):
    if name not in shipped_models():
        pytest.skip(f"there are no recordings of {name}")
    lines = sorted(shipped(name).lines.values(), key=lambda line: len(json.dumps(line["request"])))
    plain = connect("local").client
    for line in lines[:3]:
        body = line["request"] | {"stream": False, "max_tokens": 1}
        now = plain.post("/chat/completions", body=body, cast_to=object)
        assert tidy(now).usage.prompt_tokens == tidy(line["response"]).usage.prompt_tokens


def test_none_of_the_models_added_tokens_can_be_spelt(name):
    fields = gguf.GGUFReader(store.blob_path(store.checksum_of(name))).fields
    texts, kinds = (fields[f"tokenizer.ggml.{key}"].contents() for key in ("tokens", "token_type"))
    added = [text for text, kind in zip(texts, kinds, strict=True) if kind != gguf.TokenType.NORMAL]
    model = connect("local", max_tokens=1)
    usual = ask(model, "").usage.prompt_tokens
    for token in added[:30]:  # the rest are SmolLM3's reserved tokens, which differ by a number
        assert ask(model, token).usage.prompt_tokens - usual > 2, token


def test_a_conversation_past_the_context_is_an_error():
    turns = [{"role": role, "content": "7 " * 900} for role in ["user", "assistant"] * 4]
    with pytest.raises(ModelError, match="keep_last") as caught:
        connect("local").reply({"messages": turns + request()["messages"]})
    assert caught.value.kind == "context"


def test_serve_prints_a_base_url_for_the_openai_client(name):
    command = [sys.executable, "-m", "react_lite", "model", "--serve"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as serving:
        try:
            plain = openai.OpenAI(base_url=serving.stdout.readline().strip(), api_key="any")
            options = {"model": name, "temperature": 0, "max_tokens": 20}
            response = plain.chat.completions.create(**request(QUESTION), **options)
        finally:
            serving.terminate()
    assert "Paris" in response.choices[0].message.content


@pytest.mark.parametrize("victim", ["react_lite.local.server", "ollama serve", "ollama runner"])
def test_a_death_in_mid_reply_is_explained_and_the_next_request_works(victim):
    server.stop()
    tokens = []

    def kill(token):
        if not tokens:
            our_processes(victim)[-1].kill()  # the first may be the guard that started it
        tokens.append(token)

    error = failure(connect("local"), "Write a long story about a fox.", kill)
    assert "Try again, which starts it again" in str(error)
    assert "Paris" in ask(connect("local", max_tokens=20), QUESTION).text


def test_nothing_is_left_running_when_the_server_goes():
    ask(connect("local", max_tokens=1))
    processes = our_processes("ollama")
    assert processes
    server.stop()
    _, alive = psutil.wait_procs(processes, timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_damaged_model_is_never_used(name):
    ask(connect("local", max_tokens=1))
    with store.blob_path(store.checksum_of(name)).open("ab") as file:
        file.write(b"?")
    assert not store.is_whole(name)
    assert "Repair it with" in str(failure(connect("local")))
