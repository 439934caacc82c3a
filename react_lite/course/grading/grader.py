"""Run one notebook's code in a fresh kernel, and put our own checks to what it defines."""

import ast
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..checking.sets import AGENT_FILE, CAPSTONE, checks_of, judge
from ..checking.solutions import defines
from ..checking.verdict import WORDS, Status
from .submissions import Cell, Submission, end_of_part

if TYPE_CHECKING:
    from .kernel import Kernel

MAX_RESTARTS = 5
MAX_DETAIL = 160
Mark = tuple[Status, str]  # and the reason, which a failure always has
Step = Cell | str  # a cell to run, or the name of an exercise to check


@dataclass(frozen=True)
class Report:
    submission: Submission
    marks: dict[str, Mark]
    problems: list[str]


def grade(submission: Submission, seconds: float) -> Report:
    names = list(checks_of(submission.exercise_set)) if submission.exercise_set else []
    marks: dict[str, Mark] = {}
    problems = [submission.problem] if submission.problem else []
    if not problems:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, content in submission.modules.items():
                Path(folder, name).write_bytes(content)
            marks, problems = _run(submission, names, Path(folder), seconds)
    unreached: Mark = ("failed", problems[-1] if problems else "")
    marks = {name: _beside_card(marks.get(name, unreached), submission, name) for name in names}
    if submission.exercise_set == CAPSTONE and AGENT_FILE not in submission.modules:
        problems.append(f"There is no {AGENT_FILE} beside it.")
    return Report(submission, marks, problems)


def _beside_card(mark: Mark, submission: Submission, name: str) -> Mark:
    """Say so if the learner last saw something else."""
    status, reason = mark
    if (card := submission.cards.get(name, WORDS[status])) == WORDS[status]:
        return mark
    cause = "That may be from before the last edit, or from other files or checks."
    return status, f'{reason} Its saved card says "{card}". {cause}'.strip()


def _run(
    submission: Submission, names: list[str], folder: Path, seconds: float
) -> tuple[dict[str, Mark], list[str]]:
    """Whatever hangs or ends the kernel is left out, and the rest runs again in a new one."""
    from .kernel import Kernel, KernelLost

    plan = _plan(submission.cells, names)
    marks: dict[str, Mark] = {}
    broken: dict[Cell, str] = {}
    lost: dict[Step, str] = {}

    def worth_a_second_look() -> list[str]:
        failed = [name for name in marks if marks[name][0] == "failed" and name not in lost]
        return failed if submission.exercise_set != CAPSTONE else []

    def steps() -> Iterator[Step]:
        yield from (step for step in plan if step not in lost and step not in marks)
        # A learner runs cells in any order, so an answer may rely on a later one.
        if again := worth_a_second_look():
            yield from [cell for cell, fault in broken.items() if "raised NameError" in fault]
            yield from again

    for _ in range(MAX_RESTARTS + 1):
        try:
            kernel = Kernel(folder)
        except RuntimeError as error:
            return marks, [*lost.values(), f"No kernel would start: {error}"]
        try:
            for step in steps():
                if isinstance(step, str):
                    mark = _check(kernel, submission, step, broken, seconds)
                    if step not in marks or mark[0] == "passed" or "NameError" in marks[step][1]:
                        marks[step] = mark
                elif (reply := kernel.run(step.code, seconds))["status"] == "error":
                    raised = _brief(f"{reply['ename']}: {reply['evalue']}").rstrip(":.")
                    broken[step] = f"Cell {step.number} raised {raised}."
                else:
                    broken.pop(step, None)
            return marks, [*lost.values()]
        except KernelLost as how:
            if isinstance(step, str):
                lost[step] = f"The check of {step} {how}."
                marks[step] = ("failed", lost[step])
            else:
                lost[step] = broken[step] = f"Cell {step.number} {how}."
        finally:
            kernel.close()
        if len(marks) == len(names) and not worth_a_second_look():
            return marks, [*lost.values()]
    return marks, [*lost.values(), f"Gave up after {MAX_RESTARTS} restarts."]


def _plan(cells: tuple[Cell, ...], names: list[str]) -> list[Step]:
    """The cells to run, with each exercise's name at the point where it is to be checked."""
    due = {name: end_of_part(cells, name) for name in names}
    steps: list[Step] = []
    for cell in cells:
        steps += [cell] if cell.code.strip() else []
        steps += [name for name in names if due[name] == cell.number]
    return steps if cells else [*names]


def _check(
    kernel: "Kernel", submission: Submission, name: str, broken: dict[Cell, str], seconds: float
) -> Mark:
    call = f"mark_in_kernel({submission.exercise_set!r}, {name!r})"
    reply = kernel.run("", seconds, f"__import__('importlib').import_module({__name__!r}).{call}")
    result: dict[str, Any] = reply.get("user_expressions", {}).get("value", reply)
    try:
        status, reason = ast.literal_eval(result["data"]["text/plain"])
    except (KeyError, ValueError, SyntaxError):
        return "failed", f"The check could not finish: {result.get('ename', 'no result')}."
    faults = [fault for cell, fault in broken.items() if defines(cell.code, name)]
    if status == "not_attempted" and faults:  # an answer was written, and would not even run
        return "failed", faults[-1]
    if status == "failed":  # a cell that did not run may be the cause
        return status, " ".join([reason, *list(broken.values())[:3]])
    return status, reason


def mark_in_kernel(exercise_set: str, name: str) -> tuple[str, str]:
    """The grader calls this inside the learner's kernel."""
    answer = AGENT_FILE if exercise_set == CAPSTONE else vars(sys.modules["__main__"]).get(name)
    if answer is None:
        return "not_attempted", f"The notebook does not define {name}."
    verdict = judge(exercise_set, name, answer)
    rows = [f"{label}: {_brief(text).rstrip('.')}." for label, text in verdict.rows]
    reason = " ".join([*verdict.message.split(), *rows])
    return verdict.status, reason if verdict.status == "failed" else ""


def _brief(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_DETAIL else f"{line[:MAX_DETAIL]}…"
