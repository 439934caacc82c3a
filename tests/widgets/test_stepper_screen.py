"""What the stepper shows, live and in a saved notebook."""

import pytest
from stepping import LOOK_UP, Page, Shop, click, control, html_of, pane, screen

from react_lite import Action, Agent, ModelError, Observation, RecordingMiss, connect, tool
from react_lite.dialects import DIALECTS
from react_lite.events import Reply
from react_lite.models import ScriptedModel
from react_lite.widgets import Edit, Stepper
from react_lite.worlds import fruit

QUESTION = fruit.ENGLISH.tasks[0].question
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)> $x^2$ **bold** &amp;"


def test_showing_a_stepper_runs_nothing():
    shop = Shop()
    stepper = Stepper(shop.agent, "How much?", suggestions=[Edit("x", 3, Observation("x"))])
    assert stepper._repr_mimebundle_()["text/plain"] == "Question: How much?"
    assert shop.work == (0, 0)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_looking_inside_shows_every_message_that_was_sent(dialect):
    recorded_in = "native" if dialect == "native" else "react"  # text dialects read one another
    run = fruit.ENGLISH.agent(connect(), dialect=recorded_in).run(QUESTION)
    model = ScriptedModel(run.replies)
    stepper = Stepper(fruit.ENGLISH.agent(model, dialect=dialect), QUESTION)
    click(stepper, "Run")
    text = pane(stepper, "Inside the step")
    for message in model.requests[-1]["messages"]:
        assert all(line in text for line in message["content"].splitlines())
    old, new = text.split("New in this step")
    assert "10.4" in new and "10.4" not in old
    assert f"{run.replies[-1].usage.prompt_tokens:,} tokens sent" in new
    assert f"{run.usage.total_tokens:,} tokens in all" in screen(stepper)


@pytest.mark.parametrize("arguments", ['{"fruit": ', "[1]", ""])
def test_bad_arguments_make_no_fork_and_stay_in_the_form(arguments):
    stepper = Stepper(Shop().agent, "How much?")
    click(stepper, "Next", "Next", "Fork")
    control(stepper, "Change it to").value = arguments
    click(stepper, "Fork from here")
    assert "No fork" in screen(stepper)
    assert control(stepper, "Change it to").value == arguments
    assert len(control(stepper, "Showing").options) == 1


def test_markup_stays_text_in_every_pane(saved):
    echo = tool(lambda: MARKUP, name="<b-tool>", description=MARKUP)

    def agent():
        replies = [MARKUP, f"Thought: {MARKUP}\nAction: <b-tool>\nAction Input: {{}}"]
        return Agent(ScriptedModel([*replies, f"Final Answer: {MARKUP}"]), [echo])

    stepper = Stepper(agent(), MARKUP, suggestions=[Edit(MARKUP, 4, Observation(MARKUP))])
    pages = []
    for name in ("Run", "Fork", "Play the model", MARKUP, "Look inside", "Compare"):
        click(stepper, name)
        pages.append(Page(html_of(stepper)))
    for page in [*pages, Page(saved(agent(), MARKUP)["text/html"])]:
        assert MARKUP in page.text
        assert not page.tags & {"script", "img", "b-tool"}


def test_a_long_run_sends_no_more_to_the_browser_than_a_short_one():
    def size_after(steps):
        replies = [f"Action: price\nAction Input: {number}" for number in range(steps)]
        stepper = Stepper(Shop([*replies, "Final Answer: done"], max_steps=201).agent, "How much?")
        click(stepper, "Run")
        assert "Answered." in screen(stepper)
        return len(html_of(stepper))

    assert size_after(200) < 1.1 * size_after(30)


@pytest.mark.parametrize("source", ["agent", "function", "generator"])
def test_clicks_start_from_the_beginning_and_never_change_the_static_view(monkeypatch, source):
    monkeypatch.setenv("REACT_LITE_STATIC", "1")
    agent = Shop().agent
    arguments = {
        "agent": (agent, "How much?"),
        "function": (lambda: agent.steps("How much?"),),
        "generator": (agent.steps("How much?"),),
    }
    stepper = Stepper(*arguments[source])
    before = stepper._repr_mimebundle_()
    assert "2.8" in before["text/html"] and "2.8" not in screen(stepper)
    click(stepper, "Run")
    assert "2.8" in screen(stepper) and stepper._repr_mimebundle_() == before


def test_the_static_view_holds_both_outcomes_of_an_approval(saved):
    shop = Shop()
    text = saved(shop.agent, "How much?", ask_before=["price"])["text/plain"]
    refused, approved = text.split("If you refuse")[1].split("If you approve")
    assert "Answer: This call was refused" in refused and "Answer: apple costs 2.8" in approved
    assert shop.work == (3, 1)


def test_a_static_view_that_cannot_be_made_fails_its_cell(saved):
    with pytest.raises(RecordingMiss):
        saved(fruit.ENGLISH.agent(connect()), "What is six sevens?")
    with pytest.raises(ModelError):
        saved(lambda: Shop([LOOK_UP]).agent.steps("How much?"))
    with pytest.raises(ValueError, match="does not fit"):
        saved(Shop().agent, "How much?", suggestions=[Edit("x", 9, Action("price"))])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Stepper(Shop().agent), "needs a question"),
        (lambda: Stepper(Shop().agent, " "), "needs a question"),
        (lambda: Stepper("How much?"), "takes an agent"),
        (lambda: Stepper(lambda: [], "How much?"), "Only an agent takes a question"),
        (lambda: Stepper(Shop().agent, "?", ask_before=["prise"]), "tools are: price"),
        (lambda: Stepper([], ask_before=["price"]), "wait for approval"),
        (lambda: Stepper([], suggestions=[Edit("x", 1, Observation("x"))]), "can be forked"),
    ],
)
def test_bad_arguments_are_named_at_once(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_look_inside_shows_the_thinking_once_and_before_the_thought():
    draft = "Maybe <b>苹果</b> costs 9."
    reply = Reply(LOOK_UP, reasoning={"reasoning": draft, "reasoning_content": draft})
    stepper = Stepper(Shop([reply]).agent, "How much?")
    click(stepper, "Next", "Look inside")
    raw = pane(stepper, "Inside the step").partition("Raw reply")[2]
    assert raw.count(draft) == 1
    assert raw.index("Thinking") < raw.index(draft) < raw.index("Thought: I need the price.")
