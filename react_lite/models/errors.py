"""What can go wrong between us and a model."""

from typing import Literal

Kind = Literal[
    "key",
    "balance",
    "rate_limit",
    "unknown_model",
    "context",
    "unreachable",
    "timeout",
    "server",
    "filtered",
    "request",
    "settings",
    "miss",
]


class ModelError(Exception):
    """The model could not reply. `kind` names the cause for programs, the message for people."""

    def __init__(self, message: str, kind: Kind = "server") -> None:
        super().__init__(message)
        self.kind = kind


class RecordingMiss(ModelError):
    """No recording matches the request, and there is no provider to ask."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "miss")

    def _render_traceback_(self) -> list[str]:
        """In Jupyter a miss is a normal event, so it shows its message and no stack."""
        return [f"RecordingMiss: {self}"]
