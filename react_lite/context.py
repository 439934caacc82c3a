"""What the model is shown: what a memory recalls, and a view of a long run."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Protocol

from .events import Action, Event, Note, Observation, Question
from .run import Run

View = Callable[[Run], Run]  # the run itself keeps everything


class Memory(Protocol):
    def recall(self, question: str) -> Sequence[Event]:
        """The events to put before this question."""

    def remember(self, run: Run) -> None:
        """Take in a finished run."""


def keep_last(steps: int) -> View:
    """Show the question and the last few steps. Steps go whole, so no call loses its result."""
    if not isinstance(steps, int):
        raise TypeError("keep_last takes a number of steps: view=keep_last(3).")
    if steps < 1:
        raise ValueError(f"keep_last keeps at least 1 step, not {steps}.")

    def view(run: Run) -> Run:
        if not (old := run.steps[:-steps]):
            return run
        dropped = {id(event) for step in old for event in step}
        note = Note(f"You took {len(old)} earlier step(s) on this question, which are left out.")
        kept = tuple(event for event in run.events if id(event) not in dropped)
        return Run(kept, (*run.recalled, note))

    return view


def seen(run: Run, view: View | None) -> Run:
    """The run through its view. Servers refuse half a call, so we say first whose fault it is."""
    if view is None:
        return run
    shown = view(run)
    if not isinstance(shown, Run) or not any(isinstance(e, Question) for e in shown.events):
        raise ValueError("A view must return a Run that still holds a Question.")
    waiting = [Observation("")] if isinstance(run.events[-1], Action) else []
    for event, following in pairwise([None, *shown.recalled, *shown.events, *waiting, None]):
        if isinstance(event, Action) != isinstance(following, Observation):
            half = event if isinstance(event, Action) else following
            raise ValueError(f"The view parts a call from its result, at {half!r:.200}.")
    return shown
