"""Each failure has a kind and a cure, takes no longer than it may, and loses nothing."""

import _thread
import math
import signal
import threading
from types import SimpleNamespace

import httpx2
import pytest

from react_lite import Agent, ModelError, Observation, connect
from react_lite.memory import Buffer
from react_lite.models import live
from tests.mock_server import SSE, Raw, chunk, event, refuses
from tests.models.asking import ask, failure, request

PATIENCE = 60  # seconds; only a test that is failing ever waits this long
REFUSALS = [
    ("deepseek", 401, "Authentication Fails", "invalid_request_error", "key"),
    ("deepseek", 402, "Insufficient Balance", "", "balance"),
    ("deepseek", 400, "Model Not Exist", "", "unknown_model"),
    ("deepseek", 400, "The supported API model names are deepseek-flash", "", "unknown_model"),
    ("deepseek", 422, "Failed to read `content`: what is my credit card balance?", "", "request"),
    ("deepseek", 429, "Too many requests", "", "rate_limit"),
    ("deepseek", 503, "Server overloaded", "", "server"),
    ("dashscope", 400, "Access denied", "Arrearage", "balance"),
    ("dashscope", 403, "The free tier is used up", "AllocationQuota.FreeTierOnly", "balance"),
    ("dashscope", 429, "The bill is unpaid", "PrepaidBillOverdue", "balance"),
    ("dashscope", 429, "Quota exceeded", "insufficient_quota", "rate_limit"),
    ("dashscope", 400, "Inappropriate content", "data_inspection_failed", "filtered"),
    ("dashscope", 400, "Range of input length should be [1, 30720]", "", "context"),
    ("dashscope", 404, "No access", "model_not_found", "unknown_model"),
    ("openai", 429, "Quota exceeded", "insufficient_quota", "balance"),
    ("openai", 429, "Add funds", "credit_balance_exhausted", "balance"),
    ("openai", 429, "Add credit to raise your limit", "rate_limit_exceeded", "rate_limit"),
    ("openai", 403, "Country, region, or territory not supported", "", "request"),
    ("openai", 400, "Too long", "context_length_exceeded", "context"),
    ("ollama", 404, "model 'x' not found", "", "unknown_model"),
    ("ollama", 404, "404 page not found", "", "request"),
    ("llamacpp", 400, "Too long", "exceed_context_size_error", "context"),
    ("vllm", 400, "This model's maximum context length is 4096 tokens", "", "context"),
    ("vllm", 502, "The load balancer found no healthy upstream", "", "server"),
    ("vllm", 413, "Request Entity Too Large", "", "context"),
    ("vllm", 429, "余额不足，请充值。", None, "balance"),
    ("openai", 429, "Request too large for m on tokens per min.", "rate_limit_exceeded", "context"),
]


@pytest.mark.parametrize(("provider", "status", "said", "code", "kind"), REFUSALS)
def test_a_refusal_names_its_cause_and_cure(serve, provider, status, said, code, kind):
    server = serve(*[refuses(status, said, code=code)] * 5)
    error = failure(connect(provider, base_url=server.url, model="x", api_key="made-up-key"))
    assert error.kind == kind
    assert str(error).endswith(said) and len(str(error).splitlines()) == 2  # advice, then its words
    assert len(server.bodies) == (3 if kind in ("rate_limit", "server") else 1)


def test_a_passing_failure_is_retried_after_the_wait_that_was_asked_for(serve, isolated):
    server = serve(refuses(429, "Slow", {"retry-after": "7"}), refuses(503, "Busy"), "Hi.")
    assert ask(connect(base_url=server.url)).text == "Hi."
    assert isolated[0] == 7


def test_a_dead_server_is_named(dead_port, on_token):
    error = failure(connect(base_url=f"http://127.0.0.1:{dead_port}/v1"), on_token=on_token)
    assert error.kind == "unreachable"
    assert f"127.0.0.1:{dead_port}" in str(error)


def test_a_servers_words_are_short_and_inert(serve):
    error = failure(connect(base_url=serve(refuses(400, "\x1b[2Jno\x07 " * 9000)).url))
    assert len(str(error)) < 500
    assert str(error).replace("\n", "").isprintable()


@pytest.mark.parametrize(("timeout", "wait"), [(30, "50"), (math.inf, "3600")])
def test_a_wait_that_is_too_long_is_reported_at_once(serve, timeout, wait):
    server = serve(refuses(429, "Slow", {"retry-after": wait}), "Hi.")
    assert failure(connect(base_url=server.url, timeout=timeout)).kind == "rate_limit"


class Endless:
    """A response that goes on until the client hangs up."""

    def __init__(self, piece, content_type, begin=lambda: None):
        self.piece, self.content_type, self.begin = piece, content_type, begin
        self.hung_up = threading.Event()

    def __call__(self, request):
        return Raw(self.pieces(), content_type=self.content_type)

    def pieces(self):
        self.begin()
        try:
            for _ in range(PATIENCE * 100):
                yield self.piece
                self.hung_up.wait(0.01)
        except GeneratorExit:
            self.hung_up.set()


@pytest.mark.parametrize(
    ("piece", "content_type"),
    [(b"\n", "application/json"), (b": keep-alive\n\n", SSE), (event(chunk(content="a")), SSE)],
    ids=["blank lines", "comments", "tokens"],
)
def test_the_deadline_holds_while_bytes_keep_coming(serve, piece, content_type):
    model = connect(base_url=serve(Endless(piece, content_type)).url, timeout=0.3)
    error = failure(model, on_token=len if content_type == SSE else None)
    assert error.kind == "timeout"
    assert "0.3 seconds" in str(error) and "timeout=" in str(error)


def test_the_deadline_holds_while_the_server_is_silent(serve):
    server = serve(lambda request: server.closing.wait(PATIENCE) and "Too late.")
    assert failure(connect(base_url=server.url, timeout=0.2)).kind == "timeout"


@pytest.fixture
def ctrl_c():
    """A process that was started in the background ignores Ctrl-C, unless it is told not to."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield _thread.interrupt_main
    signal.signal(signal.SIGINT, before)


def interrupt(*ignored):
    raise KeyboardInterrupt


def test_ctrl_c_while_waiting_hangs_up(serve, ctrl_c):
    endless = Endless(b"\n", "application/json", begin=ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        ask(connect(base_url=serve(endless).url))
    assert endless.hung_up.wait(PATIENCE)


def test_ctrl_c_in_mid_stream_hangs_up_and_records_nothing(serve, tmp_path):
    endless = Endless(event(chunk(content="a")), SSE)
    model = connect(base_url=serve(endless).url, record="mine.jsonl")
    with pytest.raises(KeyboardInterrupt) as caught:
        ask(model, on_token=interrupt)
    assert endless.hung_up.wait(PATIENCE)
    assert caught.traceback  # held, as Jupyter holds it, so no garbage collector did the work
    assert not (tmp_path / "mine.jsonl").exists()


def test_closing_the_clients_stream_hangs_up(serve):
    endless = Endless(event(chunk(content="a")), SSE)
    create = connect(base_url=serve(endless).url).client.chat.completions.create
    with create(model="x", **request(), stream=True) as stream:
        next(stream)
    assert endless.hung_up.wait(PATIENCE)


@pytest.mark.parametrize("mishap", [ModelError, KeyboardInterrupt])
def test_after_a_mishap_the_events_are_at_hand_and_the_run_can_go_on(serve, ctrl_c, mishap):
    ran, memory = [], Buffer()

    def pay():
        ran.append("pay")
        return "paid"

    def second(request):
        if mishap is ModelError:
            return refuses(402, "Insufficient Balance")
        return Endless(b"\n", "application/json", begin=ctrl_c)(request)

    server = serve("Action: pay\nAction Input: {}", second, "Final Answer: Done.")
    agent = Agent(connect(base_url=server.url), [pay], memory=memory)
    with pytest.raises(mishap):
        agent.run("Pay it.")
    assert agent.last_run.events[-1] == Observation("paid")
    assert memory.turns == []

    assert agent.run(agent.last_run).answer == "Done."
    assert (ran, len(memory.turns)) == (["pay"], 1)


def test_a_browsers_timeout_is_reported_as_one(monkeypatch):
    """Its transport waits for the read timeout, and then raises ConnectTimeout."""
    now = [0.0]

    def never_answers(transport, request):
        now[0] += request.extensions["timeout"]["read"]
        raise httpx2.ConnectTimeout("Request timed out")

    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", never_answers)
    assert failure(connect(base_url="http://127.0.0.1/v1", timeout=60)).kind == "timeout"
    assert now == [60]
