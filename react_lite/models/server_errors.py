"""Turn a server's refusal into a ModelError that names the cause and the cure."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..i18n import tr
from . import local, wire
from .errors import ModelError
from .providers import DASHSCOPE, GENERAL_KEY, LOCAL, RETIRED
from .settings import Endpoint

ADVICE = {
    "key": tr("The API key was refused, or is missing. Check {} or api_key=."),
    "balance": tr("The account is out of balance. Top it up, or check its billing page."),
    "rate_limit": tr("The rate limit was reached. Wait a little, and try again."),
    "unknown_model": tr("The server lacks this model. Name another in REACT_LITE_MODEL or model=."),
    "context": tr(
        "The conversation is too long for the model's context. Within a run, pass "
        "view=keep_last(3) from react_lite.context, or a smaller max_observation= or max_tokens=. "
        "Across questions, use a Window or Summary memory."
    ),
    "filtered": tr("The provider's content filter blocked the request. Rephrase it."),
    "server": tr("The server failed, or sent no reply. Try again later, or check the base URL."),
    "request": tr("The request was refused. Check the model, and the base URL: most end in /v1."),
    "settings": tr("The proxy wants a user name and a password. Put them in the proxy's address."),
}
OLLAMA_IS_FULL = tr(
    "The conversation may not fit in Ollama's context of {tokens:,} tokens, and then its start is "
    "dropped. Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, or pass view=keep_last(3)."
)
# Providers disagree on status codes, so their words are checked first, in this order.
SIGNS = {
    "unreadable_call": r"error parsing tool call|tool call parsing failed|XML syntax error",
    "repetition": r"token repeat limit",
    "balance": r"arrearage|bill_?overdue|freetieronly|(insufficient|credit)[ _](balance|credit)"
    r"|insufficient_quota|free allocated quota|billing_hard_limit|exceeded_current_quota|余额不足"
    r"|budget has been exceeded|free-models-per-day",
    "context": r"context[ _](length|size|window)|maximum context|input length|prompt is too long"
    r"|request (is )?too large|tokens must be reduced",
    "rate_limit": r"rate[ _]limit|limit_requests|slow_down",
    "unknown_model": r"model.{0,80}(not[ _](found|exist)|names are)|(unknown|invalid) model",
    "filtered": r"data_?inspection|content[ _]filter|content exists risk",
    "key": r"(invalid|incorrect)[ _]api[ _-]?key|authentication_error",
}
SURE_STATUSES = {401: "key", 402: "balance", 407: "settings", 413: "context"}


@dataclass(repr=False)
class Refused(Exception):
    """What a server said in place of a reply. It may repeat the key, so it is never shown as is."""

    endpoint: Endpoint
    status: int
    said: str

    @property
    def details(self) -> Any:
        with suppress(*wire.MISSHAPEN):
            found, _ = json.JSONDecoder().raw_decode(self.said, self.said.index("{"))
            error = found.get("error") or found
            return {"message": error} | (error if isinstance(error, dict) else {})
        return {"message": self.said}

    @property
    def cause(self) -> Any:
        if self.endpoint.provider is LOCAL:  # our own server names the kind
            return self.details.get("type", "server")
        words = str(self.details)[:5000]
        if self.endpoint.provider is DASHSCOPE:  # there, this code means tokens per minute
            words = words.replace("insufficient_quota", "rate_limit")
        found = (cause for cause, signs in SIGNS.items() if re.search(signs, words, re.IGNORECASE))
        is_ours = 300 <= self.status < 500 and self.status not in (408, 409)
        by_status = "rate_limit" if self.status == 429 else "request" if is_ours else "server"
        return SURE_STATUSES.get(self.status) or next(found, by_status)

    def explained(self) -> ModelError:
        endpoint, kind, message = self.endpoint, self.cause, str(self.details["message"])
        if endpoint.provider is LOCAL and kind != "context":
            return local.stopped(message) if kind == "server" else ModelError(message, kind)
        variable = endpoint.key_variable.replace(GENERAL_KEY, f"{GENERAL_KEY}, REACT_LITE_BASE_URL")
        advice, current = ADVICE[kind].format(variable), endpoint.provider.model
        if kind == "unknown_model" and RETIRED.fullmatch(endpoint.model) and current:
            advice += tr(" That name is retired: try {name!r}.").format(name=current)
        speaker = f"{endpoint.host or endpoint.model} ({self.status})"
        return ModelError(f"{advice}\n{speaker}: {_quote(message, endpoint)}", kind)


def unreachable(endpoint: Endpoint, cause: str) -> ModelError:
    words = tr("Cannot connect to {host}: {cause}. Check the server, the network and any proxy.")
    words = words.format(host=endpoint.host, cause=_quote(cause, endpoint))
    return ModelError(words if endpoint.base_url else str(local.stopped(cause)), "unreachable")


def _quote(said: str, endpoint: Endpoint) -> str:
    """A server's words, fit to show. They may repeat the key, in whole or masked with stars."""
    line = " ".join(endpoint.hide(said[:20_000]).split())[:1000]
    return "".join(filter(str.isprintable, re.sub(r"[\w-]*\*{3}[\w*-]*", "[key]", line)[:300]))
