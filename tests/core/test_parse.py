import inspect
import re
import sys
from dataclasses import replace

import pytest
from awkward_replies import DOUBTFUL, READABLE, UNREADABLE
from hypothesis import given, settings
from hypothesis import strategies as st

from react_lite import Action, Agent, Answer, ParseError, Question, Run, Thought, parse, tool
from react_lite.course import gauntlet
from react_lite.course.gauntlet import TOOLS
from react_lite.dialects import DIALECTS
from react_lite.events import Reply, ToolCall
from react_lite.models import ScriptedModel

TEXT_DIALECTS = [name for name in DIALECTS if name != "native"]
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def read(reply, dialect="react"):
    try:
        return parse(reply, TOOLS, dialect)
    except ParseError:
        return None


@pytest.mark.parametrize("cases", [gauntlet.recorded, gauntlet.written])
def test_the_gauntlet(cases):
    score = gauntlet.score(parse, cases())
    assert [str(result) for result in score.wrong + score.refused + score.crashed] == []
    assert len(score.right) > 100


def test_the_gauntlet_shows_a_crash_with_its_line_and_gives_no_score():
    def parser(reply):
        if "Action" in reply:
            return reply.stirp()
        raise ValueError("No action.")

    cases = gauntlet.written("react")
    score = gauntlet.score(parser, cases)
    assert score.counts["crashed"] == sum("Action" in case.reply for case in cases)
    assert all(isinstance(result.got, ValueError) for result in score.refused + score.right)
    assert str(score).startswith("no score, because the parser crashed")
    for shown in (str(score), str(score.crashed[0])):
        assert "AttributeError" in shown
        assert "in parser: return reply.stirp()" in shown


@pytest.mark.parametrize("parts", [(1,), (1, 2, 3)])
def test_a_failed_unpacking_is_a_crash_and_no_refusal(parts):
    def parser(reply):
        label, rest = parts
        return {label: rest}

    cases = gauntlet.written("react")
    assert gauntlet.score(parser, cases).counts["crashed"] == len(cases)


@pytest.mark.parametrize(("reply", "step"), READABLE)
def test_awkward_reply_is_read(reply, step):
    assert parse(reply, TOOLS) == step


@pytest.mark.parametrize(("reply", "step"), DOUBTFUL)
def test_doubtful_reply_is_never_misread(reply, step):
    assert read(reply) in (step, None)


@pytest.mark.parametrize("reply", UNREADABLE)
def test_unclear_reply_is_refused(reply):
    with pytest.raises(ParseError):
        parse(reply, TOOLS)


def test_a_lone_list_goes_to_an_optional_list_parameter():
    def total(numbers: list[int] | None = None): ...

    assert parse("Action: total\nAction Input: [1, 2]", [total]).arguments == {"numbers": [1, 2]}


def test_input_is_never_dropped_for_a_tool_that_could_do_without():
    def news(topic: str = "all"): ...

    after_blob = 'Action: {"action": "news"}\nAction Input: {"topic": "sport"}'
    for reply in (after_blob, "Action Input: sport\nAction: news", "Action: news\nTopic: sport"):
        with pytest.raises(ParseError):
            parse(reply, [news])


def test_limits_are_named():
    with pytest.raises(ParseError, match="1,000,000"):
        parse("Final Answer: " + "x" * 1_000_000, TOOLS)
    with pytest.raises(ParseError, match="64 levels"):
        parse('Action: send-note\nAction Input: {"meta": ' + "[" * 50_000, TOOLS)


LABELS = ["Thought:", "Action:", "Action Input:", "Final Answer:", "Observation:", "Answer："]
TAGS = ["<think>", "</think>", "<tool_call>", "<|im_end|>", "```", "```json\n", "**", "> "]
WORDS = ['"action"', '"action_input"', '"function_params"', "null", "1e999", "location", "Finish"]
MARKS = [*"{}[]()（【\"'“\\,:=\n ", "\\ud800", "9" * 5000]
PIECES = [*LABELS, *TAGS, *WORDS, *MARKS, *(each.name for each in TOOLS)]
soup = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)
samples = st.sampled_from([case.reply for case in gauntlet.written()] + [r for r, _ in READABLE])


@st.composite
def damaged(draw):
    reply = draw(samples)
    start = draw(st.integers(0, len(reply)))
    end = draw(st.integers(start, min(len(reply), start + 8)))
    return reply[:start] + draw(st.sampled_from(["", *PIECES])) + reply[end:]


@settings(seeded, max_examples=400)
@given(soup | damaged())
def test_nothing_is_raised_but_parse_error(reply):
    for dialect in ("react", "native"):
        assert isinstance(read(reply, dialect), Action | Answer | None)


letters = st.characters(codec="utf-8", exclude_characters="\b\f\r")  # these three are refused
texts = st.text(letters, max_size=12) | st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
numbers = st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)


def calls(name, required, optional=None):
    return st.builds(Action, st.just(name), st.fixed_dictionaries(required, optional=optional))


actions = st.one_of(
    calls("get_time", {}),
    calls("地点搜索工具", {"query": texts}),
    calls("数字相加计算工具", {"a": numbers, "b": numbers}),
    calls(
        "send-note",
        {"title": texts, "body": texts},
        {"tags": st.lists(texts, max_size=2), "meta": st.dictionaries(texts, values, max_size=2)},
    ),
)
# A bare answer has no way to escape a label, so answers are prose.
words = st.sampled_from(["Rain", "晴朗", "10.4", "[1]", "{a}", '"so"', "it's", "a:", "\n-", "(b)"])
answers = st.lists(words, min_size=1, max_size=6).map(lambda w: Answer(" ".join(w).strip()))


def write(dialect, step):
    agent = Agent(ScriptedModel([]), TOOLS, dialect=dialect)
    run = Run((Question("?"), Thought("Let me see."), step))
    return agent, agent.dialect.messages(agent.prompt, run)[-1]


@pytest.mark.parametrize("dialect", TEXT_DIALECTS)
@seeded
@given(actions | answers)
def test_what_a_dialect_writes_it_reads_back(dialect, step):
    assert parse(write(dialect, step)[1].text, TOOLS, dialect) == step


@seeded
@given(actions | answers)
def test_native_reads_back_what_it_writes(step):
    agent, message = write("native", step)
    written = [call["function"] for call in message.extra.get("tool_calls", ())]
    reply = Reply(message.text, tuple(ToolCall(**function) for function in written))
    assert agent.dialect.read(reply, agent.tools)[-1] == step


@pytest.mark.parametrize("dialect", TEXT_DIALECTS)
@seeded
@given(actions, st.data())
def test_a_call_that_is_cut_off_is_never_completed(dialect, action, data):
    whole = write(dialect, action)[1].text
    assert read(whole[: data.draw(st.integers(0, len(whole)))], dialect) in (action, None)


def test_a_tool_can_be_called_finish():
    finish = tool(lambda job: job, name="finish")
    assert parse("Action: finish[dishes]", [finish]) == Action("finish", {"job": "dishes"})


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, `(?:x)*+` can match too much. `(?>(?:x)*)` is right everywhere."""
    modules = [module for name, module in sys.modules.items() if name.startswith("react_lite.")]
    values = (value for module in modules for value in vars(module).values())
    texts = [value.pattern for value in values if isinstance(value, re.Pattern)]
    texts += [inspect.getsource(module) for module in modules if ".dialects." in module.__name__]
    assert [t for t in texts if re.search(r"\)[*+?]\+", t)] == []


CUT = [
    Reply(""),
    Reply("<think>Let me"),
    Reply("Final Answer: 6"),
    Reply("Action: get_weather\nAction Input: Os"),
    Reply('Action: get_weather\nAction Input: {"location": "Os'),
    Reply("```python\nprint(1"),
]
CUT_CALLS = [Reply(calls=(ToolCall("get_time", arguments),)) for arguments in ("", '{"a": "b')]


@pytest.mark.parametrize("max_steps", [2, 10])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_length_limit_is_named_to_the_model_and_in_the_ending(dialect, max_steps):
    for reply in CUT + CUT_CALLS * (dialect == "native"):
        model = ScriptedModel([replace(reply, finish_reason="length")] * 3)
        run = Agent(model, TOOLS, dialect=dialect, max_steps=max_steps).run("Well?")
        assert "length limit" in model.requests[1]["messages"][-1]["content"], reply
        assert "max_tokens" in run.events[-1].text, reply
