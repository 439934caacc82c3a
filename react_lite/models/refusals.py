"""Turn a server's refusal into a ModelError that names the cause and the cure."""

import json
import re

from .errors import Kind, ModelError
from .providers import GENERAL_KEY, RETIRED_MODELS
from .settings import Endpoint

ADVICE: dict[Kind, str] = {
    "key": "The API key was refused.",
    "balance": "The account is out of balance. Top it up, or check its billing page.",
    "rate_limit": "The rate limit was reached. Wait a little, and try again.",
    "unknown_model": "The server does not know the model {model!r}. Set REACT_LITE_MODEL, or "
    "pass model=, with a current name.",
    "context": "The conversation is too long for the model's context. Use a Window or Summary "
    "memory, shorter tool results, or a model with a larger context.",
    "filtered": "The provider's content filter blocked the request. Rephrase it.",
    "server": "The server failed. Try again later.",
    "request": "The server refused the request. Check the model's name and the settings.",
    "settings": "The proxy wants a user name and a password. Put them in the proxy's address.",
}
# Providers disagree on status codes, so their words are checked first, in this order.
SIGNS: dict[Kind, str] = {
    "rate_limit": r"rate[ _]limit|limit_requests|slow_down",
    "balance": r"arrearage|bill_?overdue|freetieronly|(insufficient|credit)[ _](balance|credit)",
    "context": r"context[ _](length|size|window)|maximum context|input length|prompt is too long",
    "unknown_model": r"model.{0,80}(not[ _](found|exist)|names are)|(unknown|invalid) model",
    "filtered": r"data_?inspection|content[ _]filter|content exists risk",
    "key": r"(invalid|incorrect)[ _]api[ _-]?key|authentication_error",
}
SURE_STATUSES: dict[int, Kind] = {401: "key", 402: "balance", 407: "settings", 413: "context"}
WRONG_ADDRESS = (301, 302, 307, 308, 404, 405)  # no redirect is followed, as the key would go too


def refusal(endpoint: Endpoint, model: str, status: int, said: str) -> ModelError:
    kind = _classify(status, said[:5000], endpoint.provider.name)
    advice = ADVICE[kind].format(model=model)
    if kind == "key":
        advice = _key_advice(endpoint)
    elif kind == "unknown_model" and model in RETIRED_MODELS:
        advice += f" That name is retired: try {RETIRED_MODELS[model]!r}."
    elif kind == "request" and status in WRONG_ADDRESS:
        advice = "There is no chat API at this address. Check the base URL: most end in /v1."
    words = quote(_message_in(said), endpoint.key)
    return ModelError(f"{advice}\n{endpoint.host} said ({status}): {words}", kind)


def quote(said: str, key: str) -> str:
    """A server's words, fit to show. They may repeat the key, in whole or masked with stars."""
    if key:  # a dummy key such as "x" must not eat into other words
        said = re.sub(re.escape(key) if len(key) > 7 else rf"\b{re.escape(key)}\b", "[key]", said)
    line = " ".join(said[:1000].split())
    line = re.sub(r"\bsk-[\w*.-]+|[\w-]*\*{3}[\w*-]*", "[key]", line)[:300]
    return "".join(character for character in line if character.isprintable())


def _classify(status: int, said: str, provider: str) -> Kind:
    if status in SURE_STATUSES:
        return SURE_STATUSES[status]
    for kind, signs in SIGNS.items():
        if re.search(signs, said, re.IGNORECASE):
            return kind
    if status == 429:
        # At DashScope the same code means tokens per minute.
        out_of_money = "insufficient_quota" in said and provider != "dashscope"
        return "balance" if out_of_money else "rate_limit"
    if status == 403:
        return "request" if re.search("country|region", said, re.IGNORECASE) else "key"
    return "request" if 300 <= status < 500 and status not in (408, 409) else "server"


def _key_advice(endpoint: Endpoint) -> str:
    variable = endpoint.key_variable
    if endpoint.key:
        return f"{ADVICE['key']} Check {variable} in the environment or .env, or api_key=."
    both = f"REACT_LITE_BASE_URL and {variable}" if variable == GENERAL_KEY else variable
    return f"The server wants an API key. Set {both} in the environment or .env, or pass api_key=."


def _message_in(said: str) -> str:
    try:
        error = json.loads(said)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError, RecursionError):
        return said
