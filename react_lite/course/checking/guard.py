"""Run a learner's function so that whatever it does, the kernel survives and can report it."""

import builtins
import io
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from ...i18n import tr

MAX_STEPS = 500_000  # counting steps gives the same verdict on a fast machine and a slow one
MAX_SECONDS = 20  # for a loop that sleeps
MAX_PRINTED = 400
LIBRARIES = (
    "<frozen",
    str(Path(__file__).parents[2]),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(io.__file__).parent),
)


class Halt(BaseException):
    """Stops the learner's code. It is not an `Exception`, so `except Exception` lets it through."""


@dataclass(frozen=True)
class Outcome:
    value: Any
    error: BaseException | None
    printed: str
    endless: bool
    caught: Exception | None = None  # the latest that the learner's own code caught


@cache
def is_learners(filename: str) -> bool:
    return not filename.startswith(LIBRARIES) and "site-packages" not in filename


def is_slip(error: BaseException | None) -> bool:
    """Whether this comes from a mistake in the code itself, such as a mistyped name."""
    raised_text = isinstance(error, TypeError) and "must derive from BaseException" in str(error)
    return raised_text or isinstance(error, (NameError, AttributeError))


def run_guarded(work: Callable[[], Any]) -> Outcome:
    value, error, printed, budget = None, None, _Printed(), _Budget()
    with (
        replaced(sys, stdout=printed, stderr=printed),
        replaced(builtins, input=_no_keyboard, exit=sys.exit, quit=sys.exit),
        replaced(sys.modules["__main__"], exit=sys.exit, quit=sys.exit),  # IPython's end the kernel
    ):
        previous = sys.gettrace()
        sys.settrace(budget.trace)
        try:
            value = work()
        except BaseException as raised:  # sys.exit and the Stop button too
            error = raised
        finally:
            budget.watching = False
            sys.settrace(previous)
    caught = None if budget.raised is error else budget.raised
    return Outcome(value, error, printed.text, budget.spent, caught)


class _Budget:
    def __init__(self) -> None:
        self.steps = 0
        self.deadline = time.monotonic() + MAX_SECONDS
        self.spent = False
        self.watching = True
        self.raised: Exception | None = None

    def trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        if not (self.watching and is_learners(frame.f_code.co_filename)):
            return None
        frame.f_trace_opcodes = True  # `while True: pass` never reaches a new line
        if event == "exception" and issubclass(arg[0], Exception) and arg[0] is not StopIteration:
            # A mistake in the code is not replaced, since it may be the cause of later errors.
            self.raised = self.raised if is_slip(self.raised) else arg[1]
        if event in ("line", "opcode"):
            self.steps += 1
            if self.steps > MAX_STEPS or time.monotonic() > self.deadline:
                self.spent = True
                raise _OutOfBudget(self)
        return self.trace


class _OutOfBudget(Halt):
    """Python stops tracing once a trace function raises, and a bare `except:` swallows this.

    Being swallowed frees it, so that is the moment to trace again. The next line then raises
    another, from outside the `try`.
    """

    def __del__(self) -> None:
        budget = self.args[0]
        if budget.watching:
            frame = sys._getframe().f_back
            while frame and frame.f_code is not run_guarded.__code__:
                frame.f_trace = budget.trace
                frame = frame.f_back
            sys.settrace(budget.trace)


class _Printed(io.StringIO):
    """Keeps the end of what is printed."""

    text = ""

    def write(self, text: str) -> int:
        kept = self.text + text
        self.text = kept if len(kept) <= MAX_PRINTED else "…" + kept[-MAX_PRINTED:]
        return len(text)

    def reconfigure(self, **settings: object) -> None:
        """Scripts call this on the real stdout, to choose an encoding."""


def _no_keyboard(prompt: object = "") -> str:
    raise Halt(tr("Your code called input(), but nobody types during a check. Use the arguments."))


@contextmanager
def replaced(module: ModuleType, **values: object) -> Iterator[None]:
    """For a while, give other values to those of these names that the module has."""
    before = {name: vars(module)[name] for name in values if name in vars(module)}
    vars(module).update({name: values[name] for name in before})
    try:
        yield
    finally:
        vars(module).update(before)
