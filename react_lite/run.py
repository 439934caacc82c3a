"""A run is a value: what memory recalled at the start, plus the events so far."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeVar, overload

from . import saved_runs
from .events import Action, Answer, Correction, Event, Observation, Reply, Stopped, Thought, Usage
from .files import write_whole
from .transcripts import read_messages
from .typed_answers import AnswerType

Status = Literal["running", "answered", "step_limit", "token_limit", "stuck"]
Step = list[Event]
T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    events: tuple[Event, ...]
    recalled: tuple[Event, ...] = ()
    helper: "Run | None" = None  # the unfinished run of a helper that the last action called

    def then(self, event: Event) -> "Run":
        """This run, one event longer. The two share their earlier events."""
        return Run((*self.events, event), self.recalled)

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

    @overload
    def answer_as(self, kind: type[T]) -> T: ...
    @overload
    def answer_as(self, kind: Any) -> Any: ...
    def answer_as(self, kind: Any) -> Any:
        """The answer as a value of this type, or a ValueError that says why it is not one."""
        if self.answer is None:
            raise ValueError(f"This run has no answer: its status is {self.status!r}.")
        return AnswerType(kind).value_of(self.answer)

    @property
    def steps(self) -> list[Step]:
        """The events in groups: one for each reply of the model, with what came of it."""
        return split_steps(self.events)

    @property
    def last_step(self) -> Step:
        return (self.steps or [[]])[-1]

    @property
    def replies(self) -> list[Reply]:
        return [step[0].reply for step in self.steps if step[0].reply]

    @property
    def usage(self) -> Usage:
        """The tokens of every reply, and of the helpers' replies too."""
        helpers = [event.run for event in self.events if isinstance(event, Observation)]
        parts: list[Reply | Run] = [*self.replies, *filter(None, [*helpers, self.helper])]
        return sum((part.usage for part in parts), Usage())

    def to_json(self) -> str:
        return saved_runs.to_json(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Run":
        return saved_runs.from_json(text, cls)

    def save(self, path: str | os.PathLike[str]) -> None:
        # Half a character cannot be UTF-8, and Python's escape for it is also JSON's.
        write_whole(path, f"{self.to_json()}\n".encode(errors="backslashreplace"))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Run":
        return saved_runs.from_json(Path(path).read_bytes(), cls, name=path)

    @classmethod
    def from_messages(cls, messages: Iterable[Any]) -> "Run":
        """A run from OpenAI-format chat messages. Turns before the last question are `recalled`."""
        return cls(*read_messages(messages))

    def to_html(self) -> str:
        """One page that steps through this run, and needs nothing else."""
        from .views.page import page_of

        return page_of([self])

    def _repr_html_(self) -> str:
        from .views.runs import show_run  # only Jupyter asks for this

        return show_run(self)._repr_html_()

    def __str__(self) -> str:
        return "\n".join(map(str, self.events))

    def __repr__(self) -> str:
        return f"<Run: {self.status}, {len(self.events)} events, answer={self.answer!r}>"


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
