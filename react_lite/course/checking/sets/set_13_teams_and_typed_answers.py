"""Checks for lab 13: checking an answer, correcting it, an agent as a tool, and a team's bill."""

import inspect
import json
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import Any

from ....i18n import tr
from ....tools import ToolError
from ..comparing import Case, Cases, Function, Raises, Such, in_rounds, rounds, run_cases
from ..guard import Halt
from ..inputs import THINGS, TOOL_NAMES, Json, mentions, price


def _naming(*fields: str) -> Such:
    """One fault for each of these fields, in any order and in the learner's own words."""

    def fault(faults: Any) -> str | None:
        if isinstance(faults, list) and len(faults) == len(fields):
            for order in permutations(faults):
                if all(mentions(f).fault(t) is None for f, t in zip(fields, order, strict=True)):
                    return None
        return ""

    wanted = tr("a list with one text for each of {fields}, which names it")
    return Such(wanted.format(fields=list(fields)), fault)


@in_rounds
def check_faults_in(random: Random) -> Cases:
    one, two = random.sample(THINGS, 2)
    count, cost = random.randrange(2, 90), float(price(random))
    no_object = tr("JSON that is not an object gets one fault, with the word `JSON` in it.")
    each = tr("Give one fault for each field that is missing or wrong, and not only the first.")
    a_boolean = tr("`true` is not a number, though Python's `isinstance(True, int)` is true.")
    for value, fields, expected, cause in (
        ({one: count}, {one: int}, [], tr("An answer that fits has no faults.")),
        ({one: cost, two: "x"}, {one: float, two: str}, [], tr("Each field has its own type.")),
        ({one: True}, {one: bool}, [], tr("`true` fits a `bool`.")),
        ({}, {one: int}, _naming(one), tr("A missing field is a fault that names the field.")),
        ({}, {one: str}, _naming(one), tr("A missing field is a fault that names the field.")),
        ({one: f"{count}"}, {one: int}, _naming(one), tr("Digits in quotes are not a number.")),
        ({one: f"{cost}"}, {one: float}, _naming(one), tr("Digits in quotes are not a number.")),
        ({one: count}, {one: str}, _naming(one), tr("A number is not text.")),
        ({one: None}, {one: str}, _naming(one), tr("`null` fits none of the four types.")),
        ({one: count + 0.5}, {one: int}, _naming(one), tr("An `int` has no decimals.")),
        ({one: count}, {one: float}, [], tr("A whole number also fits a `float`.")),
        ({one: 0, two: ""}, {one: int, two: str}, [], tr('`0` and `""` are not missing.')),
        ({one: True}, {one: int}, _naming(one), a_boolean),
        ({one: True}, {one: float}, _naming(one), a_boolean),
        ({one: 1}, {one: bool}, _naming(one), tr("Only `true` and `false` fit a `bool`.")),
        ({one: count, two: 1}, {one: int}, [], tr("Ignore a field that was not asked for.")),
        ({one: count}, {one: int, two: int}, _naming(two), tr("Check every field.")),
        ({one: "x"}, {one: int, two: int}, _naming(one, two), each),
        ([one], {one: int}, _naming("JSON"), no_object),
        (count, {one: int, two: int}, _naming("JSON"), no_object),
    ):
        yield json.dumps(value, ensure_ascii=False), fields, expected, cause
    no_json = tr("Text that is not JSON gets one fault, with the word `JSON` in it.")
    for text in (f"It is {count}.", "", f'{{"{one}": {count}'):
        yield text, {one: int, two: int}, _naming("JSON"), no_json


def _complaint(reply: str) -> str:
    return f"{reply!r} is not a whole number."


@dataclass(repr=False)
class Replies:
    """A scripted model: it gives its replies in order, as long as it is sent the whole history."""

    question: str
    replies: tuple[str, ...]
    too_many: str  # what to say of a request after those
    made: int = 0

    def __call__(self, history: list[str]) -> str:
        if self.made == len(self.replies):
            raise Halt(self.too_many)
        due = [self.question]
        for reply in self.replies[: self.made]:
            due += [reply, _complaint(reply)]
        if not isinstance(history, (list, tuple)) or list(history) != due:
            message = tr(
                "Request {number} was {history!r}, and not {due!r}. Send the question, "
                "and then each bad reply followed by the text of its error."
            )
            raise Halt(message.format(number=self.made + 1, history=history, due=due))
        self.made += 1
        return self.replies[self.made - 1]

    def __repr__(self) -> str:
        listed = ", ".join(map(repr, self.replies))
        return tr("<replies {replies}, one for each request>").format(replies=listed)


def whole_number(text: str) -> int:
    if not text.isdigit():
        raise ValueError(_complaint(text))
    return int(text)


def has_a_bug(text: str) -> int:
    raise KeyError(text)


def fails_to_ask(history: list[str]) -> str:
    raise UnicodeError("A kind of ValueError, but not from `read`.")


@in_rounds
def check_ask_until_valid(random: Random) -> Cases:
    question = f"How many of {random.choice(THINGS)}?"
    good = random.randrange(2, 90)
    bad, worse = f"{good} boxes", f"About {good}"
    give_up = tr("After `tries` bad replies, raise a `ValueError`.")
    bug = tr("Only a `ValueError` means a bad reply. Let any other exception through.")
    for replies, read, tries, expected, cause in (
        ((f"{good}",), whole_number, 1, good, tr("Return what `read` gives, and not the text.")),
        ((f"{good}",), whole_number, 3, good, tr("Stop at the first reply that can be read.")),
        (("0",), whole_number, 3, 0, tr("A value such as 0 is a good answer too.")),
        (("null",), json.loads, 3, None, tr("Even `None` is a good answer, if `read` returns it.")),
        ((bad, f"{good}"), whole_number, 2, good, tr("After a bad reply, ask again.")),
        ((bad, worse, f"{good}"), whole_number, 3, good, tr("Ask up to `tries` times.")),
        ((bad,), whole_number, 1, Raises(), give_up),
        ((bad, worse), whole_number, 2, Raises(), give_up),
        ((f"{good}",), has_a_bug, 2, Raises(KeyError), bug),
    ):
        model = Replies(question, replies, cause)
        yield model, read, question, tries, expected, cause
    cause = tr("An error from `ask` is no bad reply. Keep `ask` out of the `try`.")
    yield fails_to_ask, whole_number, question, 2, Raises(UnicodeError), cause


@dataclass(frozen=True)
class Finished:
    """As much of a Run as the task promises."""

    answer: str | None
    status: str


@dataclass(repr=False)
class Answers:
    """A scripted agent, which knows some questions and expects each of them once."""

    runs: dict[str, Finished]

    def run(self, question: str) -> Finished:
        if not isinstance(question, str) or question not in self.runs:
            message = tr(
                "The agent was asked {question!r}. Run it once for each call of the tool, "
                "with the question unchanged."
            )
            raise Halt(message.format(question=question))
        return self.runs.pop(question)

    def __repr__(self) -> str:
        return "<agent>"


def _is_tool(name: str, description: str) -> Such:
    """A function that the lead can be told about."""

    def fault(helper: Any) -> str | None:
        if not callable(helper):
            return tr("Return the function itself, with no parentheses after it.")
        if getattr(helper, "__name__", None) != name:
            return tr("Set the function's `__name__`. The lead calls the tool by that name.")
        if inspect.getdoc(helper) != description:
            return tr("Set the function's `__doc__`. It tells the lead what the helper knows.")
        if list(inspect.signature(helper).parameters) != ["question"]:
            return tr("The function has one parameter, called `question`.")
        return None

    wanted = tr("a function {name}(question), with the docstring {description!r}")
    return Such(wanted.format(name=name, description=description), fault)


def check_as_tool(answer: Function) -> str:
    cases = []
    for random in rounds():
        name, thing = random.choice(TOOL_NAMES), random.choice(THINGS)
        description = f"Knows the {thing}."
        cause = tr("Return a function that stands for the agent.")
        cases.append((Answers({}), name, description, _is_tool(name, description), cause))
    run_cases(answer, cases)

    def call_the_tool(runs: dict[str, Finished]) -> list[str]:
        helper, results = answer(Answers(dict(runs)), "desk", "Knows things."), []
        answer(Answers({}), "other", "Knows nothing.")  # which must not change the first
        for question in runs:
            try:
                results.append(helper(question=question))
            except ToolError as error:
                results.append(f"ToolError: {error}")
        return results

    calls: list[Case] = []
    for random in rounds():
        one, two = (f"Price of {thing}?" for thing in random.sample(THINGS, 2))
        a, b = (f"{number} yuan" for number in random.sample(range(2, 90), 2))
        said = {text: Finished(text, "answered") for text in (a, b, "")}
        for runs, expected, cause in (
            ({one: said[a]}, [a], tr("The tool returns the run's answer, and nothing else.")),
            ({one: said[a], two: said[b]}, [a, b], tr("Each call of the tool is a new run.")),
            ({one: said[""]}, [""], tr("An empty answer is an answer. Only `None` is not.")),
        ):
            calls.append((runs, expected, cause))
        for status in ("stuck", "step_limit", "token_limit"):
            cause = tr("With no answer, raise a `ToolError` whose message holds the run's status.")
            calls.append(({one: Finished(None, status)}, _tool_error(status), cause))
    run_cases(call_the_tool, calls)
    return tr("Right on all {count} inputs.").format(count=len(cases) + len(calls))


def _tool_error(status: str) -> Such:
    def fault(results: list[str]) -> str | None:
        return mentions("ToolError", status).fault(results[0])

    return Such(tr("a ToolError with {status!r} in its message").format(status=status), fault)


def _run(agent: str, tokens: list[int], *helpers: Json) -> Json:
    return {"agent": agent, "tokens": tokens, "helpers": list(helpers)}


@in_rounds
def check_tokens_by_agent(random: Random) -> Cases:
    lead, desk, other = random.sample(("lead", "sales", "shipping", "warehouse", "仓库"), 3)
    a, b, c, d = random.sample(range(100, 900), 4)
    twice = tr("An agent can run more than once. Add up all of its runs.")
    return [  # run, expected, cause
        (_run(lead, [a]), {lead: a}, tr("A run with no helpers has one entry.")),
        (_run(lead, [a, b]), {lead: a + b}, tr("Add up all the replies of a run.")),
        (_run(lead, []), {lead: 0}, tr("An agent with no replies is listed, with 0.")),
        (
            _run(lead, [a], _run(desk, [b])),
            {lead: a, desk: b},
            tr("A helper's tokens go under its own name, and not under its lead's."),
        ),
        (
            _run(lead, [a], _run(desk, [b]), _run(other, [c])),
            {lead: a, desk: b, other: c},
            tr("Count every helper."),
        ),
        (
            _run(lead, [a], _run(desk, [b], _run(other, [c]))),
            {lead: a, desk: b, other: c},
            tr("A helper can have helpers of its own."),
        ),
        (_run(lead, [a], _run(desk, [b]), _run(desk, [c])), {lead: a, desk: b + c}, twice),
        (
            _run(lead, [a], _run(desk, [b], _run(lead, [c], _run(desk, [d])))),
            {lead: a + c, desk: b + d},
            tr("The same agent can appear at several depths. Add up all of its runs."),
        ),
        (
            _run(lead, [a], _run(desk, [])),
            {lead: a, desk: 0},
            tr("A helper with no replies is listed, with 0. Adding `Counter`s drops a 0."),
        ),
    ]
