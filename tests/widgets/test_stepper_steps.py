"""What the stepper's buttons do, and above all what they do not."""

import threading

import pytest
from stepping import (
    LOOK_UP,
    PATIENCE,
    Gate,
    Shop,
    click,
    control,
    events,
    fork,
    labels,
    play,
    runs,
    screen,
    wait_for,
)

from react_lite import Answer, ModelError, Observation, Question, Thought
from react_lite.events import Reply
from react_lite.memory import Buffer, Summary
from react_lite.widgets import Edit, Stepper


def test_each_next_makes_one_event_and_only_restart_repeats_anything():
    shop = Shop()
    stepper, work = Stepper(shop.agent, "How much?"), []
    for _ in range(5):
        work.append(shop.work)
        click(stepper, "Next")
    assert work == [(0, 0), (1, 0), (1, 0), (1, 1), (2, 1)]
    click(stepper, *["Back"] * 9)
    assert events(stepper) == "QuestionHow much?"
    click(stepper, "Next", "Run")
    assert "Answerapple costs 2.8" in events(stepper) and shop.work == (2, 1)
    click(stepper, "Restart", "Run")
    assert shop.work == (4, 2)


class SlowModel:
    def __init__(self):
        self.gate, self.requests, self.finished, self.thread = Gate(), 0, 0, None

    def reply(self, request, on_token):
        self.requests += 1
        self.thread = threading.current_thread()
        on_token("Final ")
        self.gate.pass_through()
        on_token("Answer: 42")
        self.finished += 1
        return Reply("Final Answer: 42")


@pytest.mark.parametrize("button", ["Stop", "Back", "Restart"])
def test_a_reply_streams_in_and_can_be_given_up(button):
    agent = Shop().agent
    model = agent.model = SlowModel()
    stepper = Stepper(agent, "How much?")
    control(stepper, "Next").click()
    wait_for(stepper, "ArrivingFinal ")
    for name in ("Next", "Run", button):
        control(stepper, name).click()
    model.gate.opened.set()
    model.thread.join(PATIENCE)
    assert (events(stepper), model.requests, model.finished) == ("QuestionHow much?", 1, 0)
    click(stepper, "Next")
    assert "Answer42" in events(stepper)


def test_a_tool_that_was_stopped_is_not_called_again():
    shop = Shop()
    shop.gate = Gate()
    stepper = Stepper(shop.agent, "How much?")
    control(stepper, "Run").click()
    shop.gate.wait_until_reached()
    control(stepper, "Stop").click()
    control(stepper, "Next").click()
    shop.gate.opened.set()
    wait_for(stepper, "Observationapple costs 2.8")
    assert shop.work == (1, 1)


def test_next_tries_again_after_a_model_error():
    def script(request):
        if len(shop.model.requests) == 1:
            raise ModelError("The server failed.")
        return "Final Answer: 42"

    shop = Shop(script)
    stepper = Stepper(shop.agent, "How much?")
    click(stepper, "Run")
    assert "The server failed." in events(stepper)
    click(stepper, "Next")
    assert "Answer42" in events(stepper) and "failed" not in screen(stepper)


def test_playing_uses_the_real_parser_and_tools_and_forks_only_out_of_turn():
    shop = Shop()
    stepper = Stepper(shop.agent, "How much?")
    play(stepper, "no idea")
    assert "Your reply was: no idea" in events(stepper) and "written by you" not in events(stepper)
    play(stepper, LOOK_UP)
    click(stepper, "Next", "Next")
    assert (shop.work, runs(stepper)) == ((0, 1), ["First run"])
    click(stepper, "Run")
    play(stepper, "Final Answer: free")
    assert runs(stepper) == ["First run", "Fork 1"] and "Answerapple" not in events(stepper)


def test_memory_is_read_as_it_was_when_the_stepper_was_made_and_never_written():
    agent = Shop(memory=Buffer()).agent
    agent.run("First?")
    stepper = Stepper(agent, "Second?")
    agent.run("Third?")
    click(stepper, "Run")
    assert "First?" in screen(stepper) and "Third?" not in screen(stepper)
    assert Question("Second?") not in agent.start("Fourth?").recalled


def test_a_memory_that_needs_the_model_waits_for_the_first_click():
    shop, writer = Shop(), Shop(["They asked about apples."])
    shop.agent.memory = Summary(writer.model, keep=0)
    shop.agent.run("First?")
    stepper = Stepper(shop.agent, "Second?")
    assert writer.work == (0, 0)
    click(stepper, "Next")
    assert "They asked about apples." in shop.model.requests[-1]["messages"][-1]["content"]


def test_nothing_gets_past_an_approval_and_the_agents_own_hook_still_applies():
    shop = Shop(approve=lambda action: "Not on Sundays.")
    edit = Edit("Sold out", 3, Observation("sold out"))
    stepper = Stepper(shop.agent, "How much?", ask_before=["price"], suggestions=[edit])
    assert "Approve" not in labels(stepper)
    click(stepper, "Run", "Next", "Back", "Run", "Sold out")
    assert "May price run?" in events(stepper)
    click(stepper, "Approve")
    assert "Not on Sundays." in events(stepper) and shop.calls == []


def test_a_refusal_is_worded_as_the_agents_own_hook_words_it():
    clicked, hooked = Shop(), Shop(approve=lambda action: False)
    click(Stepper(clicked.agent, "How much?", ask_before=["price"]), "Run", "Refuse", "Run")
    hooked.agent.run("How much?")
    assert clicked.model.requests == hooked.model.requests and clicked.calls == []


def test_changing_a_decision_forks_and_an_edited_action_needs_its_own():
    shop = Shop()
    stepper = Stepper(shop.agent, "How much?", ask_before=["price"])
    click(stepper, "Run", "Refuse", "Back", "Approve")
    assert len(runs(stepper)) == 2 and "apple costs 2.8" in events(stepper)
    fork(stepper, 2, '{"fruit": "pear"}')
    click(stepper, "Run")
    assert "May price run?" in events(stepper) and shop.calls == ["apple"]


def test_a_generator_is_stepped_lazily_and_its_error_is_kept():
    log = []

    def loop():
        log.append("began")
        yield Thought("hm")
        log.append("went on")
        yield ("any", "value")
        raise KeyError("oops")

    stepper = Stepper(loop)
    assert log == []
    click(stepper, "Next")
    assert log == ["began"]
    click(stepper, "Run")
    assert events(stepper) == "ThoughthmText('any', 'value')KeyError'oops'"
    click(stepper, "Restart", "Next")
    assert (log[2:], events(stepper)) == (["began"], "Thoughthm")


@pytest.mark.parametrize(
    ("loop", "buttons", "words"),
    [
        (iter([Question("q"), Answer("a")]), ["Run", "Restart", "Next"], "Questionq"),
        (lambda: "10.4", ["Next"], "must yield"),
        (iter(lambda: "again", None), ["Run"], "1,970 earlier events"),
    ],
    ids=["runs only once", "yields nothing", "never ends"],
)
def test_an_awkward_loop(loop, buttons, words):
    click(stepper := Stepper(loop), *buttons)
    assert words in events(stepper)
