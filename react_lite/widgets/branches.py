"""The runs that a stepper holds, and the edits that fork them."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..events import Action, Event, Observation
from ..run import Run


@dataclass(frozen=True)
class Edit:
    """A suggested fork, which puts `event` in place of `run.events[index]`."""

    label: str
    index: int
    event: Action | Observation

    def __post_init__(self) -> None:
        if not isinstance(self.event, (Action, Observation)):
            raise TypeError(f"An Edit holds an Action or an Observation, not {self.event!r}.")

    def apply(self, run: Run) -> Run:
        if not -len(run.events) <= self.index < len(run.events):
            raise ValueError(f"This run has no event {self.index} to edit.")
        return run.fork(self.index, self.event)


@dataclass(eq=False)
class Branch:
    """The first run or a fork. Back only lowers `shown`, so nothing is ever done twice."""

    name: str
    run: Run
    shown: int
    events: Iterator[Event] = field(default_factory=lambda: iter(()))  # still to come from a loop
    ended: bool = False
    error: BaseException | None = None
    approved: dict[int, bool] = field(default_factory=dict)  # by the action's index
    working: threading.Lock = field(default_factory=threading.Lock)  # held while a tool runs


def before_last_step(run: Run) -> Run:
    """The run as it was when the model was asked for its last reply."""
    opener = run.steps[-1][0]
    index = max(i for i, event in enumerate(run.events) if event is opener)
    return Run(run.events[:index], run.recalled)
