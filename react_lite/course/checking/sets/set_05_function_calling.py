"""Checks for lesson 5: schemas, calls and ids on the wire."""

import json
from random import Random
from typing import Any

from ....i18n import tr
from ...practice.rules import LEGAL_NAME
from ..comparing import (
    Case,
    Cases,
    Function,
    Raises,
    Such,
    in_rounds,
    rounds,
    run_case,
    run_cases,
    show,
)
from ..inputs import (
    CHINESE_NAMES,
    CTRL_C,
    OWN_ERROR,
    THINGS,
    TOOL_NAMES,
    Json,
    assistant,
    interrupted,
    make_function,
    price,
    system,
    user,
)
from ..loops import LAST_REPLY, Hunt


def _call(random: Random, name: str, arguments: str) -> Json:
    function = {"name": name, "arguments": arguments}
    return {"id": f"call_{random.randrange(10_000)}", "type": "function", "function": function}


def _asks_for(*calls: Json) -> Json:
    return {"role": "assistant", "content": None, "tool_calls": list(calls)}


def _result(call: Json, content: str) -> Json:
    return {"role": "tool", "tool_call_id": call["id"], "content": content}


@in_rounds
def check_tool_schema(random: Random) -> Cases:
    name, (a, b) = random.choice(TOOL_NAMES), random.sample(("item", "city", "size", "day"), 2)
    says = f"Find one {random.choice(THINGS)}.\nIt may be sold out."
    types = tr("JSON Schema has its own names for types: string, integer, number and boolean.")
    for parameters, properties, required, cause in (
        (f"{a}: str", {a: "string"}, [a], tr("Compare the nesting, level by level.")),
        (f"{a}: int, {b}: float", {a: "integer", b: "number"}, [a, b], types),
        (f"{a}: bool, {b}: str", {a: "boolean", b: "string"}, [a, b], types),
        (
            f"{a}: str, {b}: int = 0",
            {a: "string", b: "integer"},
            [a],
            tr("A parameter with a default is not required, even if that default is 0."),
        ),
        (
            f"{a}: str, {b}: float = None",
            {a: "string", b: "number"},
            [a],
            tr("A parameter with a default is not required, even if that default is `None`."),
        ),
        (f"{a}, {b}: str", {a: "string", b: "string"}, [a, b], tr("No annotation means a string.")),
    ):
        schema = {
            "type": "object",
            "properties": {key: {"type": kind} for key, kind in properties.items()},
            "required": required,
        }
        function = {"name": name, "description": says, "parameters": schema}
        expected = _at_least({"type": "function", "function": function})
        tool = make_function(name, parameters, says, returns="str")
        yield tool, expected, cause


def _at_least(expected: Json) -> Such:
    """Further keys, such as `default`, do no harm."""

    def holds(got: Any, wanted: Any) -> bool:
        if isinstance(wanted, dict):
            return all(holds(got[key], value) for key, value in wanted.items())
        if isinstance(wanted, list):
            return sorted(got) == sorted(wanted)
        return bool(got.split() == wanted.split())

    def fault(got: Any) -> str | None:
        function, wanted = got["function"], expected["function"]
        if function["description"].split() != wanted["description"].split():
            return tr("The description is the whole docstring.")
        if function["parameters"]["properties"].keys() != wanted["parameters"]["properties"].keys():
            return tr("`properties` has one entry for each parameter, and none for the result.")
        return None if holds(got, expected) else ""

    return Such(show(expected), fault)


@in_rounds
def check_run_call(random: Random) -> Cases:
    name, thing, cost = random.choice(TOOL_NAMES), random.choice(THINGS), price(random)
    good = json.dumps({"item": thing}, ensure_ascii=False)
    echo = make_function(name, "item", result=f"item + ': {cost}'")
    number = make_function(name, "item=1", result=cost)
    fails = make_function(name, "item", result="{}[item + ' is sold out']")
    pair = make_function(name, "item, new", result="f'{item}, {new}'")
    reported = tr("Answer the id anyway, with a content that starts with `Error`.")
    as_text = tr("The content must be a string, whatever the tool returns.")
    broken = tr("These arguments are broken JSON. {rule}").format(rule=reported)
    unknown = tr("There is no such tool. {rule}").format(rule=reported)
    misfit = tr("The arguments do not fit. {rule}").format(rule=reported)
    no_object = tr("That is JSON, but not an object. {rule}").format(rule=reported)
    for function, asked, arguments, content, cause in (
        (
            echo,
            name,
            good,
            f"{thing}: {cost}",
            tr("`arguments` is JSON text. Decode it, and call."),
        ),
        (number, name, good, cost, as_text),
        (number, name, "", cost, tr("Some servers send an empty string for no arguments.")),
        (echo, name, good[:-2], None, broken),
        (echo, "guess_the_price", good, None, unknown),
        (echo, name, '{"colour": "red"}', None, misfit),
        (echo, name, "[1, 2]", None, no_object),
        (
            pair,
            name,
            '{"new": true, "item": "fig"}',
            "fig, True",
            tr("Decode `arguments` as JSON, and pass them by name."),
        ),
    ):
        call = _call(random, asked, arguments)
        expected = _answers([(call, content)], True, cause)
        yield {name: function}, call, expected, cause
    call = _call(random, name, good)
    cause = tr("This tool raises. {rule}").format(rule=reported)
    yield {name: fails}, call, _tells_of(call), cause
    yield {"wait": interrupted}, _call(Random(0), "wait", "{}"), Raises(KeyboardInterrupt), CTRL_C


def _tells_of(call: Json) -> Such:
    inner = _answers([(call, None)], True)

    def fault(got: Any) -> str | None:
        if (problem := inner.fault(got)) is not None or "sold out" in got["content"]:
            return problem
        return tr("Say what happened: pass on the message of the tool's exception.")

    return Such(show(_result(call, "Error... is sold out")), fault)


def _answers(wanted: list[tuple[Json, str | None]], alone: bool = False, cause: str = "") -> Such:
    """A `tool` message for each call. A content of None stands for any error."""

    def fault(got: Any) -> str | None:
        messages = [got] if alone else got
        if not isinstance(messages, list) or len(messages) != len(wanted):
            return ""
        for message, (call, content) in zip(messages, wanted, strict=True):
            if message["role"] != "tool" or message.get("tool_call_id") != call["id"]:
                return tr("A result has the role `tool`, and its call's `id` as `tool_call_id`.")
            text = message["content"]
            if not isinstance(text, str):
                return tr("The content must be a string, whatever the tool returns.")
            if content is not None and text.startswith("Error") and alone:
                return f"{OWN_ERROR} {cause}"
            if not (text == content or (content is None and text.startswith("Error"))):
                return ""
            said = text.removeprefix("Error").strip(" :.!'")
            if content is None and said in ("", call["function"]["name"]):  # as a KeyError gives
                return tr("After `Error`, say what went wrong, so that the model can fix it.")
        return None

    shown = [_result(call, content or "Error...") for call, content in wanted]
    return Such(show(shown[0] if alone else shown), fault)


@in_rounds
def check_answer_calls(random: Random) -> Cases:
    ran: list[str] = []

    def run(call: Json) -> str:
        ran.append(call["id"])
        return f"result of {call['id']}"

    def within(limit: int, calls: list[Json]) -> Such:
        results = [f"result of {call['id']}" for call in calls[:limit]] + [None] * len(calls)
        inner = _answers(list(zip(calls, results, strict=False)))

        def fault(got: Any) -> str | None:
            count = len(ran)
            ran.clear()
            if count > min(limit, len(calls)):
                return tr("Too many calls ran. Run each once, and none past the limit.")
            return inner.fault(got)

        return Such(inner.description, fault)

    name = random.choice(TOOL_NAMES)
    one, two, three = (_call(random, name, "{}") for _ in range(3))
    empty = tr("With no calls, return an empty list. `tool_calls` can be missing, or `None`.")
    yield from [
        (assistant("Hello."), run, 2, [], empty),
        (assistant("Hello.") | {"tool_calls": None}, run, 2, [], empty),
    ]
    for calls, limit, cause in (
        ([one], 2, tr("Return a list, with a `tool` message that holds what `run` gave.")),
        ([one, two], 2, tr("One message can hold several calls. Answer each of them, in order.")),
        ([one, two, three], 1, tr("A call past the limit still needs an answer: an `Error`.")),
        ([one], 0, tr("A `limit` can be 0. Each call still needs an answer.")),
    ):
        yield _asks_for(*calls), run, limit, within(limit, calls), cause


def check_make_aliases(answer: Function) -> str:
    def case(*names: str) -> Case:
        def fault(aliases: Any) -> str | None:
            if sorted(aliases) == sorted(names) != sorted(aliases.values()):
                return tr("The dict is backwards. An alias is a key, and its name the value.")
            if sorted(aliases.values()) != sorted(names):
                return tr("Each name must be there once. Did two of them get the same alias?")
            if illegal := [alias for alias in aliases if not LEGAL_NAME.fullmatch(alias)]:
                message = tr("{alias!r} is not 1 to 64 ASCII letters, digits, `_` and `-`.")
                return message.format(alias=illegal[0])
            kept = all(aliases.get(name) == name for name in names if LEGAL_NAME.fullmatch(name))
            return None if kept else tr("A name that is legal already is its own alias.")

        expected = Such(tr("a dict from a different legal alias to each name"), fault)
        return list(names), expected, tr("Return a dict from aliases to names.")

    cases = []
    for random in rounds():
        name, (one, two) = random.choice(TOOL_NAMES), random.sample(CHINESE_NAMES, 2)
        cases += [case(name), case(one), case(one, "send-note", two), case("加法", "减法")]
        cases += [case("Q", "x" * 64, "y" * 65), case(f"{name}\n", name.title())]
        cases += [case(f"files.{name}", f"files {name}"), case(name * 20, name * 21)]
    run_cases(answer, cases)
    for names in (["加法"], ["加法", "减法"], ["weigh", "加法"]):
        # Whichever aliases this answer makes up, a real tool could have that name already.
        made_up = [alias for alias in run_case(answer, case(*names)) if alias not in names]
        run_cases(answer, [case(*names, *made_up), case(*made_up, *names)])
    return tr("Right on all {count} inputs.").format(count=len(cases) + 9)


@in_rounds
def check_trim_history(random: Random) -> Cases:
    one, two = (_call(random, random.choice(TOOL_NAMES), "{}") for _ in range(2))
    opening, question, final = system("Be brief."), user("How much?"), assistant(price(random))
    single = [_asks_for(one), _result(one, price(random))]
    double = [_asks_for(one, two), _result(one, "1"), _result(two, "2")]
    orphan = tr("A result whose call was cut off is an orphan. Drop it too.")
    for rest, keep, kept, cause in (
        (
            [question, final],
            1,
            [final],
            tr("Keep the system message, and the newest `keep` others."),
        ),
        (
            [question, final],
            5,
            [question, final],
            tr("All fit. Keep the system message just once."),
        ),
        ([question, final], 0, [], tr("With `keep=0`, only the system message is left.")),
        (
            [question, *single, final],
            3,
            [*single, final],
            tr("A call and its result stay together."),
        ),
        ([question, *single, final], 2, [final], orphan),
        (
            [question, *double, final],
            3,
            [final],
            tr("There can be several in a row. {rule}").format(rule=orphan),
        ),
        ([question, *double], 3, double, tr("A call and all of its results stay together.")),
        ([question, *single], 1, [], tr("Perhaps nothing is left. {rule}").format(rule=orphan)),
    ):
        yield [opening, *rest], keep, [opening, *kept], cause


def check_native_agent(answer: Function) -> str:
    hunts = [Hunt(0), Hunt(1), Hunt(2), Hunt(4), Hunt(1, wordy=True), Hunt(1, "invents")]
    hunts += [Hunt(1, "unreadable"), Hunt(1, "unknown_tool"), Hunt(1, "failing_tool")]
    for hunt in hunts:
        hunt.expect_answer(hunt.run(answer, natively=True))
    longest, endless = Hunt(10), Hunt(2, "repeats")
    longest.expect_answer(longest.run(answer, natively=True), LAST_REPLY)
    endless.expect_giving_up(endless.run(answer, natively=True))
    return tr("Your loop did the right thing in all {count} hunts.").format(count=len(hunts) + 2)
