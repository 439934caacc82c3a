"""What the bare openai client lets through, or turns into a puzzling exception."""

import json
from dataclasses import replace

import pytest

from react_lite import connect
from react_lite.events import Usage
from react_lite.models import live
from tests.mock_server import SSE, Raw, chunk, event, refuses, says, streams
from tests.models.asking import ask, failure, request

HI = json.dumps(says("Hi.")).encode()


@pytest.fixture
def model(serve):
    return lambda *script: connect(base_url=serve(*script).url)


@pytest.mark.parametrize(
    "body",
    [b"\n\n", b"<html>Sign in", HI[:40], b"[" * 100_000, b'{"choices": [{"message": null}]}'],
    ids=["blank", "html", "half", "deep", "no message"],
)
def test_a_200_that_holds_no_reply_is_a_server_error(model, on_token, body):
    assert failure(model(Raw(body)), on_token=on_token).kind == "server"


@pytest.mark.parametrize("ending", [b"", b"data: [DONE]\n\n"])
def test_a_stream_that_ends_before_its_last_chunk_is_an_error(model, ending):
    cut = Raw([event(chunk(content="Final Answer: 10")), ending], content_type=SSE)
    assert failure(model(cut), on_token=len).kind == "server"


def test_a_body_shorter_than_promised_is_an_error(model):
    assert failure(model(Raw(HI, headers={"content-length": "999"}))).kind == "server"


SORRY = "余额不足"
ACCOUNTS = [
    {"error": {"message": SORRY}},
    {"error": SORRY},
    {"code": "Arrearage", "message": SORRY},
    {"detail": SORRY},
    {"choices": None, "base_resp": {"status_msg": SORRY}},
]


@pytest.mark.parametrize("account", ACCOUNTS, ids=range(5))
@pytest.mark.parametrize("place", [200, 400, "first event", "later event"])
def test_the_servers_words_are_shown_wherever_it_puts_them(model, place, account):
    body = json.dumps(account).encode()
    before = [event(chunk(content="Hi"))] if place == "later event" else []
    stream = Raw([*before, b"event:error\ndata:", body, b"\n\n"], 200, SSE)
    error = failure(model(stream if isinstance(place, str) else Raw(body, place)), on_token=len)
    assert SORRY in str(error) and error.kind == "balance"


@pytest.mark.parametrize("data", [b"it broke", b'{"message": "it broke"}'])
def test_an_error_event_counts_though_the_stream_then_ends_well(model, data):
    body = [event(chunk(content="1")), b"event: error\ndata: %s\n\n" % data, event(chunk("stop"))]
    assert "it broke" in str(failure(model(Raw(body, content_type=SSE)), on_token=len))


@pytest.mark.parametrize(
    "choices", ["x", [], [None], [{"delta": 3}], [{"delta": {"tool_calls": 1}}]]
)
def test_a_stream_of_nonsense_is_a_server_error(model, choices):
    assert failure(model(streams({"choices": choices})), on_token=len).kind == "server"


@pytest.mark.parametrize(
    "reason", ["insufficient_system_resource", "abort", "network_error", "sensitive"]
)
def test_a_reply_that_the_server_broke_off_is_an_error(model, on_token, reason):
    error = failure(model(says("Final Answer: 1", finish_reason=reason)), on_token=on_token)
    assert reason in str(error)


def test_a_filtered_reply_is_an_error(model, on_token):
    filtered = says("Final Answer: 1", finish_reason="content_filter")
    assert failure(model(filtered), on_token=on_token).kind == "filtered"


def test_unknown_fields_and_finish_reasons_pass(model, on_token):
    reply = ask(model(says("Hi.", finish_reason="eos", audio=None, new=1)), on_token=on_token)
    assert (reply.text, reply.finish_reason, reply.reasoning) == ("Hi.", "eos", {})


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": None, "details": None}])
def test_missing_usage_counts_as_none(model, on_token, usage):
    assert ask(model(says("Hi.") | {"usage": usage}), on_token=on_token).usage == Usage(0, 0)


def test_content_in_parts_is_joined(model):
    parts = [{"type": "thinking"}, {"type": "text", "text": "H"}, {"type": "text", "text": "i."}]
    seen = []
    assert ask(model(says(parts))).text == "Hi."
    assert ask(model(streams(chunk("stop", content=parts))), on_token=seen.append).text == "Hi."
    assert seen == ["Hi."]


def test_a_refusal_field_is_the_text(model, on_token):
    assert ask(model(says(None, refusal="I cannot.")), on_token=on_token).text == "I cannot."


def test_half_a_character_cannot_poison_the_next_request(model):
    both = model(says("Hi \ud83d"), "Fine.")
    assert ask(both, ask(both).text).text == "Fine."


def test_a_response_past_the_limit_is_refused(model, monkeypatch):
    monkeypatch.setattr(live, "MAX_RESPONSE", 100_000)
    endless = Raw(iter(lambda: b" " * 10_000, None))
    assert "over the limit of 100,000 bytes" in str(failure(model(endless)))


def test_a_message_object_goes_back_with_its_reasoning_and_no_null_fields(serve):
    server = serve(says("Hi.", reasoning_content="Hm."), "Bye.")
    create = connect(base_url=server.url).client.chat.completions.create
    message = create(model="x", **request()).choices[0].message
    create(model="x", messages=[message])
    assert server.bodies[1]["messages"] == [
        {"role": "assistant", "content": "Hi.", "reasoning_content": "Hm."}
    ]


def test_a_server_that_refuses_stream_options_still_streams(serve):
    server = serve(refuses(400, "Unrecognized request argument: stream_options"), "Hi.", "Hi.")
    model = connect(base_url=server.url)
    assert replace(ask(model, on_token=len), usage=Usage()) == replace(ask(model), usage=Usage())
    assert server.bodies[1]["stream"] and "stream_options" not in server.bodies[1]
