"""Put a scripted model behind the chat completions API, on this machine only."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from threading import Thread
from typing import Any

from ..checking.guard import Halt
from .player import Busy
from .rules import Json

Respond = Callable[[Json], tuple[Json, str]]  # from a request to a message and its finish reason
MAX_BODY = 5_000_000
# With no Retry-After-Ms, the client would wait before each retry.
HEADERS = {"Content-Type": "application/json", "Retry-After-Ms": "1"}


class ScriptedServer(TCPServer):
    """It takes one request at a time, as a script must."""

    allow_reuse_address = True

    def __init__(self, respond: Respond, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.respond, self.url = respond, f"http://127.0.0.1:{self.server_address[1]}/v1"


@contextmanager
def serving(respond: Respond) -> Iterator[str]:
    """Serve in the background on a free port. Gives the base URL."""
    with ScriptedServer(respond) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.url
        finally:
            server.shutdown()


def answer(respond: Respond, path: str, body: bytes) -> tuple[int, Json]:
    """The status and the JSON that one request gets."""
    try:
        request = json.loads(body) if path.endswith("/chat/completions") else None
        if not isinstance(request, dict):
            raise ValueError("The scripted server takes only a chat completion request.")
        if request.get("stream"):
            raise ValueError("The scripted server does not stream. Leave out stream=True.")
        message, finish = respond(request)
    except Busy:
        return 503, {"error": {"message": "The scripted server is busy."}}
    except (Halt, ValueError) as refusal:
        return 400, {"error": {"message": str(refusal)}}
    choice = {"index": 0, "message": message, "finish_reason": finish}
    about = {"id": "scripted", "object": "chat.completion", "created": 0}
    return 200, {**about, "model": "scripted", "choices": [choice]}


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedServer
    timeout = 5  # or a connection that sends nothing would hold up the next

    def do_POST(self) -> None:
        body = self.rfile.read(min(int(self.headers.get("Content-Length", 0)), MAX_BODY))
        status, reply = answer(self.server.respond, self.path, body)
        content = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {**HEADERS, "Content-Length": str(len(content))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing: the trace tells more than a log of requests would."""
