"""An agent that is another agent's tool, in the stepper and in a run's picture."""

import pytest
from stepping import LOOK_UP, Shop, click, pane, play, screen

from react_lite import Agent, connect
from react_lite.models import ScriptedModel
from react_lite.widgets import Stepper


def boss_of(helper, name="clerk"):
    def script(request):
        last = request["messages"][-1]["content"]
        if last.startswith("Observation: "):
            return f"Final Answer: I hear that {last.removeprefix('Observation: ')}"
        return f"Action: {name}\nAction Input: What do apples cost?"

    return Agent(ScriptedModel(script), [helper.as_tool(name, "Knows prices.")], examples=[])


def test_next_steps_through_the_helper_and_look_inside_follows():
    shop = Shop()
    stepper = Stepper(boss_of(shop.agent), "How much?")
    work = []
    for _ in range(6):
        click(stepper, "Next")
        work.append(shop.work)
        if len(work) == 4:
            assert 'price {"fruit": "apple"}' in pane(stepper, "Events")
            assert "Look up a price" in pane(stepper, "Inside the step")
            assert "The tool has not run yet" in screen(stepper)
    assert work == [(0, 0), (0, 0), (1, 0), (1, 0), (1, 1), (2, 1)]
    click(stepper, "Back", "Back", "Run")
    assert "I hear that apple costs 2.8" in screen(stepper) and shop.work == (2, 1)


@pytest.mark.parametrize("depth", [1, 2])
def test_each_call_of_a_helper_waits_for_its_own_approval(depth):
    shop = Shop([LOOK_UP, LOOK_UP.replace("apple", "pear"), "Final Answer: done"])
    agent = boss_of(shop.agent) if depth == 1 else boss_of(boss_of(shop.agent), "manager")
    stepper = Stepper(agent, "How much?", ask_before=["price"])
    click(stepper, "Run", "Next", "Back", "Run")
    assert "May price run?" in screen(stepper) and shop.calls == []
    click(stepper, "Approve", "Run")
    assert "May price run?" in screen(stepper) and shop.calls == ["apple"]
    click(stepper, "Refuse", "Run")
    assert "was refused" in screen(stepper) and "Answered." in screen(stepper)
    assert shop.calls == ["apple"]


def test_approving_the_helper_does_not_approve_its_calls():
    shop = Shop()
    stepper = Stepper(boss_of(shop.agent), "How much?", ask_before=["clerk", "price"])
    click(stepper, "Run", "Approve", "Run")
    assert "May price run?" in screen(stepper) and shop.calls == []


def test_the_static_view_holds_both_outcomes_of_a_helpers_call(saved):
    text = saved(boss_of(Shop().agent), "How much?", ask_before=["price"])["text/plain"]
    refused, approved = text.split("If you refuse")[1].split("If you approve")
    assert "I hear that This call was refused" in refused and "I hear that apple" in approved


def test_after_a_miss_in_a_helper_its_model_can_be_played():
    helper = Shop().agent
    helper.model = connect()
    stepper = Stepper(boss_of(helper), "How much?")
    click(stepper, "Run")
    assert "Play the model, or go back" in screen(stepper) and "Look up a price" in screen(stepper)
    play(stepper, "Final Answer: they are free")
    click(stepper, "Run")
    assert "I hear that they are free" in screen(stepper)
