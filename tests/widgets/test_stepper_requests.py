"""What the stepper says about requests: what is in them, where they go, and what a miss means."""

import sys

import pytest
from mock_server import MockServer, call
from stepping import LOOK_UP, PATIENCE, Gate, Shop, click, control, labels, pane, play, screen

from react_lite import Agent, Answer, Question, Run, connect
from react_lite.context import keep_last
from react_lite.models import ScriptedModel
from react_lite.widgets import GoLive, Stepper
from react_lite.worlds import fruit

QUESTION = fruit.ENGLISH.tasks[0].question
INSIDE = "Inside the step"


def test_after_a_miss_look_inside_shows_the_request_that_is_to_be_answered():
    stepper = Stepper(fruit.ENGLISH.agent(connect()), QUESTION)
    play(stepper, "Action: calculator\nAction Input: 6 * 7")
    click(stepper, "Run", "Look inside")
    new = pane(stepper, INSIDE).split("New in this step")[1]
    for words in ("Observation: 42", "temperature: 0", "No reply yet"):
        assert words in new


def test_an_open_stepper_follows_the_form_and_says_so_at_once(no_settings):
    form = GoLive()
    stepper = Stepper(fruit.ENGLISH.agent(connect(replay_first=True)), "Six sevens?")
    click(stepper, "Next")
    assert "You can:" in screen(stepper)
    with MockServer("Action: calculator\nAction Input: 6 * 7") as server:
        form.choice.value = "A provider"
        control(form, "Provider").label = "another server"
        control(form, "Model").value, control(form, "Base URL").value = "m", server.url
        control(form, "Save").click()
        assert "goes live" in screen(stepper) and "You can:" not in screen(stepper)
        click(stepper, "Next", "Next")
        assert "· live" in screen(stepper) and "goes live" in screen(stepper)
        form.choice.value = "Recordings only"
        control(form, "Save").click()
        assert "goes live" not in screen(stepper)
        click(stepper, "Next")
        assert "You can:" in screen(stepper) and len(server.bodies) == 1


def test_a_learners_loop_shows_its_requests_and_what_it_prints(monkeypatch, capsys):
    monkeypatch.delenv("REACT_LITE_OFFLINE")
    gate = Gate()

    def slowly(body):
        gate.pass_through()
        return "Second reply"

    def loop(client):
        for question in ("First?", "Second?"):
            messages = [{"role": "user", "content": question}]
            reply = client.chat.completions.create(model="m", messages=messages, max_tokens=7)
            print("<b>got</b>", reply.choices[0].message.content)
            yield Answer("done")
        print("the end", file=sys.stderr)

    with MockServer("First reply", slowly) as server:
        stepper = Stepper(loop(connect(base_url=server.url, model="m").client))
        click(stepper, "Next")
        control(stepper, "Run").click()
        gate.wait_until_reached()
        stepper._draw()
        assert "goes live" in screen(stepper) and "Second?" in pane(stepper, INSIDE)
        print("another cell")
        gate.opened.set()
        stepper._session.wait(PATIENCE)
    stepper._draw()
    for words in ("<b>got</b> Second reply", "the end", "· live", "30 tokens in all"):
        assert words in screen(stepper)
    click(stepper, "Back")
    assert "Second" not in screen(stepper) and "the end" not in screen(stepper)
    assert all(words in pane(stepper, INSIDE) for words in ("First?", "First reply", "tokens: 7"))
    assert capsys.readouterr() == ("another cell\n", "")


def test_a_flood_of_printing_shows_only_its_end():
    def loop():
        for number in range(20_000):
            print("line", number)
        yield Question("Well?")

    stepper = Stepper(loop)
    click(stepper, "Next")
    assert "line 19999" in screen(stepper) and len(pane(stepper, "Events")) < 6000


def test_under_a_view_only_the_last_step_is_new():
    replies = [f"Action: price\nAction Input: {name}" for name in ("fig", "kiwi", "plum")]
    stepper = Stepper(Shop([*replies, "Final Answer: done"], view=keep_last(2)).agent, "How much?")
    click(stepper, "Run")
    old, new = pane(stepper, INSIDE).split("New in this step")
    assert "kiwi costs" in old and "plum costs" in new


def test_look_inside_keeps_what_was_sent_when_the_agent_changes_later():
    agent = fruit.ENGLISH.agent(connect())
    stepper = Stepper(agent, QUESTION)
    click(stepper, "Run")
    agent.view = keep_last(1)
    click(stepper, "Look inside")
    assert "apple: 2.8" in pane(stepper, INSIDE)


@pytest.mark.parametrize("allowed", [True, False])
def test_async_tools_and_an_async_approve_work(allowed):
    async def price(fruit: str) -> str:
        """Look up a price."""
        print("looking")
        return "2.8"

    async def approve(action):
        return allowed

    agent = Agent(ScriptedModel([LOOK_UP, "Final Answer: ok"]), [price], approve=approve)
    stepper = Stepper(agent, "How much?", ask_before=["price"])
    click(stepper, "Run", "Approve")
    events = pane(stepper, "Events")
    assert ("PrintedlookingObservation2.8" in events) == allowed
    assert ("refused" in events) != allowed


def test_another_frameworks_transcript_can_be_stepped_and_forked():
    run = Run.from_messages(
        [
            {"role": "user", "content": "How much?"},
            {"role": "assistant", "tool_calls": [call("price", '{"fruit": "fig"}')]},
            {"role": "tool", "tool_call_id": "call_a", "content": "fig costs 9"},
            {"role": "assistant", "content": "It is 9.\nObservation: that is a lot."},
        ]
    )
    stepper = Stepper(run)
    click(stepper, "Next")
    assert 'price {"fruit": "fig"}' in pane(stepper, INSIDE) and "costs 9" not in screen(stepper)
    click(stepper, "Run")
    assert "Answered." in screen(stepper) and "invented" not in screen(stepper)
    assert "Fork" not in labels(stepper)

    stepper = Stepper(Shop(["It is free."], dialect="native").agent, run)
    click(stepper, "Run")
    assert "This agent would send" in pane(stepper, INSIDE)
    click(stepper, "Fork")
    control(stepper, "Change it to").value = "free"
    click(stepper, "Fork from here", "Run")
    assert "AnswerIt is free." in screen(stepper)
