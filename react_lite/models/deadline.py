"""A real deadline. Socket timeouts are not one: every keep-alive starts them afresh."""

import queue
import threading
import time
from collections.abc import Generator
from contextlib import closing
from typing import Any, TypeVar

T = TypeVar("T")


def until(deadline: float, items: Generator[T, None, None]) -> Generator[T, None, None]:
    """Yield the items, or raise TimeoutError at the deadline, however long one blocks."""
    inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    abandoned = threading.Event()

    def pump() -> None:
        try:
            with closing(items):
                for item in items:
                    if abandoned.is_set():
                        return
                    inbox.put(("item", item))
            inbox.put(("end", None))
        except BaseException as error:
            inbox.put(("error", error))

    threading.Thread(target=pump, daemon=True).start()
    try:
        while (left := deadline - time.monotonic()) > 0:
            try:
                kind, value = inbox.get(timeout=min(left, 0.2))  # short, for Ctrl-C on Windows
            except queue.Empty:
                continue
            if kind == "end":
                return
            if kind == "error":
                raise value
            yield value
        raise TimeoutError
    finally:
        abandoned.set()
