"""A turn that was stopped may have paid or sent something, so it is remembered too."""

from ..events import Answer, Stopped
from ..limits import outcomes
from ..run import Run


def with_an_answer(run: Run) -> Run:
    """The run, ending in words that say what was done. Even a summary then keeps that."""
    if not isinstance(run.events[-1], Stopped):
        return run
    calls = [
        f" I called {tool}({arguments!s:.200}), and got: {result:.200}"
        for step in run.steps
        for tool, arguments, result in outcomes(step)
    ]
    words = "I was stopped before I could answer." + "".join(dict.fromkeys(calls))
    return Run((*run.events[:-1], Answer(words)), run.recalled)
