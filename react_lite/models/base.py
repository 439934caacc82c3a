"""All that an agent needs from a model."""

from collections.abc import Callable
from typing import Any, Protocol

from ..events import Reply

Json = dict[str, Any]
OnToken = Callable[[str], object]


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def reply(self, request: Json, on_token: OnToken | None = None) -> Reply:
        """Answer a chat request. `on_token` gets each piece of the text as it arrives."""
