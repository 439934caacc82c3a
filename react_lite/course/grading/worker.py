"""The process in which one hand-in runs, and meets our own checks."""

import faulthandler
import json
import os
import pickle
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from ..checking.sets import AGENT_FILE, CAPSTONE, checks_of, judge
from ..checking.solutions import defines
from .submissions import Cell, Mark

OWN_CODE = re.compile(r"^(?![ \t]*(#|exercises\.\w+(\.\w+)?\(|$))", re.MULTILINE)  # not a hint
MAX_DETAIL = 160


class Shell(InteractiveShell):
    def enable_gui(self, gui: object = None) -> None:
        """`%matplotlib inline` calls this."""

    ask_exit = staticmethod(sys.exit)  # and `exit()` this


def main() -> None:
    exercise_set, cells, modules, seconds, lost = pickle.load(sys.stdin.buffer)
    log, names = os.fdopen(os.dup(1), "w"), checks_of(exercise_set)
    shell: Any = Shell.instance()
    for stream in (1, 2):  # nobody reads the outputs, which may be endless
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    os.chdir(folder := tempfile.mkdtemp())
    sys.path.append(folder)
    for name, content in modules.items():
        Path(name).write_bytes(content)
    marks: dict[str, Mark] = {}
    broken: dict[int, str] = {}  # what went wrong in a cell, by its number

    def begin(step: str) -> bool:
        """If we die in this step, the grader finds its name, and starts again without it."""
        print(json.dumps([step, marks]), file=log, flush=True)
        faulthandler.dump_traceback_later(seconds, exit=True)  # even inside a runaway regex
        return step not in lost

    def run(number: int) -> None:
        broken.pop(number, None)
        if not begin(step := f"Cell {number}"):
            broken[number] = lost[step]
        elif not (result := shell.run_cell(cells[number - 1][0], store_history=True)).success:
            error = result.error_before_exec or result.error_in_exec
            broken[number] = f"{step} raised {_brief(f'{type(error).__name__}: {error}')}."

    def check(name: str) -> Mark:
        if not begin(step := f"The check of {name}"):
            return "failed", lost[step]
        answer = AGENT_FILE if exercise_set == CAPSTONE else shell.user_ns.get(name)
        verdict = None if answer is None else judge(exercise_set, name, answer)
        if verdict is None or verdict.status == "not_attempted":
            faults = [broken[number] for number in broken if defines(cells[number - 1][0], name)]
            missing = "" if verdict else f"The notebook does not define {name}."
            return ("failed", faults[-1]) if faults else ("not_attempted", missing)
        rows = [f"{label}: {_brief(text)}." for label, text in verdict.rows]
        reason = " ".join([*verdict.message.split(), *rows, *[*broken.values()][:3]])
        return verdict.status, reason if verdict.status == "failed" else ""

    due = {name: _end_of_part(cells, name) for name in names}
    for number in range(len(cells) + 1):
        if number and OWN_CODE.search(cells[number - 1][0]):
            run(number)
        for name in [name for name in names if due[name] == number]:
            marks[name] = check(name)
    # A learner runs cells in any order, so an answer may rely on a later one.
    for number in [number for number in broken if "raised NameError" in broken[number]]:
        run(number)
    for name in [name for name in names if marks[name][0] == "failed" and exercise_set != CAPSTONE]:
        marks[name] = check(name)
    begin("")
    os._exit(0)  # with no wait for a thread that the hand-in left running


def _end_of_part(cells: tuple[Cell, ...], name: str) -> int:
    """The last cell that counts for an answer, since a later answer may reuse a helper's name."""
    last = max((n for n, (code, _) in enumerate(cells) if defines(code, name)), default=len(cells))
    others = (n for n, (_, exercise) in enumerate(cells) if n > last and exercise not in ("", name))
    return next(others, len(cells))


def _brief(text: str) -> str:
    line = " ".join(text.split()).rstrip(":.")
    return line if len(line) <= MAX_DETAIL else f"{line[:MAX_DETAIL]}…"
