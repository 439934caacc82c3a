"""What the stepper says about requests: what is in them, where they go, and what a miss means."""

import json
import os
import re
import sys

import pytest
from mock_server import SSE, MockServer, Raw, call, chunk
from stepping import (
    LOOK_UP,
    PATIENCE,
    Gate,
    Shop,
    click,
    control,
    labels,
    pane,
    play,
    screen,
    wait_for,
)

from react_lite import Agent, Answer, Observation, Question, Run, connect
from react_lite.context import keep_last
from react_lite.models import ScriptedModel, misses
from react_lite.models.recordings import DEFAULT_MODEL
from react_lite.widgets import Edit, GoLive, Stepper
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


def test_a_miss_gives_only_advice_that_works_there(monkeypatch):
    monkeypatch.setattr(misses, "in_notebook", lambda: True)
    agent = fruit.ENGLISH.agent(connect())
    played = Stepper(agent, QUESTION)
    play(played, "no idea")
    forked = Stepper(agent, QUESTION, suggestions=[Edit("Free", 3, Observation("free"))])
    click(forked, "Free")
    for stepper, expected in [
        (Stepper(agent, "Six sevens?"), ["Get a real", "Ask a question", "Undo", "Write the"]),
        (Stepper(lambda: agent.steps("Six sevens?")), ["Get a real", "Ask a question", "Undo"]),
        (played, ["Get a real", "Press Restart", "Write the"]),
        (forked, ["Get a real", "Choose another run", "Write the"]),
    ]:
        click(stepper, "Run")
        ways = re.findall(r"^  \d\. (.*)", pane(stepper, "Events"), re.MULTILINE)
        assert all(way.startswith(start) for way, start in zip(ways, expected, strict=True))


@pytest.fixture
def form(tmp_path, monkeypatch):
    """The go-live form, on a computer with no settings and no model."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("REACT_LITE_") or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("REACT_LITE_HOME", str(tmp_path / "cache"))
    return GoLive()


def test_an_open_stepper_follows_the_form_and_says_so_at_once(form):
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


def test_a_local_reply_is_announced_streams_and_is_labelled(form, monkeypatch):
    gate = Gate()

    def stream():
        yield f"data: {json.dumps(chunk(content='Final Answer: 4'))}\n\n".encode()
        gate.pass_through()
        yield f"data: {json.dumps(chunk('stop', content='2'))}\n\n".encode()

    with MockServer(Raw(stream(), content_type=SSE)) as server:  # stands in for the local server
        monkeypatch.setattr("react_lite.models.sources.installed", lambda: [DEFAULT_MODEL])
        monkeypatch.setattr("react_lite.models.local.base_url", lambda name: server.url)
        stepper = Stepper(fruit.ENGLISH.agent(connect(replay_first=True)), "Six sevens?")
        assert "on this computer" in screen(stepper) and not server.bodies
        control(stepper, "Next").click()
        wait_for(stepper, "ArrivingFinal Answer: 4")
        assert "on this computer" in screen(stepper)
        gate.opened.set()
        wait_for(stepper, "· localAnswer42")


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


def test_a_typed_answer_shows_its_rule_its_correction_and_its_value():
    shop = Shop(["Final Answer: cheap", 'Final Answer: {"yuan": 2.8}'], answer=dict[str, float])
    stepper = Stepper(shop.agent, "How much?")
    click(stepper, "Run")
    events = pane(stepper, "Events")
    assert "CorrectionThe final answer does not fit" in events and 'Answer{"yuan": 2.8}' in events
    assert "fits this schema" in pane(stepper, INSIDE)
    click(stepper, "Play the model")
    assert "The answerThe final answer must be" in screen(stepper)


def test_look_inside_keeps_what_was_sent_when_the_agent_changes_later():
    agent = fruit.ENGLISH.agent(connect())
    stepper = Stepper(agent, QUESTION)
    click(stepper, "Run")
    agent.view = keep_last(1)
    click(stepper, "Look inside")
    assert "apple: 2.8" in pane(stepper, INSIDE)


def test_a_view_that_fails_is_shown_and_the_stepper_goes_on_working():
    agent = Shop(view=lambda run: None if run.steps else run).agent
    stepper = Stepper(agent, "How much?")
    click(stepper, "Run")
    assert "A view must return a Run" in pane(stepper, "Events")
    agent.view = None
    click(stepper, "Run")
    assert "Answered." in screen(stepper)


def test_the_token_limit_stops_a_stepped_run():
    stepper = Stepper(fruit.ENGLISH.agent(connect(), token_limit=10), QUESTION)
    click(stepper, "Run")
    assert "gave up: stopped at the token limit" in screen(stepper)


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
    assert ("PrintedlookingObservation2.8" in events, "refused" in events) == (
        allowed,
        not allowed,
    )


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
