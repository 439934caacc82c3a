"""A model behind the real openai client."""

import re
from dataclasses import replace
from typing import Any

import openai
from pydantic_core import to_json

from ..events import Reply
from . import wire
from .base import Json, OnToken
from .live import UNNAMED, Server
from .recordings import Recordings
from .settings import Endpoint
from .transport import Transport

ONLY_THINKING = re.compile(r"\s*+<think>(?:(?!</think>).)*+(?:</think>)?\s*+", re.DOTALL)


class ChatModel:
    """What `connect` returns. `client` is a real `openai.OpenAI`, and replays like the rest."""

    def __init__(
        self,
        name: str,
        options: Json,
        endpoint: Endpoint | None = None,
        timeout: float = 0,
        recordings: Recordings | None = None,
        record: bool = False,
    ) -> None:
        self.name = name or UNNAMED
        self.options = options
        self._sources = [
            *(["recordings"] if recordings else []),
            *([f"live at {endpoint.host}"] if endpoint else []),
        ]
        transport = Transport(Server(endpoint, timeout) if endpoint else None, recordings, record)
        self.client = openai.OpenAI(
            base_url=endpoint.base_url if endpoint else "http://recordings.invalid/v1",
            # The transport holds the real key. None would make the client fetch OPENAI_API_KEY.
            api_key="none",
            max_retries=0,  # the transport retries, within its deadline
            http_client=openai.DefaultHttpx2Client(transport=transport, trust_env=False),
        )
        self._url = str(self.client.base_url.join("chat/completions"))  # once, not at every step

    def reply(self, request: Json, on_token: OnToken | None = None) -> Reply:
        body = {"model": self.name, **request, **self.options}
        reply = self._post(body, on_token)
        if body.get("stop") and _stopped_while_thinking(reply):
            del body["stop"]
            again = self._post(body, on_token)
            return replace(again, usage=reply.usage + again.usage)
        return reply

    def _post(self, body: Json, on_token: OnToken | None) -> Reply:
        # `chat.completions.create` sends the same, after a slow walk over every message's type.
        # Even `body=` has a walk of its own, which `content=` skips.
        if on_token is None:
            whole: Any = self.client.post(self._url, content=to_json(body), cast_to=object)
            return wire.tidy(whole)
        body = body | {"stream": True, "stream_options": {"include_usage": True}}
        chunks = []
        with self.client.post(
            "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=_Stream
        ) as stream:
            for chunk in stream:
                chunks.append(chunk)
                if text := wire.new_text(chunk):
                    on_token(text)
        return wire.tidy(wire.merge(chunks))

    def __repr__(self) -> str:
        return f"<{self.name}: {', then '.join(self._sources)}>"


_Stream = openai.Stream[dict[str, Any]]


def _stopped_while_thinking(reply: Reply) -> bool:
    """A stop word also fires inside a model's reasoning, which leaves no reply at all."""
    if reply.calls or reply.finish_reason != "stop":
        return False
    if reply.text.strip():
        return ONLY_THINKING.fullmatch(reply.text) is not None
    return any(reply.reasoning.values())
