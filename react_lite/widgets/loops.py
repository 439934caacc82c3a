"""A learner's own loop, as events that can be stepped."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..events import Event, TextEvent
from ..run import Run

Loop = Iterable[object] | Callable[[], Iterable[object]]


@dataclass(frozen=True)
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
