"""What can go wrong between us and a model, each with its cure."""

import re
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


ADVICE: dict[Kind, str] = {
    "key": "The API key was refused. {key_advice}",
    "balance": "The account is out of balance. Top it up, or check its billing page.",
    "rate_limit": "The rate limit was reached. Wait a little, and try again.",
    "unknown_model": "The server does not know the model {model!r}. Set REACT_LITE_MODEL, or "
    "pass model=, with a current name.",
    "context": "The conversation is too long for the model's context. Use a Window or Summary "
    "memory, shorter tool results, or a model with a larger context.",
    "filtered": "The provider's content filter blocked the request. Rephrase it.",
    "server": "The server failed. Try again later.",
    "request": "The server refused the request. Check the model's name and the settings.",
}
# Providers disagree on status codes, so their words are checked first.
SIGNS: dict[Kind, str] = {
    "balance": r"arrearage|overdue|freetieronly|balance|credit",
    "context": r"context[ _](length|size|window)|maximum context|input length|prompt is too long",
    "unknown_model": r"model.{0,80}(not[ _](found|exist)|names are)|(unknown|invalid) model",
    "filtered": r"data_?inspection|content[ _]filter|content exists risk",
    "key": r"(invalid|incorrect)[ _]api[ _-]?key|authentication",
}
STATUSES: dict[int, Kind] = {401: "key", 402: "balance", 403: "key", 408: "server"}


def classify(status: int, body: str, provider: str) -> Kind:
    if status == 429 and re.search("rate_limit|limit_requests|slow_down", body):
        return "rate_limit"
    if status not in (401, 402):
        for kind, signs in SIGNS.items():
            if re.search(signs, body, re.IGNORECASE):
                return kind
    if status == 429:
        # At DashScope the same code means tokens per minute.
        out_of_money = "insufficient_quota" in body and provider != "dashscope"
        return "balance" if out_of_money else "rate_limit"
    if status == 403 and re.search("country|region", body):
        return "request"
    return STATUSES.get(status, "request" if 300 <= status < 500 else "server")
