"""A run is a value: what memory recalled at the start, plus the events so far."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from .events import Action, Answer, Correction, Event, Reply, Stopped, Thought, Usage

Status = Literal["running", "answered", "step_limit", "stuck"]
Step = list[Event]


@dataclass(frozen=True)
class Run:
    events: tuple[Event, ...]
    recalled: tuple[Event, ...] = ()

    def then(self, event: Event) -> "Run":
        """This run, one event longer. The two share their earlier events."""
        longer = Run((*self.events, event), self.recalled)
        if self.steps and self.status == "running":
            # Only the last step can change, so a long run need not be split all over again.
            vars(longer)["steps"] = self.steps[:-1] + split_steps([*self.steps[-1], event])
        return longer

    def fork(self, index: int, event: Event) -> "Run":
        """The run up to `events[index]`, with `event` in its place, ready to go on."""
        original = self.events[index]
        if type(event) is not type(original):
            raise ValueError(f"Event {index} is {original!r}. Replace it with one of its kind.")
        if isinstance(event, Action) and isinstance(original, Action):
            event = replace(event, parallel=original.parallel, id=original.id)
        edit = replace(event, reply=original.reply, edited=True)
        return Run((*self.events[:index], edit), self.recalled)

    @property
    def status(self) -> Status:
        match self.events[-1:]:
            case [Answer()]:
                return "answered"
            case [Stopped(status=status)]:
                return status
        return "running"

    @property
    def answer(self) -> str | None:
        match self.events[-1:]:
            case [Answer(text)]:
                return text
        return None

    @cached_property
    def steps(self) -> list[Step]:
        """The events in groups: one for each reply of the model, with what came of it."""
        return split_steps(self.events)

    @property
    def replies(self) -> list[Reply]:
        return [step[0].reply for step in self.steps if step[0].reply]

    @property
    def usage(self) -> Usage:
        return sum((reply.usage for reply in self.replies), Usage())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the run to a JSON file that `Run.load` reads."""
        from .saved_runs import save

        save(self, path)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Run":
        from .saved_runs import load

        return load(path)

    def __str__(self) -> str:
        return "\n".join(map(str, self.events))

    def __repr__(self) -> str:
        return f"<Run: {self.status}, {len(self.events)} events, answer={self.answer!r}>"

    def _repr_html_(self) -> str:
        from .views.runs import show_run

        return show_run(self)._repr_html_()


def split_steps(events: Iterable[Event]) -> list[Step]:
    steps: list[Step] = []
    previous = None
    for event in events:
        if isinstance(event, (Thought, Action, Correction, Answer)):
            same_reply = isinstance(previous, Thought) or getattr(event, "parallel", False)
            if not (steps and same_reply):
                steps.append([])
        if steps and not isinstance(event, Stopped):
            steps[-1].append(event)
        previous = event
    return steps
