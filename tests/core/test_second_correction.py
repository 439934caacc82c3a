"""At temperature 0 the same correction gets the same reply. Every reply here is scripted."""

import pytest

from react_lite import Agent, Correction, parse
from react_lite.dialects import DIALECTS
from react_lite.models import ScriptedModel


def get_price(item: str) -> float:
    """The price of one item."""
    return 4


def corrections(reply, **options):
    run = Agent(ScriptedModel([reply] * 3), [get_price], **options).run("Are you open?")
    assert run.status == "stuck"  # the words are offered, and never taken as the answer
    return [event.text for event in run.events if isinstance(event, Correction)]


@pytest.mark.parametrize("dialect", [name for name in DIALECTS if name != "native"])
@pytest.mark.parametrize("form", ["{}", "Thought: {}\nAction: None"])
def test_the_models_own_words_come_back_as_an_answer_that_can_be_read(dialect, form):
    first, second, _ = corrections(form.format("I do not know the hours"), dialect=dialect)
    assert "Or, if no tool" not in first and "get_price(item: string)" in second
    offered = second.partition("reply:\n")[2]
    assert parse(offered, [get_price]).text == "I do not know the hours"


@pytest.mark.parametrize(
    "words", ["No match found.", "I cannot find the hours", "没有合适的工具。"]
)
def test_a_model_that_declines_under_action_is_not_pushed_towards_a_tool(words):
    first = corrections(f"Action: {words}")[0]
    assert first.endswith(f"\nFinal Answer: {words}") and "get_price" not in first
    assert "get_price" in corrections("Action: get cost")[0]


def test_a_model_that_calls_the_answer_as_a_tool_is_shown_how_to_give_it():
    first = corrections("Thought: No tool has the hours.\nAction: Final Answer\nAction Input: {}")[
        0
    ]
    assert first.endswith("\nFinal Answer: I cannot find that out.") and "get_price" not in first


def test_the_thought_before_a_wrong_call_is_not_offered_as_an_answer():
    second = corrections('Thought: I need pens\nAction: get_price\nAction Input: {"day": 1}')[1]
    assert "`day`" in second and "I need pens" not in second


def test_a_call_with_an_argument_too_many_is_shown_without_it():
    second = corrections('Action: get_price\nAction Input: {"item": "笔", "day": 1}')[1]
    assert second.endswith('\nAction: get_price\nAction Input: {"item": "笔"}')


def test_a_native_correction_changes_too():
    first, second, _ = corrections("", dialect="native")
    assert second.startswith(first) and second != first
