"""What the model is shown of a long run."""

import pytest

from react_lite import Agent, Answer, Observation, Question, Run
from react_lite.context import keep_last
from react_lite.dialects import DIALECTS
from react_lite.events import Reply, ToolCall
from react_lite.models import ScriptedModel
from tests.mock_server import fault_in


def page(number: int) -> str:
    return f"text of page {number}."


def reader(dialect, **options):
    if dialect == "native":
        pairs = [[f'{{"number": {n}}}', f'{{"number": {n}0}}'] for n in range(1, 6)]
        script = [Reply("Both.", tuple(ToolCall("page", text) for text in pair)) for pair in pairs]
    else:
        script = [f"Thought: Next.\nAction: page\nAction Input: {n}" for n in range(1, 6)]
    return Agent(ScriptedModel([*script, "Final Answer: ok"]), [page], dialect=dialect, **options)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_keep_last_sends_the_question_and_whole_steps(dialect):
    agent = reader(dialect, view=keep_last(2))
    run = agent.run("Read on.")
    last = agent.model.requests[-1]
    assert [n for n in range(1, 6) if f"text of page {n}." in str(last)] == [4, 5]
    assert "Read on." in str(last) and "3 earlier step" in str(last)
    assert "earlier step" not in str(agent.model.requests[2])
    assert not any(map(fault_in, agent.model.requests))
    assert last["messages"] == [m.to_json() for m in agent.messages(Run(run.events[:-1]))]
    assert run == reader(dialect).run("Read on.")


@pytest.mark.parametrize(
    ("view", "why"),
    [
        (lambda run: Run(run.events[:1] + run.events[3:]), "parts a call from its result"),
        (lambda run: Run(run.events[:3]), "parts a call from its result"),
        (lambda run: Run(run.events[1:]), "holds a Question"),
        (lambda run: run.events, "must return a Run"),
    ],
)
def test_a_view_that_breaks_the_history_is_named(view, why):
    with pytest.raises(ValueError, match=why):
        reader("react", view=view).run("Read on.")


def test_a_change_to_the_examples_or_the_tools_reaches_the_next_request():
    examples = [[Question("One?"), Answer("1")]]
    agent = reader("react", examples=examples)
    for event in agent.steps("Read on."):
        if isinstance(event, Observation) and len(examples) == 1:
            examples.append([Question("Two?"), Answer("2")])
            agent.tools["helper"] = agent.as_tool("helper", "Helps.")
    assert "Two?" in str(agent.model.requests[1])
    assert "Helps." in str(agent.model.requests[1])
