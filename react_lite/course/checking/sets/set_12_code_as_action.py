"""Checks for lab 12: the parts around a sandbox."""

from collections.abc import Mapping
from random import Random
from typing import Any

from ....i18n import tr
from ..comparing import Cases, Function, in_rounds, run_cases
from ..guard import Halt
from ..inputs import CHINESE_NAMES, THINGS, TOOL_NAMES, make_function, price

OPEN, CLOSE = "```python", "```"


@in_rounds
def check_take_code(random: Random) -> Cases:
    one, two = (f"print({random.choice(TOOL_NAMES)}({x!r}))" for x in random.sample(THINGS, 2))
    block, loop = f"{OPEN}\n{one}\n{CLOSE}", f"for _ in range(2):\n    {one}\n\n{two}"
    whole_line = tr("A fence counts only when it is a whole line.")
    return [  # reply, expected, cause
        (block, one, tr("Return what is between the two fences, and no more.")),
        (f"Thought: Hm.\n{block}\nDone.", one, tr("Leave out the text around the block.")),
        (f"{OPEN}\n{loop}\n{CLOSE}", loop, tr("Keep every line, with the spaces at its start.")),
        (f"{OPEN}\n  {one}\n{CLOSE}", f"  {one}", tr("Keep the lines just as they are.")),
        (f"{block}\n{OPEN}\n{two}\n{CLOSE}", one, tr("Take only the first block.")),
        (f"{CLOSE}\n{two}\n{CLOSE}\n{block}", one, tr("Look for the end only after the start.")),
        (f"Final Answer: {price(random)}", None, tr("With no block, return None.")),
        (f"{CLOSE}sh\nls\n{CLOSE}", None, tr("Only a Python block counts.")),
        (f"{OPEN}\n{one}", None, tr("A block that never closes must not run.")),
        (f"{OPEN}\n{one}  # {CLOSE}\n{CLOSE}", f"{one}  # {CLOSE}", whole_line),
        (f"I will use {OPEN}\n{block}", one, whole_line),
        (f"{OPEN}\n{one}\n{OPEN}", None, whole_line),
    ]


@in_rounds
def check_stub(random: Random) -> Cases:
    name, thing = random.choice(TOOL_NAMES + CHINESE_NAMES), random.choice(THINGS)
    words, typed = f"Look up one {thing}.", f"item: str, count: int = {random.randrange(9)}"
    quoted = f'"""{words}"""'
    for parameters, returns, docstring, body, cause in (
        ("item", "", words, quoted, tr("Write the `def` line, and then the docstring's line.")),
        (typed, "", words, quoted, tr("Keep the types and the default values.")),
        ("", "list[str]", words, quoted, tr("Keep the type of the result.")),
        ("item", "", f"{words}\nMore.\n\nEnd.", quoted, tr("Show only the first line.")),
        ("item", "", f"\n    {words}\n    ", quoted, tr("Leave out the space before the words.")),
        ("item", "", None, "...", tr("With no docstring, the second line has `...`.")),
    ):
        function = make_function(name, parameters, docstring, returns=returns)
        head = f"def {name}({parameters}){returns and ' -> '}{returns}:"
        yield function, f"{head}\n    {body}", cause


@in_rounds
def check_observation(random: Random) -> Cases:
    nothing = "The code printed nothing."
    thing, cost = random.choice(THINGS), price(random)
    line, number = f"{thing} {cost}", float(cost)
    size, only_end = len(line), tr("Remove all line breaks at the end, and nothing else.")
    return [  # printed, value, limit, expected, cause
        (f"{line}\n", None, 99, line, tr("With no value, show only what was printed.")),
        ("", number, 99, cost, tr("With nothing printed, show only the value.")),
        (f"{line}\n", number, 99, f"{line}\n{cost}", tr("Show the value on a new line.")),
        (line, number, 99, f"{line}\n{cost}", tr("Show the value on a new line.")),
        ("", thing, 99, repr(thing), tr("Show the value with `repr`.")),
        (f"{line}\n", thing, 99, f"{line}\n{thing!r}", tr("Show the value with `repr`.")),
        (f"\n {line} \n\n", None, 99, f"\n {line} ", only_end),
        ("\n", number, 99, cost, tr("Line breaks alone are not text.")),
        *(("", v, 99, repr(v), tr("Only `None` means no value.")) for v in (0, False, "", ())),
        ("", None, 99, nothing, tr("Say so when there is nothing to show.")),
        ("\n", None, 99, nothing, tr("Line breaks alone are not text.")),
        (f"{line}\n", None, size - 1, f"{line[:-1]}...", tr("Cut a text that is too long.")),
        (f"{line}\n", None, size, line, tr("A text of exactly `limit` characters is not cut.")),
        (line, number, size + 2, f"{line}\n{cost[0]}...", tr("The value counts for the limit.")),
        ("", None, 5, nothing, tr("The message for an empty text is never cut.")),
    ]


def check_budgeted(answer: Function) -> str:
    def use_budgeted_tools(limit: int, calls: list[str]) -> dict[str, list[Any]]:
        """Make the calls through the learner's guards. Tell what each gave, and which tools ran."""
        ran: list[str] = []

        def double(number: int) -> int:
            ran.append("double")
            return 2 * number

        def invert(number: int) -> float:
            ran.append("invert")
            return 1 / number

        given = {"double": double, "invert": invert}
        tools = answer(given, limit)
        if not isinstance(tools, Mapping) or tools.keys() != given.keys():
            raise Halt(tr("Return a dict with the same names as `tools`."))
        if given != {"double": double, "invert": invert}:
            raise Halt(tr("Return a new dict, and leave `tools` as it is."))
        gave = []
        for call in calls:
            before = len(ran)
            for size in (limit, limit + 9):  # other budgets, which must not change this one
                _outcome(answer(given, size), call)
            del ran[before:]
            gave.append(_outcome(tools, call))
        return {"gave": gave, "ran": ran}

    last_call = tr("The last call in the budget may run. Each budget is a new one.")
    over, one, other, fails = "RuntimeError", "double(4)", "invert(4)", "invert(0)"
    cases = [
        (limit, calls, {"gave": gave, "ran": [call[:6] for call in calls[:limit]]}, cause)
        for limit, calls, gave, cause in (
            (9, [other], [0.25], tr("Pass the arguments on, and return the result.")),
            (9, [one, other], [8, 0.25], tr("Each name must call its own tool.")),
            (9, ["double(number=4)"], [8], tr("Pass on arguments that are given by name.")),
            (9, [fails], ["ZeroDivisionError"], tr("Let a tool's own error through.")),
            (1, [one], [8], last_call),
            (3, [one] * 3, [8] * 3, last_call),
            (
                1,
                [one] * 2,
                [8, over],
                tr("Past the budget, raise RuntimeError before the tool runs."),
            ),
            (2, [one] * 5, [8, 8, over, over, over], tr("Every call past the budget is refused.")),
            (0, [one], [over], tr("A budget of 0 allows no call.")),
            (1, [one, other], [8, over], tr("All the tools share one budget.")),
            (1, [fails, other], ["ZeroDivisionError", over], tr("A call that fails counts too.")),
        )
    ]
    return run_cases(use_budgeted_tools, cases)


def _outcome(tools: Mapping[str, Function], call: str) -> Any:
    name, _, argument = call.removesuffix(")").partition("(")
    keyword, _, number = argument.rpartition("=")
    try:
        return tools[name](**{keyword: int(number)}) if keyword else tools[name](int(number))
    except ZeroDivisionError:
        return "ZeroDivisionError"
    except (NotImplementedError, RecursionError):  # kinds of RuntimeError, but no refusals
        raise
    except RuntimeError:
        return "RuntimeError"
