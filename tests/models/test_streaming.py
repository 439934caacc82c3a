"""A run is the same whether it is streamed or whole, live or replayed."""

import threading
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_lite import Agent, ModelError, connect
from react_lite.models import ScriptedModel, wire
from tests.mock_server import SSE, MockServer, Raw, as_chunks, call, chunk, event, says, streams
from tests.models.asking import ask, request

SCRIPTS = {
    "react": [
        says('Thought: 先查价格。\nAction: price\nAction Input: "苹果"', reasoning="Hm."),
        says("No label here.  "),
        says("Final Answer: 2.8 元 🍎"),
    ],
    "native": [
        says(None, call("price", '{"fruit": "苹果"}'), call("price", {"fruit": "梨"}, "")),
        says("One more.", call("price", '{"fru'), reasoning_content="Hm."),
        says(None, refusal="I would rather not say."),
    ],
}


def price(fruit: str):
    return 2.8


def in_full(run):
    """Events are equal whatever their replies hold, so the replies are compared too."""
    return run.events, [replace(reply, source="live") for reply in run.replies]


@pytest.mark.parametrize("dialect", SCRIPTS)
def test_streamed_or_not_and_live_or_replayed_the_run_is_the_same(serve, dialect, on_token):
    def run(model, on_token):
        return Agent(model, [price], dialect=dialect).run("苹果多少钱？", on_token)

    script = SCRIPTS[dialect]
    plain = run(connect(base_url=serve(*script).url), None)
    recorded = run(connect(base_url=serve(*script).url, record="mine.jsonl"), on_token)
    live_text, replayed_text = [], []
    streamed = run(connect(base_url=serve(*script).url), live_text.append)
    replayed = run(connect(replay="mine.jsonl"), None)
    replayed_stream = run(connect(replay="mine.jsonl"), replayed_text.append)

    assert (plain.status, plain.usage.total_tokens) == ("answered", 45)
    for other in (recorded, streamed, replayed, replayed_stream):
        assert in_full(other) == in_full(plain)
    for text in (live_text, replayed_text):
        assert "".join(text) == "".join(reply.text for reply in plain.replies)
        assert len(text) > len(plain.replies)
    assert {reply.source for reply in streamed.replies + recorded.replies} == {"live"}
    assert {reply.source for reply in replayed.replies + replayed_stream.replies} == {"recorded"}


def test_a_token_is_passed_on_before_the_next_is_made_even_while_recording(serve):
    arrived, threads = threading.Event(), set()

    def slowly():
        yield event(chunk(content="first"))
        yield event(chunk("stop", content=" second" if arrived.wait(60) else " too late"))

    def on_token(text):
        threads.add(threading.current_thread())
        arrived.set()

    model = connect(base_url=serve(Raw(slowly(), content_type=SSE)).url, record="mine.jsonl")
    assert ask(model, on_token=on_token).text == "first second"
    assert threads == {threading.current_thread()}


def test_the_bare_client_streams_a_recording(serve):
    connect(base_url=serve("Hello there.").url, record="mine.jsonl").client.chat.completions.create(
        model="x", **request()
    )
    create = connect(replay="mine.jsonl").client.chat.completions.create
    chunks = list(create(model="x", **request(), stream=True))
    assert "".join(c.choices[0].delta.content or "" for c in chunks) == "Hello there."
    assert chunks[-1].choices[0].finish_reason == "stop"


calls = st.builds(call, st.text(max_size=3), st.text(max_size=9), st.sampled_from(["", "a", "b"]))


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.text(), st.lists(calls, max_size=3), st.none() | st.text(max_size=9))
def test_chunks_add_up_to_the_whole_reply(text, calls, reasoning):
    whole = says(text, *calls, reasoning_content=reasoning)
    for chunks in (wire.split(whole), as_chunks(whole)):
        with MockServer(streams(*chunks)) as server:
            assert ask(connect(base_url=server.url), on_token=len) == wire.tidy(whole)


def test_a_scripted_model_streams_says_that_it_is_scripted_and_runs_out():
    model, seen = ScriptedModel(["Hello there."]), []
    assert ask(model, on_token=seen.append).source == "scripted"
    assert seen == ["Hello", " there."]
    with pytest.raises(ModelError, match="no reply for request 2"):
        ask(model)
