"""Run.from_messages."""

import pytest

from react_lite import Action, Agent, Answer, Correction, Observation, Question, Run, Thought
from react_lite.models import ScriptedModel
from tests.mock_server import MockServer, call, says

USER = {"role": "user", "content": "Tides?"}
CADIZ, BREST = call("tide", '{"port": "Cadiz"}', "a"), call("tide", '{"port": "Brest"}', "b")


def tide(port: str) -> str:
    """Look up the next high tide."""
    return f"{port}: 06:40"


def calls(*entries, text=None):
    return {"role": "assistant", "content": text, "tool_calls": list(entries)}


def result(id, text):
    return {"role": "tool", "tool_call_id": id, "content": text}


BOTH_TIDES = (
    Question("Tides?"),
    Thought("Both."),
    Action("tide", {"port": "Cadiz"}),
    Observation("Cadiz: 06:40"),
    Action("tide", {"port": "Brest"}, parallel=True),
    Observation("Brest: 06:40"),
)


def test_what_real_langchain_sends():
    agents = pytest.importorskip("langchain.agents")
    models = pytest.importorskip("langchain_openai")
    from langchain_core.messages import convert_to_openai_messages

    with MockServer(says("Both.", CADIZ, BREST), "At 06:40.") as server:
        model = models.ChatOpenAI(base_url=server.url, api_key="none", model="scripted")
        agent = agents.create_agent(model, [tide], system_prompt="Be brief.")
        state = agent.invoke({"messages": [("user", "Tides?")]})
    assert Run.from_messages(server.bodies[-1]["messages"]).events == BOTH_TIDES
    whole = Run.from_messages(convert_to_openai_messages(state["messages"]))
    assert whole.events == (*BOTH_TIDES, Answer("At 06:40."))


def test_results_find_their_calls_in_any_order():
    results = [result("b", "Brest: 06:40"), result("a", [{"type": "text", "text": "Cadiz: 06:40"}])]
    run = Run.from_messages([USER, calls(CADIZ, BREST, text="Both."), *results])
    assert run.events == BOTH_TIDES
    assert Run.from_json(run.to_json()) == run


def test_earlier_turns_are_recalled_and_a_picture_is_named():
    parts = [{"type": "text", "text": "This?"}, {"type": "image_url", "image_url": {"url": "x"}}]
    messages = [USER, {"role": "assistant", "content": "No."}, {"role": "user", "content": parts}]
    run = Run.from_messages(messages)
    assert run == Run((Question("This?\n[image_url]"),), (Question("Tides?"), Answer("No.")))


def test_broken_arguments_are_a_correction():
    run = Run.from_messages([USER, calls(call("tide", '{"port', "a")), result("a", "Bad JSON.")])
    assert isinstance(run.events[1], Correction)
    assert run.events[1].text == "Bad JSON."


def test_thinking_is_no_part_of_an_answer():
    parts = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "[1, 2]"}]
    assert Run.from_messages([USER, {"role": "assistant", "content": parts}]).answer == "[1, 2]"


@pytest.mark.parametrize(
    ("dialect", "reply"), [("native", "At 06:40."), ("react", "Final Answer: At 06:40.")]
)
def test_an_agent_carries_on_from_calls_that_have_no_result_yet(dialect, reply):
    run = Run.from_messages([USER, calls(CADIZ, BREST, text="Both.")])
    run = Agent(ScriptedModel([reply]), [tide], dialect=dialect).run(run)
    assert run.events == (*BOTH_TIDES, Answer("At 06:40."))


@pytest.mark.parametrize("text", ["<think>Two.</think>", "<think>Two", "Observation: none yet"])
def test_every_waiting_call_runs_whatever_the_words_beside_it(text):
    run = Run.from_messages([USER, calls(CADIZ, BREST, text=text)])
    run = Agent(ScriptedModel(["At 06:40."]), [tide], dialect="native").run(run)
    assert run.events[-5:-1] == BOTH_TIDES[2:]


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_thinking_goes_back_to_the_model_with_its_call(field):
    run = Run.from_messages([USER, calls(CADIZ) | {field: "Hm."}, result("a", "06:40")])
    request = Agent(ScriptedModel([]), [tide], dialect="native").request(run)
    assert request["messages"][-2][field] == "Hm."


@pytest.mark.parametrize(
    ("messages", "why"),
    [
        ([USER, "hello"], "Message 2 .* needs a role"),
        ([{"role": "user", "parts": [{"text": "Hello."}]}], "Message 1 .* no content"),
        ([USER, result("a", "?")], "Message 2 .* result of no call"),
        ([USER, calls(CADIZ), result("z", "?")], "Message 3 .* result of no call"),
        ([USER, calls(CADIZ), result("a", "1"), result("a", "2")], "Message 4 .* of no call"),
        ([USER, calls(CADIZ, BREST), result("a", "?"), USER], "Message 2 .* 'b' has no result"),
        ([USER, calls({"id": "a"})], "Message 2 .* not in OpenAI's format"),
        ([{"role": "user", "content": 7}], "Message 1 .* not in OpenAI's format"),
        ([USER, {"role": "assistant", "content": [{"type": "tool_use"}]}], "Message 2"),
        ([USER, {"role": "assistant", "content": [{"type": "any-new-call"}]}], "Message 2"),
        ([USER, {"role": "assistant", "function_call": {"name": "a"}}], "Message 2"),
        ([{"role": "system", "content": "Be brief."}], "no question"),
        ({"messages": [USER]}, "list of messages"),
        (None, "list of messages"),
        (
            [
                USER,
                {"role": "assistant", "content": "Action: tide\nAction Input: Brest"},
                {"role": "user", "content": "Observation: 06:40"},
            ],
            "Message 3 .* result as text",
        ),
    ],
)
def test_what_cannot_be_read_is_refused_by_number(messages, why):
    with pytest.raises(ValueError, match=why):
        Run.from_messages(messages)
