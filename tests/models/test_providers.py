"""The presets and their keys. A stand-in transport answers, so no provider is ever reached."""

import json
import logging
import traceback
from urllib.parse import quote

import httpx2
import pytest

from react_lite import Agent, ModelError, connect
from react_lite.models.providers import PROVIDERS
from react_lite.models.settings import find_endpoint
from tests.mock_server import Raw, refuses, says
from tests.models.asking import ask, failure

pytestmark = pytest.mark.usefixtures("online")

VARIABLES = ["DEEPSEEK", "DASHSCOPE", "OPENAI", "LLAMA", "VLLM"]
SECRET = "made-up-secret-0123456789"
STOP, NO_EFFORT = {"stop": ["\nObservation:", "\nThought:"]}, {"reasoning_effort": "none"}
LOCAL = {"model": "default", "max_tokens": 4096, **STOP, **NO_EFFORT}
PRESETS = {
    "deepseek": (
        "https://api.deepseek.com",
        "Bearer key-of-DEEPSEEK",
        {"model": "deepseek-flash", "max_tokens": 4096, "thinking": {"type": "disabled"}, **STOP},
    ),
    "dashscope": (
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        "Bearer key-of-DASHSCOPE",
        {"model": "qwen3.8-flash", "max_tokens": 4096, "enable_thinking": False, **STOP},
    ),
    "openai": (
        "https://api.openai.com/v1",
        "Bearer key-of-OPENAI",
        {"model": "gpt-6-luna", "max_completion_tokens": 4096, **NO_EFFORT},
    ),
    "ollama": ("http://localhost:11434/v1", None, LOCAL),
    "llamacpp": ("http://127.0.0.1:9931/v1", "Bearer key-of-LLAMA", LOCAL),
    "vllm": ("http://localhost:8000/v1", "Bearer key-of-VLLM", LOCAL),
}


@pytest.fixture
def keys(monkeypatch):
    for name in VARIABLES:
        monkeypatch.setenv(f"{name}_API_KEY", f"key-of-{name}")


@pytest.fixture
def sent(monkeypatch):
    """The requests that would have gone to the network."""
    requests = []

    def answer(self, request):
        requests.append(request)
        return httpx2.Response(200, json=says("Final Answer: 4"))

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", answer)
    return requests


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_preset_sends_what_its_provider_accepts_and_replays_without_it(name, keys, sent):
    url, authorization, options = PRESETS[name]
    assert Agent(connect(name, record="mine.jsonl")).run("2 + 2?").answer == "4"
    assert Agent(connect(replay="mine.jsonl")).run("2 + 2?").answer == "4"
    [request] = sent
    body = json.loads(request.content)
    assert str(request.url) == f"{url}/chat/completions"
    assert request.headers.get("authorization") == authorization
    assert body == {"messages": body["messages"], "temperature": 0, **options}


def test_your_own_choices_win(keys, sent):
    extra = {"thinking": {"type": "enabled"}, "max_completion_tokens": 9000}
    ask(connect("DeepSeek", model="deepseek-v4-pro", temperature=0.7, extra_body=extra))
    ask(connect("openai", extra_body={"reasoning_effort": "high", "max_completion_tokens": 9000}))
    deepseek, openai = (json.loads(request.content) for request in sent)
    assert (deepseek["model"], deepseek["temperature"]) == ("deepseek-v4-pro", 0.7)
    assert (deepseek["thinking"], deepseek["max_tokens"]) == ({"type": "enabled"}, 9000)
    assert (openai["reasoning_effort"], openai["max_completion_tokens"]) == ("high", 9000)


@pytest.mark.parametrize(
    ("provider", "switch"), [("dashscope", "enable_thinking"), ("vllm", "reasoning_effort")]
)
def test_a_model_that_must_think_is_allowed_to(serve, provider, switch):
    server = serve(refuses(400, f"The value of {switch} is restricted."), "Hi.")
    assert ask(connect(provider, base_url=server.url)).text == "Hi."
    assert [switch in body for body in server.bodies] == [True, False]


def test_a_bad_value_of_your_own_is_reported_and_not_dropped(serve):
    server = serve(refuses(400, "temperature must be in [0, 2]"), "Hi.")
    assert failure(connect(base_url=server.url, temperature=9)).kind == "request"


def test_the_length_limit_takes_the_name_that_a_server_asks_for(serve):
    said = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    server = serve(refuses(400, said), "Hi.")
    ask(connect(base_url=server.url, max_tokens=50))
    assert server.bodies[1]["max_completion_tokens"] == 50
    assert "max_tokens" not in server.bodies[1]


def test_a_servers_only_model_is_found(serve):
    server = serve(refuses(404, "model 'default' not found"), "Hi.", models=["qwen3:8b"])
    assert ask(connect("ollama", base_url=server.url)).text == "Hi."
    assert server.bodies[1]["model"] == "qwen3:8b"


def test_among_several_models_none_is_guessed(serve):
    server = serve(refuses(404, "model 'default' not found"), "Hi.", models=["a", "b"])
    assert failure(connect("ollama", base_url=server.url)).kind == "unknown_model"


@pytest.mark.parametrize("provider", [None, "deepseek", "dashscope", "openai", "ollama"])
def test_a_hosted_providers_key_goes_to_no_other_server(serve, keys, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "key-of-the-organisation")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: key-of-the-gateway")
    server = serve("Hi.")
    ask(connect(provider, base_url=server.url))
    assert "authorization" not in server.requests[0].headers
    assert "key-of" not in str(server.requests[0])


@pytest.mark.parametrize(
    ("provider", "url", "key"),
    [
        (None, "https://api.deepseek.com/v1/", "key-of-DEEPSEEK"),
        ("dashscope", "https://dashscope-intl.aliyuncs.com/v1", "key-of-DASHSCOPE"),
        ("dashscope", "https://mine.cn-beijing.maas.aliyuncs.com/v1", "key-of-DASHSCOPE"),
        ("dashscope", "https://a-bucket.oss.aliyuncs.com/v1", ""),
        ("openai", "https://api.deepseek.com", ""),
        ("openai", "https://api.openai.com.example.invalid/v1", ""),
        ("openai", "https://api.openai.com@example.invalid/v1", ""),
        ("openai", "http://api.openai.com/v1", ""),
    ],
)
def test_a_key_is_chosen_only_for_its_providers_own_hosts(keys, provider, url, key):
    assert find_endpoint(provider, url).key == key  # nothing is sent


def test_the_general_key_goes_only_to_the_server_that_is_set_beside_it(serve, monkeypatch):
    mine, other = serve("Hi.", "Hi."), serve(refuses(401, "No key"))
    monkeypatch.setenv("REACT_LITE_BASE_URL", f"{mine.url}/")
    monkeypatch.setenv("REACT_LITE_API_KEY", SECRET)
    ask(connect())
    ask(connect(base_url=mine.url))
    error = failure(connect(base_url=other.url))
    assert [r.headers["authorization"] for r in mine.requests] == [f"Bearer {SECRET}"] * 2
    assert "authorization" not in other.requests[0].headers
    assert error.kind == "key" and "REACT_LITE_BASE_URL" in str(error)


def test_a_redirect_is_not_followed(serve):
    other = serve("Hi.")
    server = serve(Raw(b"", 307, headers={"location": f"{other.url}/chat/completions"}))
    assert "base URL" in str(failure(connect(base_url=server.url, api_key=SECRET)))
    assert other.requests == []


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize("echo", [SECRET, "made-u****6789", "." * 280 + SECRET])
def test_a_key_that_the_server_repeats_is_hidden(serve, status, echo):
    server = serve(refuses(status, f"Wrong: {echo}"))
    shown = "".join(
        traceback.format_exception(failure(connect(base_url=server.url, api_key=SECRET)))
    )
    assert "[key]" in shown
    assert "made-u" not in shown and "6789" not in shown.replace(str(server.port), "")


def test_no_key_is_in_a_repr_a_log_a_recording_or_a_saved_run(serve, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    server = serve("Final Answer: 4")
    model = connect(base_url=server.url, api_key=SECRET, record="mine.jsonl")
    Agent(model).run("2 + 2?").save("run.json")
    assert server.requests[0].headers["authorization"] == f"Bearer {SECRET}"
    files = [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()]
    endpoint = find_endpoint(base_url=f"http://me:{SECRET}@127.0.0.1/v1", api_key=SECRET)
    shown = [model, vars(model), model.client.api_key, endpoint, endpoint.host, caplog.text, files]
    assert SECRET not in repr(shown)


@pytest.mark.parametrize("key", [f"“{SECRET}”", f"{SECRET}\n{SECRET}", f"Bearer {SECRET}"])
def test_a_mangled_key_is_explained_and_not_shown(key):
    with pytest.raises(ModelError, match="Copy it again into DEEPSEEK_API_KEY") as caught:
        connect("deepseek", api_key=key)
    assert SECRET not in str(caught.value)


@pytest.mark.parametrize(
    "switch",
    [{"chat_template_kwargs": {"enable_thinking": True}}, {"reasoning": {"on": 1}}],
)
def test_your_own_thinking_switch_is_the_only_one(serve, switch):
    server = serve("Hi.")
    ask(connect("vllm", base_url=server.url, extra_body=switch))
    assert switch.items() <= server.bodies[0].items() and "reasoning_effort" not in server.bodies[0]


ODD_KEY = 'made/up+key="1\\2'


@pytest.mark.parametrize("echo", [ODD_KEY, json.dumps(json.dumps(ODD_KEY)), quote(ODD_KEY, "")])
def test_a_key_is_hidden_however_it_is_escaped(serve, echo):
    server = serve(Raw(f"<p>Bad key {echo}</p>".encode(), 401, "text/html"))
    said = str(failure(connect(base_url=server.url, api_key=ODD_KEY)))
    assert "[key]" in said and "made" not in said


@pytest.mark.parametrize("start", ["sk-", "AIza"])
@pytest.mark.parametrize("field", ["provider", "model", "base_url"])
def test_a_key_in_the_wrong_field_is_neither_shown_nor_sent(serve, field, start):
    server = serve("Hello.")
    with pytest.raises(Exception, match=r"Unknown provider|looks like an API key|base URL") as no:
        ask(connect(**{"base_url": server.url, field: start + "made-up-" * 4}))
    assert "made-up" not in str(no.value)
    assert not server.requests


def test_a_models_name_cannot_steer_a_terminal(serve, on_token):
    name = "m\x1b]0;title\x07\x9b2J"
    model = connect(base_url=serve(says("Hello.") | {"model": name}).url, model=name)
    assert (ask(model, on_token=on_token).model + repr(model)).isprintable()


@pytest.mark.parametrize(
    "said",
    [
        "Range of max_tokens should be [1, 2000]",
        "The maximum context length is 4096. You asked for 4096 in the completion",
    ],
)
def test_the_default_length_limit_yields_to_a_small_model_and_your_own_does_not(serve, said):
    server = serve(refuses(400, said), "Hi.", refuses(400, said), "Hi.")
    assert ask(connect(base_url=server.url)).text == "Hi."
    failure(connect(base_url=server.url, max_tokens=5000))
    assert [body.get("max_tokens") for body in server.bodies] == [4096, None, 5000]
