"""A shortcut that changes no request: as a run grows, only its newest step is written out."""

from collections.abc import Sequence
from operator import is_
from typing import Any, Protocol

from ..events import Correction, Event, Observation
from ..run import Run
from .base import Message, Prompt

Json = dict[str, Any]


class Growing(Protocol):
    """A dialect whose messages only grow at the end."""

    def messages(self, prompt: Prompt, run: Run) -> list[Message]: ...

    def next_messages(
        self, prompt: Prompt, before: Run, written: list[Json], step: Sequence[Event]
    ) -> list[Message]:
        """What `step` adds to the messages that are already `written` for the run `before` it."""


def json_messages(dialect: Growing, prompt: Prompt, run: Run) -> list[Json]:
    """The same as `dialect.messages(prompt, run)`, as JSON."""
    basis = (dialect, dict(prompt.tools))
    last_basis, before, written = prompt.cache.get("last request", (None, run, []))
    if last_basis == basis and _is_one_step_on(before, run):
        new = dialect.next_messages(prompt, before, written, run.events[len(before.events) :])
    else:
        written, new = [], dialect.messages(prompt, run)
    written = written + [message.to_json() for message in new]
    prompt.cache["last request"] = (basis, run, written)
    return [dict(message) for message in written]  # copies, which a model is free to change


def _is_one_step_on(before: Run, run: Run) -> bool:
    old, new = before.events, run.events
    return (
        0 < len(old) < len(new)
        and before.recalled is run.recalled
        and all(map(is_, old, new))  # not ==, which overlooks ids and replies
        and isinstance(old[-1], (Observation, Correction))
        and any(step[0] is new[len(old)] for step in run.steps[-1:])
    )
