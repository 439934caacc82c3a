"""All that an agent needs from a model, and a way to see every request that a model gets."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from ..events import Reply

Json = dict[str, Any]
OnToken = Callable[[str], object]


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def reply(self, request: Json, on_token: OnToken | None = None) -> Reply:
        """Answer a chat request. `on_token` gets each piece of the text as it arrives."""


@dataclass
class Sent:
    """A request, and where its reply comes from. `reply` is filled in when it has come."""

    request: Json
    source: Literal["recorded", "local", "live", "miss"]
    notice: str = ""  # for the user, if a model is asked
    reply: Reply | None = None


WATCHERS: ContextVar[tuple[Callable[[Sent], object], ...]] = ContextVar("watchers", default=())


@contextmanager
def watching(callback: Callable[[Sent], object]) -> Iterator[None]:
    """Call `callback` before each request of this thread or task. It then shows the notices."""
    token = WATCHERS.set((*WATCHERS.get(), callback))
    try:
        yield
    finally:
        WATCHERS.reset(token)
