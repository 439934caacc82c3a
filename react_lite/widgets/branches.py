"""The runs that a stepper holds, the edits that fork them, and a learner's loop as events."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from ..events import Action, Event, Observation, TextEvent
from ..i18n import tr
from ..run import Run
from ..views.runs import code_in
from .logs import Log

Loop = Iterable[object] | Callable[[], Iterable[object]]


class NoFork(ValueError):
    """An edit does not fit the run."""


@dataclass(frozen=True)
class Edit:
    """A suggested fork, which puts `event` in place of `run.events[index]`.

    `index` may also be the very event to replace, which is then found wherever it stands.
    """

    label: str
    index: int | Action | Observation
    event: Action | Observation

    def find(self, run: Run) -> int | None:
        """Where the event to replace is, if the run has got that far."""
        if isinstance(self.index, int):
            lowest = 0 if run.status == "running" else -len(run.events)  # -1 waits for the end
            return self.index if lowest <= self.index < len(run.events) else None
        return run.events.index(self.index) if self.index in run.events else None

    def apply(self, run: Run) -> Run:
        index = self.find(run)
        if index is None or type(run.events[index]) is not type(self.event):
            kind = type(self.event).__name__
            wanted = f"events[{self.index}]: {kind}" if isinstance(self.index, int) else self.index
            why = tr('"{label}" does not fit this run, which has no "{event}".')
            raise NoFork(why.format(label=self.label, event=wanted))
        return run.fork(index, self.event)


@dataclass(eq=False)
class Branch:
    """The first run or a fork. Back only lowers `shown`, so nothing is ever done twice."""

    name: str
    run: Run
    shown: int
    events: Iterator[Event] = field(default_factory=lambda: iter(()))  # still to come from a loop
    ended: bool = False
    error: BaseException | None = None
    approved: dict[tuple[int, ...], bool] = field(default_factory=dict)  # by `place_of`
    logs: dict[int, Log] = field(default_factory=dict)  # by the index of the event they led to
    untouched: Run | None = None  # the run before the learner first played or refused in it
    working: threading.Lock = field(default_factory=threading.Lock)  # held while a tool runs

    @property
    def shows_all(self) -> bool:
        return self.shown == len(self.run.events)

    def fork(self, name: str, run: Run) -> "Branch":
        """A branch for a run that is the same as this one, at least before its last event."""
        last = len(run.events) - 1
        approved = {place: yes for place, yes in self.approved.items() if place[0] < last}
        logs = {i: log for i, log in list(self.logs.items()) if i < last}
        return Branch(name, run, len(run.events), approved=approved, logs=logs)


class Text(TextEvent):
    """Whatever a loop yields that is not an event."""


def events_of(loop: Loop) -> Iterator[Event]:
    """A generator itself, so the loop is not even called until its first event is asked for."""
    result: object = loop() if callable(loop) else loop
    if isinstance(result, Run):
        result = result.events
    if isinstance(result, str) or not isinstance(result, Iterable):
        raise TypeError(f"The loop returned {result!r:.80}. To be stepped, it must yield events.")
    for item in result:
        yield item if isinstance(item, Event) else Text(str(item))


def place_of(run: Run) -> tuple[int, ...]:
    """The index of the last event, and then that of each helper's last event."""
    return (len(run.events) - 1, *(place_of(run.helper) if run.helper else ()))


def innermost(run: Run) -> Run:
    """The run whose turn it is: this one or, while a helper works for it, the helper's."""
    return innermost(run.helper) if run.helper else run


def outside_code(run: Run) -> Run:
    """The run, less the calls of a block that is running. No model has a turn in those."""
    if run.helper and not run.helper.helper and code_in(run.events[-1]):
        return Run(run.events, run.recalled)
    return Run(run.events, run.recalled, outside_code(run.helper)) if run.helper else run


def is_in_code(run: Run) -> bool:
    return place_of(outside_code(run)) != place_of(run)


def before_last_step(run: Run) -> Run:
    """The run as it was when the model was asked for its last reply."""
    opener = run.steps[-1][0]
    index = max(i for i, event in enumerate(run.events) if event is opener)
    return Run(run.events[:index], run.recalled)
