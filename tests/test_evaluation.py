"""`evaluate` is tested on scripted replies, and the lab's experiment on its recordings."""

import math
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_lite import Action, Agent, ModelError, Observation, RecordingMiss
from react_lite.course.labs import experiment
from react_lite.evaluation import (
    AnyOf,
    compare,
    evaluate,
    is_right,
    is_strictly_right,
    wilson_interval,
)
from react_lite.events import Reply, Usage
from react_lite.memory import Buffer
from react_lite.models import ScriptedModel
from react_lite.worlds import fruit

seeded = settings(derandomize=True, deadline=None, max_examples=60)
ORANGES = {"How much are 5 oranges?": 17.5}


def look_up(name):
    return f"Action: query_fruit_unit_price\nAction Input: {name}"


def scripted(script, **options):
    return Agent(ScriptedModel(script), fruit.ENGLISH.tools, examples=[], **options)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It is 10.40 yuan.", 10.4),
        ("It is 10.4.", "10.40"),
        ("10.399999999999999", 10.4),
        ("0.3", 0.1 + 0.2),
        ("1,000.0", 1000),
        ("1e3", 1000),
        ("0.0000001", 1e-7),
        ("about .5", 0.5),
        ("$5", 5),
        ("24°C", 24),
        ("一共需要１０．４元。", 10.4),
        ("面积是100，200", 200),
        ("It is −8 °C", -8),
        ("气温-8度", -8),
        *[
            (f"It is {minus}.", -5)
            for minus in ("-$5", "–5", "—5", "$-5", "−€ 5", "-US$5", "-RMB5", "-**5**")
        ],
        *[(minus, -5) for minus in ("minus 5", "Negative 5", "零下5度", "是负5", "－￥５")],
        *[
            (dash, 5)
            for dash in ("3–5", "3%-5%", "$3-$5", "9 minus 5", "the sum—5", "- 5", "是——5")
        ],
        ("-$5", "$-5"),
        ("在**北**京。", "北京"),
        ("北京、上海", "北京，上海"),
        ("10.4 元", "10.4元"),
        ("Python 3.10.1.", "3.10.1"),
        ("I can’t", "can't"),
        *[(price, 1.5) for price in ("RMB1.5", "1.5kg", "2x1.5")],
        ("Gate b2.", "B2"),
        ("pages 3-4", 4),
        ("0", 0),
        ("at 9:05", "09:05"),
        ("**wolf   CASTLE**", "Wolf Castle"),
        ("旁边是狼堡，1000", ["狼堡", 1000]),
        ("天气是sunny的", "sunny"),
        ("cafe\u0301", "café"),
        ("Paris", "\ufeffParis\u00a0"),
        ("It is cloudy", AnyOf("多云", "cloudy")),
        ("yes", lambda answer: answer == "yes"),
    ],
)
def test_a_right_answer_is_right_however_it_is_written(answer, expected):
    assert is_right(answer, expected)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("110.4", 10.4),
        ("10.45", "10.4"),
        ("21.5", 21),
        ("0.5", 5),
        ("1,000", 1),
        ("8 °C", -8),
        ("-8 °C", 8),
        *[(minus, 5) for minus in ("-$5", "–5", "‑5", "-¥5", "minus 5", "零下5度")],
        ("-$5", "$5"),
        *[(f"东北{gap}京都", "北京") for gap in ("，", "。", " ", "\n", "（", "、")],
        ("192.168.1.10", "192.168.1.1"),
        ("I can't", "can"),
        *[(code, 2) for code in ("H2O", "CO2", "gate B2")],
        ("2²", 22),
        ("14:05", 14),
        ("1234567890123456789", 1234567890123456788),
        ("A comparison", "Paris"),
        ("C", "C++"),
        ("Castle Wolf", "Wolf Castle"),
        ("狼堡", ["狼堡", 1000]),
        ("sunny", AnyOf("多云", "cloudy")),
        ("", 0),
    ],
)
def test_a_near_miss_is_wrong(answer, expected):
    assert not is_right(answer, expected)


@seeded
@given(st.integers(-(10**9), 10**9), st.sampled_from(["{}", "{:,}", "{:.2f}", "{:,.3f}"]))
def test_numbers_compare_by_value(cents, form):
    answer = f"The total is {form.format(cents / 100)}."
    assert is_right(answer, cents / 100)
    assert not is_right(answer, (cents + 1) / 100)


@seeded
@given(st.text())
def test_any_answer_can_be_scored(noise):
    assert is_right(f"{noise} , 17.5", 17.5)
    assert is_right(noise, 1) or not is_strictly_right(noise, 1)


def test_wilson_intervals_match_published_values():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", method 3.
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert wilson_interval(1, 29) == pytest.approx((0.0061, 0.1718), abs=1e-4)
    assert wilson_interval(30, 30)[1] == 1
    with pytest.raises(ValueError, match="31 right out of 30"):
        wilson_interval(31, 30)


@pytest.mark.parametrize(
    ("outcome", "script"),
    [
        ("right", ["Final Answer: 17.50 yuan"]),
        ("no tool used", ["Final Answer: 5 yuan"]),
        ("wrong steps", [look_up("orange"), "Final Answer: 3.5"]),
        ("misreported", ["Action: calculator\nAction Input: 5 * 3.5", "Final Answer: 175"]),
        ("tool error", [look_up("fig"), "Final Answer: 5"]),
        ("repeated itself", [look_up("orange")] * 3),
        ("unreadable", ["Hello"] * 3),
        ("out of steps", [look_up("orange"), look_up("pear")] * 2),
        ("error", [look_up("orange")]),
    ],
)
def test_failures_are_sorted_by_kind(outcome, script):
    assert evaluate(scripted(script, max_steps=4), ORANGES).outcomes == {outcome: 1}


def test_a_run_that_spends_its_tokens_is_out_of_tokens():
    agent = scripted(lambda _: Reply(look_up("pear"), usage=Usage(100, 7)), token_limit=50)
    assert evaluate(agent, ORANGES).outcomes == {"out of tokens": 1}


def test_an_error_loses_neither_its_own_steps_nor_the_other_questions():
    replies = iter(["Final Answer: 1", look_up("pear"), None, "Final Answer: 3"])
    report = evaluate(scripted(lambda _: next(replies)), {"a": 1, "b": 2, "c": 3})
    assert [result.outcome for result in report.results] == ["right", "error", "right"]
    [failure] = report.failures
    assert isinstance(failure.error, ModelError)
    assert failure.run.events[-1] == Observation("pear: 2.4 yuan each")
    for shown in (repr(report), repr(compare({"mine": report}))):
        assert "Errors: 1" in shown


@pytest.mark.parametrize(
    ("error", "total", "unasked"),
    [(KeyboardInterrupt(), 1, ("b", "c")), (ModelError("Refused.", "key"), 2, ("c",))],
)
def test_a_report_that_was_cut_short_keeps_its_results_and_says_so(error, total, unasked):
    def solve(question):
        if question == "b":
            raise error
        return "1"

    report = evaluate(solve, {"a": 1, "b": 1, "c": 1})
    assert (report.right, report.total, report.unasked) == (1, total, unasked)
    assert "Cut short" in repr(report)


def test_a_crash_shows_with_its_line_and_gets_no_score():
    def solve(question):
        return "1" if question == "a" else question.stirp()

    report = evaluate(solve, {"a": 1, "b": 1})
    assert repr(report).startswith("No score")
    plot = compare({"broken": report, "fine": evaluate(lambda _: 1, {"a": 1})})
    for shown in (repr(report), report._repr_html_(), plot.words, plot.html):
        assert "in solve: return" in shown
        assert "50" not in re.sub(r"<[^>]*>|line \d+", "", shown)
    assert "fine: 100" in plot.words


@pytest.mark.parametrize(
    ("error", "failing", "headline"),
    [
        (RecordingMiss("Not recorded.", []), "b", "No score"),
        (OSError("No network."), "ab", "No score"),
        (OSError("No network."), "b", "1 of 2 right"),
    ],
)
def test_a_model_that_was_never_heard_gets_no_score(error, failing, headline):
    def solve(question):
        if question in failing:
            raise error
        return 1

    report = evaluate(solve, {"a": 1, "b": 1})
    assert repr(report).startswith(headline)
    assert ("mine: 50" in compare({"mine": report}).words) == ("right" in headline)


def test_a_tools_crash_shows_with_its_line_but_is_neither_sent_nor_saved():
    def price(name: str):
        return name.stirp()

    agent = Agent(ScriptedModel(["Action: price[fig]", "Final Answer: 2"]), [price])
    report = evaluate(agent, {"a": 1})
    assert "in price: return name.stirp()" in repr(report)
    run = report.results[0].run
    assert "name.stirp()" not in run.to_json() + str(agent.messages(run))


@pytest.mark.parametrize(("price", "outcome"), [(17.5, "misreported"), (None, "tool error")])
def test_the_calls_of_a_helpers_helper_count(price, outcome):
    def total(name: str):
        return price + 0

    tool = total
    for name in ("total", "clerk", "manager"):
        agent = Agent(ScriptedModel([f"Action: {name}[orange]", "Final Answer: 2"]), [tool])
        tool = agent.as_tool("clerk" if name == "total" else "manager", "Knows totals.")
    report = evaluate(agent, ORANGES)
    assert report.outcomes == {outcome: 1}
    assert ("TypeError" in repr(report)) == (price is None)


def test_a_judge_that_fails_costs_one_question_and_sees_only_answers():
    seen = []
    agent = scripted(["Final Answer: many", look_up("pear"), "Final Answer: 2"])
    report = evaluate(agent, {"a": float, "b": [seen.append]})
    assert [(r.outcome, r.answer) for r in report.results] == [
        ("error", "many"),
        ("wrong steps", "2"),
    ]
    assert seen == ["2"]


def test_memory_is_read_and_never_written():
    agent = scripted(lambda _: "Final Answer: 1", memory=Buffer())
    earlier = agent.run("Earlier")
    report = evaluate(agent, {"a": 1, "b": 1})
    assert [result.run.recalled for result in report.results] == [earlier.events] * 2
    assert tuple(agent.memory.recall("c")) == earlier.events


def test_a_function_may_return_several_runs_and_all_their_tokens_count():
    agent = scripted(Reply(f"Final Answer: {n}", usage=Usage(100, 7)) for n in (3.5, 17.5))
    report = evaluate(lambda question: [agent.run("One?"), agent.run(question)], ORANGES)
    assert (report.right, report.usage) == (1, Usage(200, 14))
    assert compare({"two": report}, by="tokens").words.endswith("two: 200 prompt · 14 reply")


@pytest.mark.parametrize(
    ("returned", "outcome"),
    [("17.5", "right"), (17.5, "right"), ("3", "wrong"), (None, "no answer"), ({}, "error")],
)
def test_a_function_may_return_a_bare_answer(returned, outcome):
    assert evaluate(lambda _: returned, ORANGES).outcomes == {outcome: 1}


@pytest.mark.parametrize(
    "questions",
    [
        [("How much?", 17.5)],
        iter([["How much?", "17.5"]]),
        [{"question": "How much?", "expected": 17.5, "note": "ignored"}],
        fruit.ENGLISH.tasks[1:2],
    ],
)
def test_questions_come_in_any_usual_shape(questions):
    assert evaluate(lambda _: "17.5", questions).accuracy == 1


@pytest.mark.parametrize(
    "last",
    ["ab", (" ", 1), *[("b", bad) for bad in ("", ["x", "?"], math.nan, [], AnyOf(), None, True)]],
)
def test_a_bad_question_is_refused_before_any_is_asked(last):
    asked = []
    with pytest.raises(ValueError, match="Question 2"):
        evaluate(asked.append, [("a", 1), last])
    assert asked == []


def test_pictures_show_the_interval_and_keep_text_as_text():
    def solve(question):
        if question == "<i>":
            raise OSError("<img>\x1b[2J")
        return "<script>The answer is 1"

    report = evaluate(solve, {"<i>": 1, "<u>": "<s>", "a": 1, "b": 1})
    assert repr(report).startswith("2 of 4 right: 50% (95% interval 15% to 85%)")
    assert "15 to 85" in compare({"mine": report}).words
    assert "\x1b" not in repr(report)
    html = report._repr_html_() + compare({"<u>": report}, by="outcome").html
    assert "&lt;script&gt;" in html
    assert not any(tag in html for tag in ("<i>", "<u>", "<s>", "<img>", "<script>"))


def test_evaluation_needs_neither_jupyter_nor_openai():
    code = "import sys, react_lite.evaluation; print(*{'IPython', 'openai'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_the_test_questions_are_apart_from_the_tuning_questions():
    assert len({item.question for item in experiment.TEST}) == 30
    assert not {item.question for item in experiment.TEST} & {
        item.question for item in experiment.TUNING
    }
    assert {item.world for item in experiment.TEST} == {"fruit", "places", "weather", "library"}


@pytest.mark.parametrize(
    "item", experiment.TEST + experiment.TUNING, ids=lambda item: ascii(item.question)
)
def test_no_prompt_gives_an_answer_away(item):
    assert bool(item.english) != item.question.isascii()
    assert not is_right(item.question, item.expected)
    events = [event for example in experiment.EXAMPLES[item.world] for event in example]
    examples = "\n".join(map(str, events))
    assert not is_right(examples, item.expected)
    assert not any(is_right(examples, n) for n in range(200) if is_right(item.question, n))
    for action in events:
        if isinstance(action, Action):
            for name in (str(value).lower() for value in action.arguments.values()):
                assert name not in f"{item.question} {item.english}".lower()
