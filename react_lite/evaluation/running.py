"""Ask an agent every question, and keep whatever comes of each."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from ..agent import Agent
from ..i18n import tr
from ..models import ModelError
from ..run import Run
from .questions import Questions, as_pairs
from .reports import Report
from .results import Result, outcome_of
from .scoring import Expected, Judge, is_strictly_right

Solver = Agent | Callable[[str], Run | Sequence[Run] | str | float | None]
HOPELESS = ("key", "balance", "unknown_model", "settings")  # every later question would fail too


def evaluate(
    agent: Solver, questions: Questions, *, judge: Judge = is_strictly_right, progress: bool = True
) -> Report:
    """Ask each question on its own, and score the answers.

    `agent` is an Agent, or a function from a question to a Run, a list of runs, or an answer.
    `questions` maps each question to its expected answer. Pairs will do, and so will objects
    with `.question` and `.expected`, or a CSV file's path. `judge(answer, expected)` says
    whether an answer is right. After Ctrl-C, the report holds what was finished.
    """
    if not ((isinstance(agent, Agent) or callable(agent)) and callable(judge)):
        raise TypeError(f"Pass an Agent or a function, and a judge: not {agent!r} and {judge!r}.")
    pairs = as_pairs(questions)
    results: list[Result] = []
    draw = _draw_progress if progress else lambda *_, **__: None
    try:
        for question, expected in pairs:
            draw(results, len(pairs), end="")
            results.append(_ask(agent, question, expected, judge))
            if isinstance(error := results[-1].error, ModelError) and error.kind in HOPELESS:
                break
    except KeyboardInterrupt:
        pass  # the report says which questions were left
    draw(results, len(pairs), end="\n")
    return Report(tuple(results), tuple(question for question, _ in pairs[len(results) :]))


def _ask(agent: Solver, question: str, expected: Expected, judge: Judge) -> Result:
    runs: tuple[Run, ...] = ()
    answer = None
    try:
        if isinstance(agent, Agent):
            # Unlike `run`, `advance` never writes to memory, so no question helps the next.
            runs = (agent.start(question),)
            while runs[0].status == "running":
                runs = (agent.advance(runs[0]),)
            answer = runs[0].answer
        else:
            answer, runs = _unpack(agent(question))
        return Result(question, expected, answer, outcome_of(answer, expected, runs, judge), runs)
    except Exception as error:
        return Result(question, expected, answer, "error", runs, error)


def _unpack(returned: Any) -> tuple[str | None, tuple[Run, ...]]:
    match returned:
        case None | str() | int() | float():
            return None if returned is None else str(returned), ()
        case Run():
            return returned.answer, (returned,)
        case [*_, Run() as last] if all(isinstance(run, Run) for run in returned):
            return last.answer, tuple(returned)
    raise TypeError(f"Return a Run, a list of runs or the answer, not {type(returned).__name__}.")


def _draw_progress(results: list[Result], total: int, end: str) -> None:
    """One line that redraws itself, in a notebook or a terminal. A pipe or a log gets none."""
    in_notebook = "ipykernel" in sys.modules  # where stderr would be painted red
    if in_notebook or sys.stderr.isatty():
        bar, right = "#" * (30 * len(results) // total), sum(each.right for each in results)
        line = f"\r[{bar:.<30}] {len(results)}/{total}, {right} {tr('right')}"
        print(line, end=end, file=sys.stdout if in_notebook else sys.stderr, flush=True)
