"""Call a learner's function on many inputs, and report the simplest on which it is wrong."""

import copy
import inspect
import linecache
import re
import traceback
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pprint import pformat
from random import Random
from typing import Any

from ...i18n import tr
from ..practice.rules import content_of
from .guard import Halt, Outcome, is_learners, is_slip, run_guarded
from .verdict import NotAttempted, Rows, Wrong

Function = Callable[..., Any]
# A case is a row: the arguments, then the expected result, and then the cause, which says why an
# answer that gets simpler cases right would get this one wrong.
Case = tuple[Any, ...]
Cases = Iterable[Case]
ENDLESS = tr(
    "Your code was still running after a very large number of steps, so the check stopped it. "
    "Look for a loop whose condition never changes."
)


@dataclass(frozen=True)
class Raises:
    """Expect an exception, where a case would usually expect a value."""

    kind: type[BaseException] = ValueError

    def __repr__(self) -> str:
        return tr("a {kind}").format(kind=self.kind.__name__)


@dataclass(frozen=True)
class Such:
    """Expect any value that fits a description.

    `fault` gives None for a value that fits. Otherwise it says what is wrong, or gives "" to
    leave that to the case.
    """

    description: str
    fault: Callable[[Any], str | None]

    def __repr__(self) -> str:
        return self.description


def rounds(count: int = 5) -> list[Random]:
    """One source of randomness for each round. Seeded, so a check gives one verdict everywhere."""
    return [Random(seed) for seed in range(count)]


def in_rounds(cases_of: Callable[[Random], Cases]) -> Callable[[Function], str]:
    """Make a check from a function that gives one round of cases."""
    return lambda answer: run_cases(answer, [case for r in rounds() for case in cases_of(r)])


def run_cases(function: Function, cases: Cases) -> str:
    """Raise Wrong for the simplest case that fails. Otherwise, say what was tried.

    Causes are tried in the order in which they are listed, so list the plain case first. Of the
    cases with one cause, the shortest comes first.
    """
    by_cause: dict[str, list[Case]] = {}
    for case in cases:
        by_cause.setdefault(case[-1], []).append(case)
    ordered = [case for alike in by_cause.values() for case in sorted(alike, key=_length)]
    try:
        for case in ordered:
            run_case(function, case)
    except Wrong as wrong:
        if kind := _always_raised(function, ordered):  # then no case's cause is the true one
            cause = tr(
                "Your code raised {kind} on every input. Start with the line that raised it."
            )
            raise Wrong(cause.format(kind=kind), wrong.rows) from None
        raise
    return tr("Right on all {count} inputs.").format(count=len(ordered))


def _length(case: Case) -> int:
    return len(repr(_readable(case[:-2])))


def _always_raised(function: Function, cases: list[Case]) -> str | None:
    kinds = set()
    for *arguments, expected, _ in cases:
        if not isinstance(expected, Raises):
            outcome = run_guarded(partial(function, *copy.deepcopy(arguments)))
            if not isinstance(outcome.error, Exception) or interruption(outcome):
                return None
            kinds.add(type(outcome.error).__name__)
    return kinds.pop() if len(kinds) == 1 else None


def run_case(function: Function, case: Case) -> Any:
    arguments, (expected, cause) = case[:-2], case[-2:]
    given = copy.deepcopy(arguments)
    outcome = run_guarded(partial(function, *given))
    if fault := _fault(outcome, expected, cause):
        rows = [(tr("Expected"), show(expected)), *what_came_back(outcome)]
    elif repr(_readable(given)) != repr(_readable(arguments)):
        fault = tr("Your function changed its input, which the caller still needs. Work on a copy.")
        rows = [(tr("Afterwards"), show(given))]
    else:
        return outcome.value
    raise Wrong(fault, [(tr("Input"), show_call(function, arguments)), *rows])


def _fault(outcome: Outcome, expected: Any, cause: str) -> str | None:
    if isinstance(expected, Raises):
        is_raised = isinstance(outcome.error, expected.kind)
        return None if is_raised else interruption(outcome) or crash(outcome, cause) or cause
    slip = interruption(outcome) or hidden_crash(outcome, outcome.value)
    if fault := slip or crash(outcome, cause):
        return fault
    if outcome.value is None and expected is not None:
        if outcome.printed:
            words = tr("Your function returned None. Printing a value does not return it. {cause}")
        elif expected is False:
            words = tr(
                "Return `False` here, and not `None`. Is a `return` missing, or a `bool(...)`?"
            )
        else:
            words = tr("Your function returned None. {cause}")
        return words.format(cause=cause)
    if not isinstance(expected, Such):
        return None if plain(outcome.value) == plain(expected) else cause
    try:
        fault = expected.fault(plain(outcome.value))
    except (AttributeError, LookupError, TypeError, ValueError):
        fault = tr("The result has a different shape from the example's. {cause}")
        return fault.format(cause=cause)
    return None if fault is None else fault or cause


def crash(outcome: Outcome, cause: str = "") -> str | None:
    if outcome.error is None:
        return None
    kind = type(outcome.error).__name__
    return tr("Your code raised {kind}. {cause}").format(kind=kind, cause=cause).strip()


def plain(value: Any) -> Any:
    """One form for what is the same answer: a list for a tuple, and text for a message's parts."""
    if isinstance(value, (list, tuple, deque)):
        return [plain(item) for item in value]
    if isinstance(value, dict) and "role" in value and "content" in value:
        return value | {"content": content_of(value)}
    return value


def hidden_crash(outcome: Outcome, passed_on: object) -> str | None:
    """An `except` that is meant for a tool's errors also catches the learner's own mistakes."""
    if is_slip(outcome.caught) and (
        isinstance(outcome.caught, NameError) or _words(outcome.caught) in _words(passed_on)
    ):
        return tr(
            "Your own code raised {kind}, and your `except` treated it as "
            "a fault of the tool or the model. Fix the line that raised it."
        ).format(kind=type(outcome.caught).__name__)
    return None


def _words(value: object) -> str:
    return " ".join(re.findall(r"\w+", str(value)))  # however its quotes were escaped


def interruption(outcome: Outcome) -> str | None:
    """Why the code never got as far as a right or a wrong result, if it did not."""
    if outcome.endless:
        return ENDLESS
    if inspect.isgenerator(outcome.value) or inspect.iscoroutine(outcome.value):
        outcome.value.close()
        return tr("Write a plain function here, with `return`, and with no `yield` or `async`.")
    match outcome.error:
        case NotImplementedError() as error:
            if name := _stub_name(error):
                message = tr("`{name}` still begins with `raise NotImplementedError`.")
                raise NotAttempted(message.format(name=name))
            return tr("Your code reached `raise NotImplementedError`. Delete that line.")
        case Halt() as error:
            return str(error)
        case SystemExit():
            return tr("Your code called `exit`, which would end the whole program. Return instead.")
        case KeyboardInterrupt():
            return tr(
                "You stopped the check here. If it was stuck in a regular expression, look for a "
                "repeat inside a repeat, such as `(.+)*`."
            )
        case NameError(name=str(name)):
            message = tr("Python does not know `{name}`. Import it, or run the cell that sets it.")
            return message.format(name=name)
    return None


def _stub_name(error: BaseException) -> str | None:
    """The function that raised this, if it did so in its very first statement."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    code = frame.f_code
    body = [number for *_, number in code.co_lines() if number and number > code.co_firstlineno]
    return code.co_name if line <= min(body, default=line) else None


def what_came_back(outcome: Outcome) -> Rows:
    rows = []
    if outcome.error is None:
        rows.append((tr("Got"), show(outcome.value)))
    elif not isinstance(outcome.error, Halt):
        rows.append((tr("Raised"), f"{type(outcome.error).__name__}: {outcome.error}"))
    if outcome.error is not None and (line := _last_line(outcome.error)):
        rows.append((tr("At"), line))
    if caught := outcome.caught:
        rows.append((tr("Caught"), f"{type(caught).__name__}: {caught}\n{_last_line(caught)}"))
    if outcome.printed:
        rows.append((tr("Printed"), outcome.printed))
    return rows


def _last_line(error: BaseException) -> str:
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_learners(filename := frame.f_code.co_filename):
            linecache.checkcache(filename)
            source = linecache.getline(filename, number or 0).strip()
            place = tr("line {number}, in {name}").format(number=number, name=frame.f_code.co_name)
            return f"{place}: {source}" if source else place
    return ""


def show(value: Any) -> str:
    if isinstance(value, str):
        return repr(value)
    return pformat(_readable(value), width=90, sort_dicts=False)


def show_call(function: Function, arguments: tuple[Any, ...]) -> str:
    name, shown = getattr(function, "__name__", "function"), [show(each) for each in arguments]
    if sum(map(len, shown)) < 90 or (len(shown) == 1 and "\n" not in shown[0]):
        return f"{name}({', '.join(shown)})"
    lines = ",\n".join(shown).replace("\n", "\n    ")
    return f"{name}(\n    {lines},\n)"


class _Bare(str):
    def __repr__(self) -> str:
        return str(self)


def _readable(value: Any) -> Any:
    """Functions appear as their signatures, and not as addresses in memory."""
    if inspect.isfunction(value):
        return _Bare(f"<{value.__name__}{inspect.signature(value)}>")
    if type(value) is set and value:  # even a copy of a set can come in another order
        return _Bare(f"{{{', '.join(sorted(map(repr, value)))}}}")
    if type(value) is dict:
        return {key: _readable(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_readable, value))
    return value
