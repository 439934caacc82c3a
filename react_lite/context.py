"""What the model is shown: what a memory recalls, and a view of a long run."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar, copy_context
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile
from typing import Any, Protocol

from .dialects.base import to_json
from .events import Action, Event, Note, Observation, Question
from .limits import shorten
from .run import Run, Step

View = Callable[[Run], Run]  # the run itself keeps everything
OLD_RESULT, NOTE = 100, 300  # characters: what is kept of an old result, and room for the note
REQUEST_SIZE = ContextVar[Callable[[Run], int]]("request_size", default=lambda run: len(str(run)))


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


def fit(characters: int) -> View:
    """Keep each request within this many characters, and tell the model what is gone."""
    return partial(_fitted, characters=characters)


def _fitted(run: Run, characters: int) -> Run:
    size = REQUEST_SIZE.get()  # `seen` sets it, so it also holds inside a view of your own
    if size(run) + NOTE <= characters:
        return run
    asked = tuple(takewhile(lambda event: isinstance(event, (Question, Note)), run.events))
    turns = [at for at, event in enumerate(run.recalled) if isinstance(event, Question)]
    tails = (run.recalled[at:] for at in [0, *turns])  # memory gets up to half of the budget
    recalled = next((it for it in tails if size(Run(asked, it)) <= characters / 2), ())
    bare, room = size(Run(asked)), characters - NOTE - size(Run(asked, recalled))
    if room < NOTE:
        raise ValueError(f"The prompt and the question fill the {characters} characters.")
    steps = _within(room, run.steps, lambda step: size(Run((*asked, *step))) - bare)
    notes = ["Earlier turns are left out."] if recalled != run.recalled else []
    if gone := run.steps[: len(run.steps) - len(steps)]:
        calls = [f"{it!s:.60}" for step in gone for it in step if isinstance(it, Action)]
        notes += [f"Your first {len(gone)} step(s) on this question are left out, up to:"]
        notes += [call.removeprefix("Action: ") for call in calls[-3:]]
    told = (Note(" ".join(notes)),) if notes else ()
    return Run((*asked, *(event for step in steps for event in step)), (*recalled, *told))


def _within(room: int, steps: list[Step], cost: Callable[[Step], int]) -> list[Step]:
    """The steps to show. A cut spoils the provider's cache, so it makes room for five more."""
    shown, costs = list[Step](), list[int]()
    for step in steps:
        most = room
        while (newest := cost(_cut(step, most))) > room and most > OLD_RESULT:  # too long alone
            most = most * 3 // 4
        shown, costs = [*shown, _cut(step, most)], [*costs, newest]
        if sum(costs) > room:
            shown[:-1] = [_cut(old, OLD_RESULT) for old in shown[:-1]]
            costs, aim = [*map(cost, shown)], max(newest, min(room / 2, room - 5 * newest))
            while sum(costs) > min(aim, room):
                del shown[0], costs[0]
    return shown


def _cut(step: Step, most: int) -> Step:
    def cut(result: Observation) -> Observation:  # the mark that says so must not make it longer
        return replace(result, text=min(result.text, shorten(result.text, most), key=len))

    return [cut(event) if isinstance(event, Observation) else event for event in step]


def seen(run: Run, view: View | None, request: Callable[[Run], dict[str, Any]]) -> Run:
    """The run through its view. Servers refuse half a call, so we say first whose fault it is."""
    if view is None:
        return run
    context = copy_context()
    context.run(REQUEST_SIZE.set, lambda it: len(to_json(request(it) | {"stop": None})))
    shown = context.run(view, run)
    if not isinstance(shown, Run) or not any(isinstance(e, Question) for e in shown.events):
        raise ValueError("A view must return a Run that still holds a Question.")
    waiting = [Observation("")] if isinstance(run.events[-1], Action) else []
    for event, following in pairwise([None, *shown.recalled, *shown.events, *waiting, None]):
        if isinstance(event, Action) != isinstance(following, Observation):
            half = event if isinstance(event, Action) else following
            raise ValueError(f"The view parts a call from its result, at {half!r:.200}.")
    return shown
