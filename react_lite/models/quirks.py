"""Changes to a request that only a server needs. No recording sees them."""

import hashlib
import re
from contextlib import suppress

from ..tools.schema import declarable
from . import wire
from .base import Json
from .providers import OPENAI, Provider

# Every server has a switch of its own, but each is named for thinking or for reasoning.
THINKING_SWITCH = re.compile(r"(enable_)?(think|thinking|reasoning)(_effort|_budget|_mode)?")
UNSUPPORTED = re.compile("support|unknown|unrecognized|not (allowed|permitted)", re.IGNORECASE)


class Quirks:
    """What one server wants: first by its preset, and then by what it has refused."""

    def __init__(self, provider: Provider) -> None:
        self.thinking_off, self.short_ids = provider.thinking_off, False
        self.length_limit = "max_completion_tokens" if provider is OPENAI else "max_tokens"
        self.unwanted = {"stop"} if provider is OPENAI else set()

    def adapt(self, request: Json) -> Json:
        body = wire.each_part(request, self._message_or_call)
        body = wire.each_part(body, _with_plain_schema, "tools")
        names = [*body, *(body.get("chat_template_kwargs") or ())]
        body = body | ({} if any(map(THINKING_SWITCH.fullmatch, names)) else self.thinking_off)
        body[self.length_limit] = body.pop("max_completion_tokens", body.pop("max_tokens", None))
        return {n: v for n, v in body.items() if n not in self.unwanted and v not in (None, [])}

    def learn(self, said: str, request: Json) -> None:
        named = set(re.findall(r"\w+", said))
        self.short_ids |= "with a length of 9" in said  # Mistral
        # Whatever the complaint, we can take back what we added ourselves.
        self.unwanted |= named & (self.thinking_off.keys() - request.keys())
        if UNSUPPORTED.search(said):
            self.unwanted |= named & {"stop", "temperature", "stream_options"}
            if "max_completion_tokens" in named:
                self.length_limit = "max_completion_tokens"

    def _message_or_call(self, part: Json) -> Json:
        ids = part.keys() & {"id", "tool_call_id"} if self.short_ids else ()
        short = {name: hashlib.sha256(part[name].encode()).hexdigest()[:9] for name in ids}
        return {**part.get("echo", {}), **wire.without_echo(part), **short}


def _with_plain_schema(tool: Json) -> Json:
    """Some servers refuse a whole request for one unusual form in one tool's schema."""
    with suppress(*wire.MISSHAPEN):  # the server explains a broken one
        schema = declarable(tool["function"]["parameters"])
        return tool | {"function": tool["function"] | {"parameters": schema}}
    return tool
