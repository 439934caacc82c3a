"""Checks for lesson 3: running tools, the loop, and its guards."""

from functools import partial
from random import Random
from typing import Any

from ....i18n import tr
from ...practice.player import Misstep
from ..comparing import (
    Case,
    Cases,
    Function,
    Raises,
    Such,
    in_rounds,
    rounds,
    run_cases,
    show_call,
    what_came_back,
)
from ..guard import run_guarded
from ..inputs import (
    CHINESE_NAMES,
    CTRL_C,
    OWN_ERROR,
    THINGS,
    TOOL_NAMES,
    Json,
    interrupted,
    json_for,
    make_function,
    mentions,
    price,
)
from ..loops import LAST_REPLY, Hunt, gave_reasons
from ..verdict import Wrong


def check_dispatch(answer: Function) -> str:
    cases = []
    for random in rounds():
        name, chinese, thing = map(random.choice, (TOOL_NAMES, CHINESE_NAMES, THINGS))
        cost, big, small = price(random), random.randrange(50, 99), random.randrange(1, 9)
        echo = make_function(name, "item", result=f"f'{{item}}: {cost}'")
        minus = make_function("minus", "a, b", result="a - b")
        listing = tr("For an unknown name, return text that gives that name and every tool's name.")
        cases += [
            (
                {name: echo},
                name,
                {"item": thing},
                f"{thing}: {cost}",
                tr("Look the name up in `tools`, and call what you find with the arguments."),
            ),
            (
                {"minus": minus},
                "minus",
                {"b": small, "a": big},
                big - small,
                tr("Pass the arguments by name, whatever their order, and return the result."),
            ),
            (
                {name: echo, chinese: minus},
                chinese,
                {"a": big, "b": small},
                big - small,
                tr("A tool's name is its key in `tools`, which may not be the function's name."),
            ),
            (
                {"minus": minus},
                "minus",
                {"a": big, "b": big},
                0,
                tr("Return the result as it is, even if that is 0."),
            ),
            (
                {name: echo, "minus": minus, chinese: minus},
                "dict",
                {"item": thing},
                mentions("dict", name, "minus", chinese),
                listing,
            ),
        ]
    tried = run_cases(answer, cases)
    tools = {"look_up": make_function("look_up", "item", result="{}[item]"), "minus": minus}
    given = (tools, "look_up", {"item": "fig"})
    outcome = run_guarded(partial(answer, *given))  # it may raise, or report the tool's error
    if "minus" in str(outcome.value):
        raise Wrong(
            tr("This tool raised a `KeyError` of its own. Do not report it as an unknown name."),
            [(tr("Input"), show_call(answer, given)), *what_came_back(outcome)],
        )
    return tried


@in_rounds
def check_bind_arguments(random: Random) -> Cases:
    a, b, c = random.sample(("item", "city", "count", "unit", "day"), 3)
    thing, number = random.choice(THINGS), random.randrange(2, 99)
    one, two = make_function("f", a), make_function("f", f"{a}, {b}", result="1 / 0")
    optional = make_function("f", f"{a}, {b}, {c}=1")
    pair, both = [thing, number], {a: thing, b: number}
    left_out = tr("A parameter with a default may be left out. Leave it.")
    too_many = tr("Raise a `ValueError` when there are too many values.")
    too_few = tr("Raise a `ValueError` when there are too few values.")
    return [
        (two, pair, both, tr("Pair the values with the names, in order. Call nothing.")),
        (one, thing, {a: thing}, tr("Anything but a list is one value, even a string.")),
        (one, (number, thing), {a: (number, thing)}, tr("Even a tuple is one value.")),
        (one, {"size": number}, {a: {"size": number}}, tr("Even a dict is one value.")),
        (one, 0, {a: 0}, tr("Zero is a value too.")),
        (make_function("f", ""), [], {}, tr("An empty list is no values.")),
        (optional, pair, both, left_out),
        (optional, [*pair, 0], both | {c: 0}, tr("A value can also replace a default.")),
        (one, pair, Raises(), too_many),
        (two, [thing], Raises(), too_few),
    ]


@in_rounds
def check_run_tool(random: Random) -> Cases:
    thing, cost = random.choice(THINGS), price(random)
    echo, given = make_function("tool", "item", result="item"), {"item": thing}
    as_json = tr("Write any result but a string as JSON, with its Chinese readable.")
    as_it_is = tr("Return a string as it is.")

    def sold_out(item: str) -> None:
        raise ValueError(f"No {item} is left.")

    return [
        _fine(echo, given, Such(repr(thing), lambda text: None if text == thing else ""), as_it_is),
        *(
            _fine(echo, {"item": result}, json_for(result), as_json)
            for result in ({"梨": [float(cost), None]}, [thing, True], 7, None)
        ),
        (
            sold_out,
            given,
            _error("ValueError", f"No {thing} is left."),
            tr("Return `Error: `, the name of the exception's type, and its message."),
        ),
        (
            make_function("look_up", "item", result="{}[item]"),
            given,
            _error("KeyError", thing),
            tr("A tool can raise any kind of exception. Name its type, and give its message."),
        ),
        (
            echo,
            {"colour": thing},
            _error("TypeError", "colour"),
            tr("Wrong arguments make the call itself raise. Report that like any other error."),
        ),
        (
            echo,
            {"item": {float(cost)}},
            mentions(),
            tr("JSON has no form for a set. Return text anyway: an error is fine."),
        ),
        (interrupted, {}, Raises(KeyboardInterrupt), CTRL_C),
    ]


def _fine(tool: Function, arguments: Json, expected: Such, cause: str) -> Case:
    """A call that has no fault, so that an error in its result can only be the learner's own."""

    def fault(text: Any) -> str | None:
        if not isinstance(text, str):
            return tr("Always return text. {cause}").format(cause=cause)
        return OWN_ERROR if text.startswith("Error") else expected.fault(text)

    return (tool, arguments, Such(expected.description, fault), cause)


def _error(*words: str) -> Such:
    inner = mentions(*words)
    return Such(
        tr("{text}, starting with 'Error'").format(text=inner.description),
        lambda text: inner.fault(text) if text.startswith("Error") else "",
    )


def _solves(loop: Function, *hunts: Hunt) -> int:
    for hunt in hunts:
        hunt.expect_answer(hunt.run(loop))
        first, last = (hunt.player.exchanges[n].told.count("Observation") for n in (0, -1))
        if hunt.tools_run and first and last == first:  # a prompt of your own may use any label
            cause = tr("The rules promise the model an `Observation:`. Give a result that label.")
            hunt.refuse(cause)
    return len(hunts)


def _plain_hunts() -> list[Hunt]:
    return [Hunt(length) for length in (0, 1, 3)]


def _unusable_replies() -> list[Hunt]:
    faults: tuple[Misstep, ...] = ("unreadable", "unknown_tool", "wrong_arguments")
    return [Hunt(2, fault, at=1) for fault in faults]


def _is_a_whole_loop(loop: Function) -> int:
    """All that the task of `run_agent` asks. Gives the number of hunts."""
    unusable = _unusable_replies()
    trouble = [*unusable, Hunt(2, "failing_tool", at=1), Hunt(1, "invents")]
    hunts = _solves(loop, *_plain_hunts(), *trouble)
    gave_reasons(unusable)
    wrong, then = unusable[0].after_the_misstep()
    if wrong.reply not in then.sent:
        unusable[0].refuse(tr("That reply is not in the messages, so your reason has no meaning."))
    return hunts


def _keeps_its_limit(loop: Function) -> int:
    longest, too_long = Hunt(9), Hunt(10)
    longest.expect_answer(longest.run(loop), LAST_REPLY)
    too_long.expect_giving_up(too_long.run(loop))
    return 2


def check_run_agent(answer: Function) -> str:
    hunts = _is_a_whole_loop(answer)
    return tr("Your loop found the treasure in all {count} hunts.").format(count=hunts)


def check_run_with_limit(answer: Function) -> str:
    trials: list[tuple[Hunt, int, bool]] = [  # with a limit, and whether that is enough
        (Hunt(0), 3, True),
        (Hunt(1), 5, True),
        (Hunt(2), 1, False),
        (Hunt(2), 3, True),
        (Hunt(3), 3, False),
        (Hunt(1, "unreadable"), 3, True),
        (Hunt(2, "repeats"), 4, False),
        (Hunt(1, "babbles"), 3, False),
        (Hunt(11), 12, True),
        (Hunt(0), 0, False),
    ]
    for hunt, limit, enough in trials:
        expected = ("answered", hunt.quest.answer) if enough else ("step_limit", None)
        cause = tr(
            "With `max_steps={limit}`, the model may reply just that many times, and its last "
            "reply may be the answer. Return the status and the answer as a pair."
        ).format(limit=limit)
        hunt.judge(hunt.run(answer, limit), expected, cause)
        if not enough and hunt.player.requests != limit:
            cause = tr(
                "With `max_steps={limit}`, the model replies just that many times. "
                "Every reply is one step, whatever it holds."
            )
            hunt.refuse(cause.format(limit=limit), [hunt.requests_made])

    def with_room(*arguments: Any) -> Any:
        match answer(*arguments, 10):
            case "answered", text:
                return text
            case other:
                return other

    hunts = len(trials) + _is_a_whole_loop(with_room)
    return tr("Your loop stopped at the right moment in all {count} hunts.").format(count=hunts)


def check_is_stuck(answer: Function) -> str:
    cases = []
    for patience, random in enumerate(rounds(3), 2):
        name, (one, two) = random.choice(TOOL_NAMES), random.sample(THINGS, 2)
        same, other = (name, {"x": one}, "ok"), (name, {"x": two}, "ok")
        run, short = [same] * patience, [same] * (patience - 1)
        polling = [(name, {"x": one}, f"{n}%") for n in range(patience)]
        shuffled = [(name, {"a": 1, "b": 2}, "ok")] * (patience - 1)
        too_early = tr("With fewer steps than `patience`, nothing is stuck yet.")
        changing = tr("A call whose result keeps changing is polling, and is not stuck.")
        for steps, stuck, cause in (
            ([], False, too_early),
            (short, False, too_early),
            (run, True, tr("The last `patience` steps are all the same.")),
            ([other, *run], True, tr("Only the last `patience` steps count.")),
            ([*short, other], False, tr("The same tool with other arguments is progress.")),
            ([*short, ("other_tool", *same[1:])], False, tr("A call of another tool is progress.")),
            ([*run, other], False, tr("A run that was stuck and then moved on is not stuck.")),
            ([*short, other, same], False, tr("The repeats must come one after another.")),
            (polling, False, changing),
            (
                [*shuffled, (name, {"b": 2, "a": 1}, "ok")],
                True,
                tr("The order of the arguments does not matter. Compare dicts, not their text."),
            ),
        ):
            cases.append((steps, patience, stuck, cause))
        cases.append(([same], 1, True, tr("With a patience of 1, one step is enough.")))
    return run_cases(answer, cases)


def check_trusting_agent(answer: Function) -> str:
    racing = Hunt(1, "invents"), Hunt(3, "invents", at=1)
    hunts = _solves(answer, *_plain_hunts(), *racing, Hunt(0, wordy=True))
    hunts += _keeps_its_limit(answer)
    return tr("Your loop did the right thing in all {count} hunts.").format(count=hunts)


def check_endless_agent(answer: Function) -> str:
    unusable = _unusable_replies()
    _solves(answer, *_plain_hunts(), Hunt(1, "unreadable"), *unusable, Hunt(1, "invents"))
    wrong, then = unusable[0].after_the_misstep()
    if then.told.count("Action") == wrong.told.count("Action"):  # the format again is help too
        gave_reasons(unusable)
    for hunt in (Hunt(1, "babbles"), Hunt(2, "repeats")):
        hunt.expect_giving_up(hunt.run(answer))
    return tr("Your loop recovers when it can, and gives up when it cannot.")


def check_forgetful_agent(answer: Function) -> str:
    hunts = _solves(answer, *_plain_hunts(), Hunt(1, "invents"))
    hunts += _keeps_its_limit(answer)
    return tr("Your loop did the right thing in all {count} hunts.").format(count=hunts)
