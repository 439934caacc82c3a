"""Ways in which agent loops break in the field, each with scripted replies.

The mock server refuses a malformed history, so a run that gets to its answer sent none.
"""

import json
import re

import pytest

from react_lite import Action, Agent, Answer, Observation, Question, connect, tool
from react_lite.limits import MAX_OBSERVATION
from react_lite.memory import Buffer, Window
from tests.mock_server import call, chunk, fault_in, refuses, says, streams

APPLE, PEAR = '{"fruit": "apple"}', '{"fruit": "pear"}'
ASK_PRICE = f"Thought: I need the price.\nAction: price\nAction Input: {APPLE}"


class Shop:
    """Tools that note each call that really ran."""

    def __init__(self):
        self.ran = []

    def price(self, fruit: str):
        self.ran.append(fruit)
        return {"apple": 2.8, "pear": 3.5}[fruit]

    def stock(self, shelf: str = "all"):
        self.ran.append(f"stock of {shelf}")
        return "plenty"

    def add(self, a: int, b: int):
        self.ran.append((a, b))
        return a + b


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def play(serve, shop, on_token):
    """Run an agent against a script. Returns the run, and the requests that it made."""

    def play(*script, tools=(), dialect="native", **options):
        server = serve(*script)
        tools = [shop.price, shop.stock, shop.add, *tools]
        agent = Agent(connect(base_url=server.url), tools, dialect=dialect, examples=[], **options)
        return agent.run("How much?", on_token), server.bodies

    return play


def by(role, request):
    return [message for message in request["messages"] if message["role"] == role]


def results(request):
    return [message["content"] for message in by("tool", request)]


def calls_in(request):
    return [c for message in by("assistant", request) for c in message.get("tool_calls", ())]


@pytest.mark.parametrize("blank", ["", " ", None, "null"])
def test_blank_arguments_are_no_arguments(play, shop, blank):
    _, sent = play(says(None, call("stock", blank), call("price", blank, "b")), "Done.")
    assert shop.ran == ["stock of all"]
    assert "`fruit` is missing" in results(sent[1])[1]
    assert [c["function"]["arguments"] for c in calls_in(sent[1])] == ["{}", "{}"]


@pytest.mark.parametrize("arguments", [{"fruit": "apple"}, json.dumps(APPLE)])
def test_arguments_as_an_object_go_back_as_a_string(play, shop, arguments):
    _, sent = play(says(None, call("price", arguments)), "Done.")
    assert shop.ran == ["apple"]
    assert calls_in(sent[1])[0]["function"]["arguments"] == APPLE


def test_a_missing_call_id_is_made_up(play):
    no_id = {"function": {"name": "stock", "arguments": "{}"}}
    _, sent = play(says(None, call("price", APPLE, ""), call("price", PEAR, None), no_id), "Done.")
    ids = [c["id"] for c in calls_in(sent[1])]
    assert ids == ["call_1", "call_2", "call_3"]
    assert [message["tool_call_id"] for message in by("tool", sent[1])] == ids


def test_repeated_call_ids_are_renamed_and_no_call_is_dropped(play):
    twice = says(None, call("price", APPLE, "x"), call("price", PEAR, "x"))
    memory = Buffer()
    play(twice, "Done.", memory=memory)
    _, sent = play(twice, "Done.", memory=memory)
    assert len({c["id"] for c in calls_in(sent[1])}) == 4
    assert results(sent[1]) == ["2.8", "3.5", "2.8", "3.5"]


@pytest.mark.parametrize("name", ["shop.get_cost", "查价格", None])
def test_an_invented_tool_is_answered_with_the_real_ones(play, shop, name):
    run, sent = play(says(None, call(name, APPLE)), "Done.")
    assert shop.ran == []
    assert "price, stock, add" in results(sent[1])[0]
    assert run.answer == "Done."


def test_chinese_tool_names_travel_under_ascii_aliases(play):
    tools = [
        tool(lambda: "狼堡", name="地点搜索工具", description="找地点"),
        tool(lambda: 500, name="地点面积搜索工具", description="找面积"),
    ]

    def call_the_last(request):
        return says(None, call(request["tools"][-1]["function"]["name"]))

    run, sent = play(call_the_last, "Done.", tools=tools)
    declared = [entry["function"] for entry in sent[0]["tools"][-2:]]
    assert declared[0]["name"] != declared[1]["name"]
    assert "地点面积搜索工具" in declared[1]["description"]
    assert sent[1]["tools"] == sent[0]["tools"]
    assert run.events[1:3] == (Action("地点面积搜索工具"), Observation("500"))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [('{"shelf": "to', "length"), ('{"shelf": "top"', "tool_calls"), ("", "length")],
)
def test_a_call_that_was_cut_off_never_runs(play, shop, arguments, reason):
    reply = says(None, call("price", APPLE), call("stock", arguments, "b"), finish_reason=reason)
    _, sent = play(reply, "Done.")
    assert shop.ran == ["apple"]
    assert "cut off" in results(sent[1])[1]


@pytest.mark.parametrize("reason", ["length", "model_length", "max_tokens", "repetition"])
@pytest.mark.parametrize("dialect", ["react", "native"])
def test_an_answer_that_was_cut_off_is_not_the_answer(play, dialect, reason):
    run, _ = play(says("Final Answer: 10", finish_reason=reason), dialect=dialect, max_steps=1)
    assert run.answer is None
    assert "cut off" in run.events[1].text


def fragment(arguments, name=None, id=None, index=0):
    return {"index": index, "id": id, "function": {"name": name, "arguments": arguments}}


STREAMED_CALLS = {
    "one index, two ids": [[fragment(APPLE, "price", "a")], [fragment(PEAR, "price", "b")]],
    "one index, no ids": [[fragment(APPLE, "price")], [fragment(PEAR, "price")]],
    "no index": [[fragment(APPLE, "price", "a", None), fragment(PEAR, "price", "b", None)]],
    "two fragments in a chunk": [
        [fragment(APPLE[:5], "price", "a"), fragment(APPLE[5:])],
        [fragment(PEAR, "price", "b", 1)],
    ],
    "interleaved": [
        [fragment("", "price", "a"), fragment("", "price", "b", 1)],
        [fragment(PEAR, index=1), fragment(APPLE)],
    ],
    "name and id in every fragment": [
        [fragment(APPLE[:5], "price", "a"), fragment(APPLE[5:], "price", "a")],
        [fragment(PEAR, "price", "b", 1)],
    ],
}


@pytest.mark.parametrize("on_token", [print], ids=["streamed"])
@pytest.mark.parametrize("shape", STREAMED_CALLS)
def test_streamed_calls_are_merged_by_index_and_split_by_id(play, shop, shape):
    chunks = [chunk(tool_calls=fragments) for fragments in STREAMED_CALLS[shape]]
    play(streams(*chunks, chunk("tool_calls")), "Done.")
    assert shop.ran == ["apple", "pear"]


def test_a_streamed_call_with_no_arguments_is_not_swallowed_by_the_next(play, shop):
    both = chunk("tool_calls", tool_calls=[fragment("", "stock"), fragment(PEAR, "price")])
    play(streams(both), "Done.")
    assert shop.ran == ["stock of all", "pear"]


IN_CONTENT = f'{{"name": "price", "arguments": {APPLE}}}'


@pytest.mark.parametrize("content", [None, "", "\n\n"])
def test_calls_run_whatever_the_content_beside_them(play, content):
    run, _ = play(says(content, call("price", APPLE)), "Done.")
    assert run.events[1:3] == (Action("price", {"fruit": "apple"}), Observation("2.8"))


def test_the_message_counts_and_not_its_finish_reason(play, shop):
    announced = says("Let me look.", finish_reason="tool_calls")
    run, sent = play(says(None, call("price", APPLE), finish_reason="stop"), *[announced] * 9)
    assert shop.ran == ["apple"]
    assert (run.status, len(sent)) == ("stuck", 4)


@pytest.mark.parametrize("dialect", ["react", "native"])
@pytest.mark.parametrize(
    "empty",
    [says(None), says("", reasoning_content="Final Answer: 1"), says("<think>Hm.</think>\n")],
    ids=["null", "reasoning", "think tags"],
)
def test_an_empty_reply_is_not_an_answer(play, dialect, empty):
    run, _ = play(*[empty] * 6, dialect=dialect)
    assert (run.status, run.answer, len(run.replies)) == ("stuck", None, 3)


def test_trimming_never_parts_a_result_from_its_call(play):
    memory = Window(1)
    for fruit in (APPLE, PEAR):
        play(says(None, call("price", fruit), call("stock", id="b")), "Done.", memory=memory)
    _, sent = play("Done.", memory=memory)
    assert results(sent[0]) == ["3.5", "plenty"]
    assert len(calls_in(sent[0])) == 2


def test_every_call_gets_one_result_after_a_failure_or_the_step_limit(play):
    batch = says(None, call("price", '{"fruit": "kiwi"}'), call("price", APPLE, "b"))
    run, _ = play(batch, max_steps=1)
    assert run.status == "step_limit"
    assert [event.error for event in run.events if isinstance(event, Observation)] == [True, False]


def test_an_interrupted_batch_leaves_no_call_without_a_result(play):
    def wait():
        raise KeyboardInterrupt

    memory = Buffer()
    with pytest.raises(KeyboardInterrupt):
        play(says(None, call("stock"), call("wait", id="b")), tools=[wait], memory=memory)
    _, sent = play("Done.", memory=memory)
    assert sent[0]["messages"] == [{"role": "user", "content": "How much?"}]


def test_a_turn_of_calls_always_has_a_content_key(play):
    reply = says(None, call("stock"))
    del reply["choices"][0]["message"]["content"]
    _, sent = play(reply, "Done.")
    assert by("assistant", sent[1])[0]["content"] == ""


def test_an_empty_list_of_calls_is_not_sent_back(play):
    memory = Buffer()
    play(says("Hello.", tool_calls=[]), memory=memory)
    _, sent = play("Done.", memory=memory)
    assert by("assistant", sent[0]) == [{"role": "assistant", "content": "Hello."}]


@pytest.mark.parametrize("dialect", ["react", "native"])
def test_an_empty_message_is_not_sent_back(play, dialect):
    _, sent = play(" \n", "Final Answer: 1", dialect=dialect)
    assert by("assistant", sent[1]) == []
    assert "empty" in sent[1]["messages"][-1]["content"]


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_reasoning_goes_back_unchanged_and_is_never_run(play, shop, field):
    reasoning, memory = f" <tool_call>{IN_CONTENT}</tool_call>\n", Buffer()
    first = says(None, call("stock"), **{field: reasoning})
    play(first, says("Done.", **{field: ""}), memory=memory)
    _, sent = play("Done.", memory=memory)
    assert [message[field] for message in by("assistant", sent[0])] == [reasoning, ""]
    assert shop.ran == ["stock of all"]


def test_an_unreadable_reply_is_corrected_and_then_forgotten(play):
    memory = Buffer()
    _, sent = play("It costs 2.8.", "Final Answer: 2.8", dialect="react", memory=memory)
    assert "Action Input:" in sent[1]["messages"][-1]["content"]
    assert list(memory.recall("")) == [Question("How much?"), Answer("2.8")]


def test_a_refused_stop_is_left_out_from_then_on(play):
    no_stop = refuses(400, "Unsupported parameter: 'stop' is not supported with this model.")
    no_zero = refuses(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    invents = f"{ASK_PRICE}\nObservation: 99"
    run, sent = play(no_stop, no_zero, invents, "Final Answer: 2.8", dialect="react")
    assert ["stop" in body for body in sent] == [True, False, False, False]
    assert ["temperature" in body for body in sent] == [True, True, False, False]
    assert run.events[3] == Observation("2.8")


@pytest.mark.parametrize(
    "stopped", [says("", reasoning_content="I will get an"), says("<think>I will get an")]
)
def test_a_stop_inside_reasoning_is_retried_without_stop(play, stopped):
    run, sent = play(stopped, "Final Answer: 2.8", dialect="react")
    assert ["stop" in body for body in sent] == [True, False]
    assert run.events[1:] == (Answer("2.8"),)
    assert run.usage.completion_tokens == 10  # both requests were paid for


def test_a_huge_observation_is_cut_and_says_so(play):
    dump = tool(lambda: "字" * (MAX_OBSERVATION + 1234), name="dump")
    _, sent = play(says(None, call("dump")), "Done.", tools=[dump])
    assert results(sent[1])[0].count("字") == MAX_OBSERVATION
    assert re.search("1,?234", results(sent[1])[0])


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant"},
        {"role": "assistant", "content": ""},
        {"role": "assistant", "content": "Hi.", "tool_calls": []},
        {"role": "assistant", "content": "", "tool_calls": [call("unanswered")]},
        {"role": "tool", "content": "1", "tool_call_id": "never made"},
    ],
)
def test_the_mock_server_does_refuse_a_malformed_history(message):
    assert fault_in({"messages": [message]})
