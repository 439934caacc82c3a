"""Run a block in pydantic-monty, from its first line to its next new call of a tool.

No tool runs here. The calls that were made before get their results from a list, so a block
needs no state besides its events. For that to work, it has no clock and a fixed random seed.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter

from .laziness import LAZY, made_lazy

RawCall = tuple[str, list[Any], dict[str, Any]]  # the tool's name, and its arguments as written
CALLS = TypeAdapter(list[RawCall])
Result = tuple[bool, Any]  # whether the call failed, and its value or what went wrong

# This runs in the sandbox, before the block. Arguments leave as JSON text, made within its limits.
PRELUDE = """
__calls__ = []

def __tool__(name):
    def call(*positional, **named):
        import json
        __calls__.append(json.dumps([name, positional, named], default=__plain__))
        if not __results__:
            __pause__(__calls__)
        failed, value = __results__.pop()
        if failed:
            raise RuntimeError(value)
        return value
    return call

def __plain__(value, list=list, str=str):
    try:
        return list(value)
    except TypeError:
        return str(value)
"""
# Monty has an `os` of its own, which is harmless. Refusing it at once saves the model a try.
IMPORTS_OS = re.compile(
    r"^[ \t]*(?:import (?:[\w. ]+,)* *os\b|from os(?:\.\w+)? import )", re.MULTILINE
)
UNKNOWN_FUNCTION = r"^NotImplementedError: external function ('\w+').*"  # inside a generator
NO_IMPORT = "The code cannot import {}. Use plain Python and the tools."
NO_ACCESS = "The code has no files, network, environment or clock. Use the tools."
NO_NAME = "Each block starts with no variables. The tools are: {}."
TOO_SLOW = "The code ran for too long, and was stopped. Look for a loop that never ends."
TOO_BIG = "The code used too much memory, and was stopped."
TOO_LOUD = "The code printed too much, and was stopped. Print only what you need."
CRASHED = "The sandbox could not run this code. Write it in a simpler way."
BLOCK = "<python-input-1>"  # Monty's name for what is fed after the prelude
NOT_SHOWN = "[a value that cannot be shown: use print]"
SAMPLE = 200  # characters that are kept of a flood, or of an error's message


@dataclass(frozen=True)
class Limits:
    """What one block may use."""

    max_seconds: float = 2
    max_memory: int = 50_000_000  # bytes
    max_output: int = 2_000  # characters
    max_calls: int = 100

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            kinds = (int, float) if name == "max_seconds" else (int,)
            if type(limit) not in kinds or not 0 < limit < 10**12:
                raise ValueError(f"{name} must be a positive {kinds[-1].__name__}, not {limit!r}.")


@dataclass(frozen=True)
class Outcome:
    """If `calls` is longer than the list of results, the block waits for the first extra one."""

    calls: Sequence[RawCall] = ()
    output: str = ""
    error: str = ""


class Stop(Exception):
    """The block may not go on. Its own `except` cannot catch this, which is raised out here."""


def require_monty() -> None:
    try:
        import pydantic_monty  # noqa: F401
    except ImportError:
        raise ImportError(
            "The sandbox needs pydantic-monty. In the course, run: python course.py extras\n"
            'Elsewhere, run: pip install "pydantic-monty>=1.7,<2"'
        ) from None


def replay(code: str, tools: Sequence[str], results: Sequence[Result], limits: Limits) -> Outcome:
    import pydantic_monty as monty

    code = code.encode(errors="replace").decode()  # half a character cannot be sent
    if found := IMPORTS_OS.search(code):
        return Outcome(
            error=_on_line(code.count("\n", 0, found.start()) + 1, NO_IMPORT.format("os"))
        )
    try:
        lazy = made_lazy(code) if "for" in code else code
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        lazy = None  # it runs, so that Monty can name a syntax error, but it may call no tool
    output = Output(limits.max_output)
    bounds: Any = {"max_feed_duration_secs": limits.max_seconds, "max_memory": limits.max_memory}
    world: Any = {"datetime": "call_host", "sleep": "zero", "random_start": {"seed": code}}
    with monty.Monty() as pool, pool.checkout(limits=bounds, os_policy=world) as session:
        try:
            prelude = LAZY + PRELUDE + "".join(f"{name} = __tool__({name!r})\n" for name in tools)
            session.feed_run(prelude, inputs={"__results__": list(reversed(results))})
            written, error = _drive(session, lazy or code, tools, output)
            if written and not lazy:
                raise Stop(CRASHED)
            calls = CALLS.validate_python(list(map(json.loads, written)))
        except Stop as stop:
            calls, error = [], str(stop)
        except (monty.MontyError, TypeError, ValueError, RecursionError) as failure:
            calls, error = [], _limit_met(failure) or CRASHED
    if output.is_full():  # whatever came after the flood depends on the speed of the machine
        return Outcome(output=f"{output.text[: min(SAMPLE, output.limit)]}...", error=TOO_LOUD)
    if error in (TOO_SLOW, TOO_BIG):  # and so does what was printed before these
        return Outcome(error=error)
    return Outcome(calls, output.text, error)


@dataclass
class Output:
    """What the block prints, and the value of its last line. Past the limit, nothing is kept."""

    limit: int
    text: str = ""

    def is_full(self) -> bool:
        return len(self.text.removesuffix("\n")) > self.limit

    def print(self, stream: str, text: str) -> None:
        self.text += "" if self.is_full() else text

    def show(self, value: Any) -> None:
        """Piece by piece, since a small list that repeats its parts can be vast."""
        encoder = json.JSONEncoder(ensure_ascii=False, default=_plain)
        self.text += "" if self.text[-1:] in "\n" else "\n"
        try:
            for piece in [value] if isinstance(value, str) else encoder.iterencode(value):
                if self.is_full():
                    return
                self.text += piece
        except (TypeError, ValueError, RecursionError):
            self.text += NOT_SHOWN


def _plain(value: Any) -> Any:
    if isinstance(value, date | time | timedelta | Decimal):
        return str(value)
    return sorted(value, key=str)  # a set, in the same order in every process


def _drive(session: Any, code: str, tools: Sequence[str], output: Output) -> tuple[Any, str]:
    """Feed the code, and answer what it asks of the world. Gives its calls, and any error."""
    import pydantic_monty as monty

    error = ""
    try:
        at = session.feed_start(code, print_callback=output.print)
        while not isinstance(at, monty.MontyComplete):
            if isinstance(at, monty.NameLookupSnapshot):
                at = at.resume()  # with no value, which is a NameError
            elif not isinstance(at, monty.FunctionSnapshot):
                raise Stop(CRASHED)
            elif at.is_os_function:
                is_import = at.function_name == "import"
                why = NO_IMPORT.format(at.args[0][:SAMPLE]) if is_import else NO_ACCESS
                raise Stop(_on_line(code.encode()[: at.position.start].count(b"\n") + 1, why))
            elif at.function_name == "__pause__" and at.args:
                return at.args[0], ""
            else:
                at = at.resume(
                    {"exception": NameError(f"name '{at.function_name}' is not defined")}
                )
        if at.output is not None:
            output.show(at.output)
    except (monty.MontySyntaxError, monty.MontyRuntimeError) as failure:
        if limit := _limit_met(failure):
            raise Stop(limit) from None
        lines = [frame.line for frame in failure.traceback() if frame.filename == BLOCK]
        error = _on_line(lines[-1] if lines else None, _message(failure.display("type-msg"), tools))
    # Monty cannot pause inside `map` or `key=`, and raises there. The call is in the list even so.
    return session.feed_run("__calls__"), error


def _on_line(line: int | None, why: str) -> str:
    return f"Error on line {line}: {why}" if line else f"Error: {why}"


def _message(message: str, tools: Sequence[str]) -> str:
    message = re.sub(UNKNOWN_FUNCTION, r"NameError: name \1 is not defined", message)
    if message.startswith("NameError"):
        return f"{message[:SAMPLE]}. {NO_NAME.format(', '.join(tools) or '(none)')}"
    return message if len(message) <= 5 * SAMPLE else f"{message[: 5 * SAMPLE]}..."


def _limit_met(failure: Exception) -> str:
    """Our own words, since Monty's hold the bytes and the milliseconds that it measured."""
    if getattr(failure, "timed_out", False) or re.match("TimeoutError: .*time limit", str(failure)):
        return TOO_SLOW
    return TOO_BIG if str(failure).startswith("MemoryError") else ""
