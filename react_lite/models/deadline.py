"""A real deadline. Socket timeouts are not one: every keep-alive starts them again."""

import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from contextvars import ContextVar

from .base import Json

Emit = Callable[[Json], None]
# Async code sets this event when the task that wants the reply is cancelled.
cancelled = ContextVar("cancelled", default=threading.Event())  # noqa: B039 (never set)
# Work that runs `within` a deadline calls this for the seconds left, or for its TimeoutError.
clock: ContextVar[Callable[[], float]] = ContextVar("clock")


def within(seconds: float, work: Callable[[Emit], None]) -> Generator[Json, None, None]:
    """Yield what the work emits, or raise TimeoutError in time, however long the work blocks."""
    end, given_up = time.monotonic() + seconds, cancelled.get()
    inbox: queue.SimpleQueue[Json | BaseException | None] = queue.SimpleQueue()

    def seconds_left() -> float:
        if given_up.is_set() or (left := end - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def run() -> None:
        clock.set(seconds_left)
        try:
            work(inbox.put)
            inbox.put(None)
        except BaseException as error:
            inbox.put(error)

    try:
        threading.Thread(target=run, name="react-lite request", daemon=True).start()
        while True:
            with suppress(queue.Empty):  # in short waits, or Windows would not see Ctrl-C
                item = inbox.get(timeout=0 if inbox.qsize() else min(seconds_left(), 0.2))
                if item is None:
                    return
                if isinstance(item, BaseException):
                    raise item
                yield item
    finally:
        end = 0  # the caller has left, so the work stops too
