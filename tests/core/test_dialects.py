"""What each dialect sends."""

from itertools import pairwise

import pytest

from react_lite import Action, Agent, Answer, Observation, Question, Thought, tool
from react_lite.dialects import DIALECTS
from react_lite.memory import Buffer
from react_lite.models import ScriptedModel

AREA = tool(lambda place: f"{place}: 500", name="面积", description="Look up an area.")
CALL = "Thought: Look.\nAction: 面积\nAction Input: 狼堡"
EXAMPLE = [
    Question("How big is 鹿谷?"),
    Thought("Look."),
    Action("面积", {"place": "鹿谷"}),
    Observation("鹿谷: 260"),
    Answer("260"),
]


def requests(*questions, script=(CALL, "Final Answer: 500"), **options):
    agent = Agent(ScriptedModel(script * len(questions)), [AREA], **options)
    for question in questions:
        agent.run(question)
    return agent.model.requests


def contents(request):
    return [message["content"] for message in request["messages"]]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("examples", [None, [], [EXAMPLE]])
def test_a_prompt_only_grows_at_its_end(dialect, examples):
    script = ("", CALL, "Action: nothing[x]", "Final Answer: 500")
    sent = requests("a?", script=script, dialect=dialect, examples=examples)
    assert len(sent) == 4
    for before, after in pairwise(request["messages"] for request in sent):
        assert after[: len(before)] == before
        assert len(after) > len(before)


def test_a_template_is_filled_once_so_braces_in_the_question_stay():
    template = '{instructions} [{tool_names}] {{"a": 1}}\n{input}\nThought:{agent_scratchpad}'
    first, second = requests("{tools} {{x}}?", template=template, instructions="Be brief.")
    opening = 'Be brief. [面积] {"a": 1}\n{tools} {{x}}?\n'
    assert contents(first) == [opening + "Thought:"]
    step = 'Thought: Look.\nAction: 面积\nAction Input: {"place": "狼堡"}\nObservation: 狼堡: 500\n'
    assert contents(second) == [opening + step + "Thought:"]


def test_what_has_no_place_in_a_template_is_sent_as_messages():
    last = requests("a?", "b?", template="Q: {input}", memory=Buffer())[-1]
    assert contents(last)[0] == "Question: a?"
    assert contents(last)[-3::2] == ["Q: b?", "Observation: 狼堡: 500"]


def test_chat_history_goes_where_the_template_puts_it():
    template = "<{chat_history}>{input}{agent_scratchpad}"
    (only,) = contents(requests("a?", "b?", template=template, memory=Buffer())[2])
    assert only.startswith("<Question: a?\n")
    assert only.endswith("Final Answer: 500\n>b?")


def test_each_part_of_a_prompt_knows_its_author():
    agent = Agent(ScriptedModel([CALL, "Final Answer: 500"]), [AREA], examples=[EXAMPLE])
    parts = [p for m in agent.dialect.messages(agent.prompt, agent.run("a?")) for p in m.parts]
    assert [part.text for part in parts if part.author == "user"] == ["a?"]
    assert [part.text for part in parts if part.author == "tool"] == ["狼堡: 500"]
    assert all(part.author == "template" for part in parts if "鹿谷" in part.text)


@pytest.mark.parametrize("dialect", ["react", "structured", "json_action", "paper"])
def test_no_stop_word_is_sent_once_the_user_or_a_tool_has_used_one(dialect):
    def stops(*questions, place="狼堡", **options):
        script = (f"Action: 面积[{place}]", "Final Answer: 500")
        return [
            "stop" in it for it in requests(*questions, script=script, dialect=dialect, **options)
        ]

    assert stops("How big?") == [True, True]
    assert stops("Give a method and an observation.") == [False, False]
    assert stops("How big?", instructions="End with a Thought for the day.") == [False, False]
    assert stops("How big?", place="Observation Hill") == [True, False]
    assert not any(stops("Add observations from now on.", "How big?", memory=Buffer()))
