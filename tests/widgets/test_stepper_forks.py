"""Suggestions, drafts and Compare, for a learner who does things in any order."""

import pytest
from stepping import Shop, choose, click, control, labels, pane, play, runs, screen

from react_lite import Observation, connect
from react_lite.widgets import Edit, Stepper
from react_lite.worlds import fruit

QUESTION = fruit.ENGLISH.tasks[0].question
DEAR = "Make apples cost 5 yuan"
APPLE = Observation("apple: 2.8 yuan each")


def stall(index=3):
    edit = Edit(DEAR, index, Observation("apple: 5.0 yuan each"))
    return Stepper(fruit.ENGLISH.agent(connect()), QUESTION, suggestions=[edit])


@pytest.mark.parametrize("index", [3, APPLE])
@pytest.mark.parametrize(
    "reply",
    [
        "Final Answer: free",
        "no idea",
        "Thought: Bananas first.\nAction: query_fruit_unit_price\nAction Input: banana",
    ],
)
def test_a_suggestion_edits_the_models_own_run_whatever_was_played(reply, index):
    stepper = stall(index)
    play(stepper, reply)
    click(stepper, "Run", DEAR, "Run")
    events = pane(stepper, "Events")
    assert '{"fruit_name": "apple"}Observationapple: 5.0' in events and "cost 14.8" in events
    choose(stepper, "Showing", "Fork 1")
    assert "you played the model" in pane(stepper, "Events")


@pytest.mark.parametrize("index", [2, 9, -1, APPLE])
def test_a_suggestion_that_does_not_fit_makes_no_fork(index):
    stepper = Stepper(Shop().agent, "How much?", suggestions=[Edit("Odd", index, APPLE)])
    click(stepper, "Odd")
    assert "does not fit" in screen(stepper) and runs(stepper) == ["First run"]


def test_on_a_fresh_stepper_a_recorded_first_run_is_finished_for_compare():
    stepper = stall()
    click(stepper, DEAR, "Run", "Compare")
    assert "cost 10.4" in screen(stepper) and "cost 14.8" in screen(stepper)
    assert "Finish both" not in labels(stepper)


def test_any_other_run_is_finished_only_on_request():
    shop = Shop()
    stepper = Stepper(shop.agent, "How much?", suggestions=[Edit("Gone", 3, Observation("gone"))])
    click(stepper, "Gone", "Gone", "Compare")
    assert (shop.work, runs(stepper)) == ((1, 1), ["First run", "Gone"])
    click(stepper, "Finish both")
    assert "Answerapple costs 2.8" in screen(stepper) and "Answergone" in screen(stepper)
    assert control(stepper, "Showing").label == "Gone"


def test_a_draft_fork_outlives_back_and_next():
    stepper = stall()
    click(stepper, "Next", "Next", "Next", "Fork")
    control(stepper, "Change it to").value = "apple: free"
    for name in ("Back", "Back", "Run", "Look inside"):
        click(stepper, name, "Fork")
        assert control(stepper, "Change it to").value == "apple: free"
    click(stepper, "Fork from here")
    assert '"apple"}Observationapple: free' in pane(stepper, "Events")
