"""Memories that keep the conversation: all of it, its end, or a summary."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self
from weakref import WeakKeyDictionary

from ..events import Action, Answer, Correction, Event, Note, Question
from ..models import Model
from ..run import Run
from .stopped import with_an_answer
from .summarising import summarise

Turn = tuple[Event, ...]  # a question, the steps that it took, and its answer

# One lock for each Summary. They are kept here, since a lock cannot be copied or pickled.
_locks: WeakKeyDictionary[object, threading.Lock] = WeakKeyDictionary()


class Buffer:
    """Every turn, with its steps, which show the model how an answer is reached."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []

    @classmethod
    def from_runs(cls, runs: Iterable[Run], **options: Any) -> Self:
        """The memory after these runs, oldest first. `options` are those of the class."""
        memory = cls(**options)
        for run in runs:
            if not isinstance(run, Run):
                raise TypeError(f"{run!r:.60} is not a Run. Read a stored one with Run.from_json.")
            memory.remember(run)
        return memory

    def recall(self, question: str) -> Sequence[Event]:
        turns = self.turns.copy()  # another thread may be adding one
        return [event for turn in turns for event in turn]

    def remember(self, run: Run) -> None:
        if run.status != "running":
            self.turns.append(_without_mistakes(with_an_answer(run)))


class Window(Buffer):
    """The last few turns. Turns go whole, so no tool result ever loses its call."""

    def __init__(self, turns: int = 3) -> None:
        if turns < 1:
            raise ValueError(f"A window holds at least 1 turn, not {turns}.")
        super().__init__()
        self.size = turns

    def recall(self, question: str) -> Sequence[Event]:
        return [event for turn in self.turns[-self.size :] for event in turn]

    def remember(self, run: Run) -> None:
        super().remember(run)
        del self.turns[: -self.size]


class Summary(Buffer):
    """The last `keep` turns whole, and the model's own summary of all before them."""

    def __init__(self, model: Model, keep: int = 1) -> None:
        if keep < 0:
            raise ValueError(f"keep must be 0 or more, not {keep}.")
        super().__init__()
        self.model, self.keep = model, keep
        self.text = ""

    def recall(self, question: str) -> Sequence[Event]:
        # Summarising here, and not in `remember`, means that a failure cannot cost an answer.
        with _locks.setdefault(self, threading.Lock()):
            while len(self.turns) > self.keep:
                if not (text := summarise(self.model, self.text, self.turns[0])):
                    break  # keep the turn whole, and try again next time
                self.text = text
                del self.turns[0]
            return [*([Note(self.text)] if self.text else []), *super().recall(question)]


def _without_mistakes(run: Run) -> Turn:
    kept: list[Event] = [event for event in run.events[:1] if isinstance(event, Question)]
    for step in run.steps:
        calls = [event for event in step if isinstance(event, Action)]
        if calls or isinstance(step[-1], Answer):
            for event in step:
                if calls and event is calls[0]:  # it may have followed a call that failed
                    kept.append(replace(calls[0], parallel=False))
                elif not isinstance(event, Correction):
                    kept.append(event)
    return tuple(kept)
