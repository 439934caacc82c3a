"""The loop, on scripted replies."""

import subprocess
import sys

import pytest

from react_lite import Action, Agent, Answer, ModelError, Observation, Question, Run, Thought, tool
from react_lite.events import Reply, ToolCall, Usage
from react_lite.memory import Buffer
from react_lite.models import ScriptedModel

DONE = "Thought: I know.\nFinal Answer: 6"


def call(number):
    return f'Thought: Double it.\nAction: double\nAction Input: {{"number": {number}}}'


@pytest.fixture
def doubled():
    return []


@pytest.fixture
def agent_for(doubled):
    def double(number: int):
        doubled.append(number)
        if number < 0:
            raise ArithmeticError("too low")
        return 2 * number

    return lambda *script, **options: Agent(ScriptedModel(script), [double], **options)


def told(agent):
    return agent.model.requests[-1]["messages"][-1]["content"]


def test_a_run_is_its_events(agent_for):
    run = agent_for(call(3), DONE).run("Twice 3?")
    assert run.events == (
        Question("Twice 3?"),
        Thought("Double it."),
        Action("double", {"number": 3}),
        Observation("6"),
        Thought("I know."),
        Answer("6"),
    )
    assert (run.status, run.answer) == ("answered", "6")


def test_nothing_happens_before_its_event_is_asked_for(agent_for, doubled):
    agent = agent_for(call(3), DONE)
    spent = [(len(agent.model.requests), len(doubled)) for _ in agent.steps("Twice 3?")]
    assert spent == [(0, 0), (1, 0), (1, 0), (1, 1), (2, 1), (2, 1)]


def test_usage_counts_each_reply_once(agent_for):
    replies = [Reply(text, usage=Usage(100, 7)) for text in (call(3), "?", DONE)]
    assert agent_for(*replies).run("Twice 3?").usage == Usage(300, 21)


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ("Action: triple\nAction Input: 3", "no tool named `triple`. The tools are: double."),
        ('Action: double\nAction Input: {"n": 3}', "Call it as double(number: integer)."),
        (call(-1), "double failed (ArithmeticError: too low). Change the input"),
        ("Six, I suppose.", "Action Input: its arguments as a JSON object"),
        (Reply("Final Answer: 60", finish_reason="length"), "cut off"),
    ],
)
def test_a_mistake_is_explained_and_the_run_goes_on(agent_for, mistake, advice):
    agent = agent_for(mistake, DONE)
    assert agent.run("Twice 3?").answer == "6"
    assert advice in told(agent)


@pytest.mark.parametrize("start", [call(3), "Thought: Hm."])
def test_an_invented_observation_stays_out_of_the_history(agent_for, start):
    agent = agent_for(f"{start}\nObservation: 777\nFinal Answer: 777", DONE)
    run = agent.run("Twice 3?")
    assert run.answer == "6"
    assert "777" in run.replies[0].text
    assert "777" not in str(agent.model.requests)


@pytest.mark.parametrize(
    ("script", "status", "requests"),
    [
        ([call(n) for n in range(9)], "step_limit", 5),
        ([call(1)] * 9, "stuck", 3),
        (["Hm.", "Well.", "So.", DONE], "stuck", 3),
        (["Hm.", "Hm.", call(1), "Hm.", DONE], "answered", 5),
    ],
)
def test_limits(agent_for, script, status, requests):
    agent = agent_for(*script, max_steps=5)
    run = agent.run("Twice 3?")
    assert (run.status, len(agent.model.requests)) == (status, requests)
    assert (run.answer is None) == (status != "answered")


def test_polling_is_not_being_stuck():
    progress = tool(iter([10, 40, 70, 100]).__next__, name="progress", parameters={})
    model = ScriptedModel(["Action: progress"] * 4 + [DONE])
    assert Agent(model, [progress]).run("Done yet?").status == "answered"


@pytest.mark.parametrize("most", [1, 2, 9, 20_000])
def test_a_long_result_keeps_its_head_and_its_tail(most):
    text = "a" * 15_000 + "z" * 15_000
    agent = Agent(ScriptedModel(["Action: page", DONE]), [tool(lambda: text, name="page")])
    agent.max_observation = most
    head, notice, tail = agent.run("Read it.").events[2].text.split("\n")
    assert (head, tail) == ("a" * (most // 2), "z" * (most - most // 2))
    assert f"{30_000 - most} characters" in notice and notice in told(agent)


def test_a_log_that_grows_at_its_end_is_not_the_same_result():
    ends = iter("abcd")
    log = tool(lambda: "." * 500 + next(ends), name="log")
    model = ScriptedModel(["Action: log"] * 4 + [DONE])
    assert Agent(model, [log], max_observation=50).run("Done yet?").status == "answered"


@pytest.mark.parametrize(
    ("before", "now", "warned"),
    [([1], [1], True), ([1, 2], [1, 2], True), ([2, 1], [3, 1], False), ([1], [2, 1], False)],
)
def test_a_call_is_a_repeat_only_if_nothing_new_came_between(agent_for, before, now, warned):
    replies = [
        Reply(calls=tuple(ToolCall("double", f'{{"number": {n}}}') for n in numbers))
        for numbers in (before, now)
    ]
    run = agent_for(*replies, "6", dialect="native").run("Twice these?")
    assert bool(run.events[-2].remark) == warned


@pytest.mark.parametrize("verdict", [True, False, None, "yes", 1, [True], {"ok": 0}, KeyError()])
def test_only_true_lets_a_call_run(agent_for, doubled, verdict):
    agent = agent_for(call(3), DONE, approve=lambda action: verdict)
    agent.run("Twice 3?")
    assert bool(doubled) == ("refused" not in told(agent)) == (verdict is True)


def test_a_fork_keeps_the_first_run(agent_for):
    agent = agent_for(call(3), DONE, "Final Answer: 7")
    first = agent.run("Twice 3?")
    second = agent.run(first.fork(3, Observation("7")))
    assert (first.answer, second.answer, told(agent)) == ("6", "7", "Observation: 7")
    assert [event.edited for event in second.events] == [False, False, False, True, False]
    with pytest.raises(ValueError, match="one of its kind"):
        first.fork(3, Answer("7"))


def test_a_forked_action_runs_with_its_new_arguments(agent_for, doubled):
    agent = agent_for(call(3), DONE, DONE)
    agent.run(agent.run("Twice 3?").fork(2, Action("double", {"number": 4})))
    assert doubled == [3, 4]


def test_a_failed_run_can_be_resumed_and_leaves_no_half_turn(agent_for, doubled):
    agent = agent_for(call(3), memory=Buffer())
    with pytest.raises(ModelError):
        agent.run("Twice 3?")
    assert agent.memory.turns == []
    agent.model = ScriptedModel([DONE])
    assert agent.run(agent.last_run).answer == "6"
    assert (doubled, len(agent.memory.turns)) == ([3], 1)


def test_parallel_calls_run_one_event_at_a_time(agent_for, doubled):
    calls = tuple(ToolCall("double", f'{{"number": {n}}}') for n in (1, 2))
    agent = agent_for(Reply(calls=calls), "6", dialect="native")
    ran = [(type(event).__name__, len(doubled)) for event in agent.steps("Twice 1 and 2?")]
    assert ran[1:-1] == [("Action", 0), ("Observation", 1), ("Action", 1), ("Observation", 2)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tools": [tool(abs, name="f"), tool(round, name="f")]}, "Two tools are named 'f'"),
        ({"dialect": "xml"}, "Unknown dialect 'xml'"),
        ({"language": "zh-CN"}, "Choose from: en, zh"),
        ({"max_steps": 0}, "at least 1"),
        ({"max_observation": 0}, "max_observation must be at least 1"),
        ({"token_limit": 0}, "token_limit must be at least 1"),
        ({"template": "{input} {who}"}, "{who}"),
        ({"template": "Hi"}, "{input}"),
        ({"examples": [Question("?"), Answer("!")]}, "Each example is a list"),
        ({"dialect": "native", "template": "{input}"}, "takes no template"),
    ],
)
def test_a_wrong_set_up_fails_at_once(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        Agent(ScriptedModel([]), **options)


def test_nothing_to_do_is_an_error(agent_for):
    with pytest.raises(ValueError, match="empty"):
        agent_for().run(" ")
    with pytest.raises(ValueError, match="is over"):
        agent_for().advance(Run((Question("?"), Answer("!"))))


def test_the_core_imports_nothing_heavy():
    code = "import sys, react_lite, react_lite.memory; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    around = [f"react_lite.{name}" for name in ("worlds", "widgets", "views", "course")]
    assert "react_lite.agent" in loaded
    assert not {"openai", "httpx2", "IPython", "ipywidgets", "matplotlib", *around} & {*loaded}


def test_a_printed_run_gives_a_terminal_no_orders():
    text = "a\x1b[2J\x9b\u202e\rb"
    events = (Question(text), Action(text, {text: text}), Observation(text, remark=text))
    for shown in (str(Run((*events, Answer(text)))), repr(Run((Answer(text),)))):
        assert shown.replace("\n", "").isprintable()
        assert r"a\x1b[2J" in shown
