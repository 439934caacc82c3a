"""Whatever a learner's code does, the check comes back with something useful."""

import sys
from functools import partial

import pytest

from react_lite.course import given
from react_lite.course.checking.sets import judge


def verdict_on(body, exercise_set="01_raw_prompting", name="cut_at_observation"):
    namespace = {}
    exec(f"def {name}(reply, *rest):\n" + "".join(f"    {line}\n" for line in body), namespace)
    return judge(exercise_set, name, namespace[name])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (["while True: pass"], "still running"),
        (
            ["while True:", "    try:", "        reply = reply[:]", "    except: pass"],
            "still running",
        ),
        (["return cut_at_observation(reply)"], "RecursionError"),
        (["print(reply)"], "Printing a value does not return it"),
        (["return 1 / 0"], "ZeroDivisionError"),
        (["return regex.split(reply)"], "does not know `regex`"),
        (["raise SystemExit"], "would end the whole program"),
        (["exit()"], "would end the whole program"),
        (["return input()"], "nobody types"),
        (["yield reply"], "no `yield`"),
        (["kept = reply", "raise NotImplementedError"], "Delete that line"),
        (["return 'Action: get_price'"], "kept whole"),  # the example's answer
    ],
)
def test_bad_code_gets_feedback(body, words, capsys):
    tracer = sys.gettrace()
    verdict = verdict_on(body)
    assert verdict.status == "failed"
    assert words in verdict.message
    assert len(repr(verdict)) < 2000
    assert capsys.readouterr().out == ""
    assert sys.gettrace() is tracer


def test_a_failure_shows_the_smallest_input_and_both_results():
    rows = dict(verdict_on(["print('hello')", "return reply"]).rows)
    assert rows["Input"].count("\\n") == 1 and "Observation" in rows["Input"]
    assert "Observation" in rows["Got"] and "Observation" not in rows["Expected"]
    assert rows["Printed"] == "hello\n"


def test_a_crash_that_an_except_hid_is_shown_with_its_line():
    def run_tool(function, arguments):
        try:
            return function(**arguments).stirp()
        except Exception as error:
            return f"Error: {error!r}"

    verdict = judge("03_the_loop", "run_tool", run_tool)
    assert "Your own code raised AttributeError" in verdict.message
    assert "return function(**arguments).stirp()" in dict(verdict.rows)["Caught"]


def test_an_error_that_is_caught_on_purpose_is_no_crash():
    body = ["try: reply = reply.decode()", "except AttributeError: pass"]
    body += ["return ('\\n' + reply).split('\\nObservation:')[0].strip()"]
    assert verdict_on(body).status == "passed"


def test_the_format_again_is_help_enough_for_the_endless_agent():
    def endless_agent(ask, tools, question):
        messages = given.first_messages(tools, question)
        for _ in range(10):
            reply = given.cut_at_observation(ask(messages))
            try:
                step = given.read_reply(tools, reply)
            except ValueError:
                messages.append({"role": "user", "content": "Write an Action or a Final Answer."})
                continue
            if "answer" in step:
                return step["answer"]
            result = given.run_tool(tools, step["tool"], step["arguments"])
            messages.append({"role": "user", "content": f"{reply}\nObservation: {result}"})

    assert judge("03_the_loop", "endless_agent", endless_agent).status == "passed"


@pytest.mark.parametrize(
    ("part", "arguments"),
    [
        ("run_tool", ({"tool": "size"}, {"text": "fig"})),
        ("run_tool", ("size", '{"text": "fig"}')),
        ("run_call", ({"id": "1", "function": {"name": "size", "arguments": {"text": "fig"}}},)),
        ("read_reply", ({"role": "assistant", "content": "Final Answer: 3"},)),
    ],
)
def test_a_given_part_does_not_blame_the_model_for_how_it_was_called(part, arguments):
    with pytest.raises(TypeError):
        getattr(given, part)({"size": lambda text: len(text)}, *arguments)


def test_changing_the_input_is_refused():
    def last_turns(messages, count):
        starts = [i for i, m in enumerate(messages) if m["content"].startswith("Question:")]
        starts = [i for i in starts if messages[i]["role"] == "user"]
        del messages[1 : [*starts, len(messages)][max(len(starts) - count, 0)]]
        return messages

    assert "changed its input" in judge("04_memory", "last_turns", last_turns).message


def test_budgets_that_count_in_one_place_are_refused():
    left = {}

    def budgeted(tools, limit):
        def spend(function, *arguments, **named):
            left[limit] -= 1
            if left[limit] < 0:
                raise RuntimeError("None is left.")
            return function(*arguments, **named)

        left[limit] = limit
        return {name: partial(spend, function) for name, function in tools.items()}

    assert "Each budget is a new one" in judge("12_code_as_action", "budgeted", budgeted).message


def test_a_failed_loop_shows_what_it_did():
    def forgets(ask, tools, question):
        while "Final" not in (reply := ask([{"role": "user", "content": f"{tools} {question}"}])):
            tools["dig"](question.split()[-1].strip("."), 2, True)
        return reply.partition("Final Answer:")[2].strip()

    verdict = judge("03_the_loop", "run_agent", forgets)
    assert [label for label, _ in verdict.trace] == ["Sent", "Model", "Tool", "Sent"]
    assert "What your loop did" in verdict._repr_html_()


def test_a_learners_text_stays_text():
    html = verdict_on(["return '<img src=x onerror=alert(1)> \\ud800'"])._repr_html_()
    assert "<img" not in html and "&lt;img" in html
    assert html.encode()
