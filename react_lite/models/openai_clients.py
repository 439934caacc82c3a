"""Real openai clients, with a function of ours in place of the network."""

import json
from collections.abc import Callable, Generator
from itertools import chain

import openai
from httpx2 import Client, MockTransport, Request, Response

from . import wire
from .base import Json
from .errors import ModelError

PATH, EVENTS = "/chat/completions", "text/event-stream"
AS_JSON = {"content-type": "application/json"}


def client_over(send: Callable[[Request], Response], retries: int = 0) -> openai.OpenAI:
    """It never has a real address or key. With no key at all, it would fetch OPENAI_API_KEY."""
    http, url = Client(transport=MockTransport(send)), "http://react-lite.invalid/v1"
    return openai.OpenAI(base_url=url, api_key="none", max_retries=retries, http_client=http)


def answered_by(answer: Callable[[Json], Generator[Json, None, None]]) -> openai.OpenAI:
    def send(request: Request) -> Response:
        if not request.url.path.endswith(PATH):
            raise ModelError("This client does chat completions only.", "request")
        parts = answer(body := json.loads(request.content))
        if not body.get("stream"):
            return Response(200, text=json.dumps([*parts][-1]), headers=AS_JSON)
        # The first part is fetched now, so that a refusal does not come in mid-stream.
        chunks = (part for part in chain([next(parts)], parts) if part["object"] == wire.CHUNK)
        events = (f"data: {json.dumps(chunk)}\n\n".encode() for chunk in chunks)
        response = Response(200, content=events, headers={"content-type": EVENTS})
        # Closing the stream hangs up on the server.
        response.stream.close = parts.close  # type: ignore[union-attr, method-assign]
        return response

    return client_over(send)
