"""The private server: an OpenAI-style API on loopback, which leaves when nobody has used it."""

import json
import os
import sys
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain

from filelock import FileLock, Timeout

from ..files import write_whole
from ..models.base import Json
from ..models.errors import ModelError
from ..models.local import home, installed
from .chat import replies
from .runtime import Ollama

IDLE_SECONDS = 15 * 60
MAX_REQUEST = 8_000_000  # bytes, which is far more than a context holds


class Server(ThreadingHTTPServer):
    def __init__(self, ollama: Ollama) -> None:
        super().__init__(("127.0.0.1", 0), Handler)  # any free port
        self.ollama = ollama
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.busy: set[object] = set()
        self.last_used = time.time()

    def is_idle(self) -> bool:
        return not self.busy and time.time() - self.last_used > IDLE_SECONDS


class Handler(BaseHTTPRequestHandler):
    server: Server

    def handle(self) -> None:
        self.server.busy.add(self)
        with suppress(ConnectionError):  # hanging up is how a client stops a reply
            try:
                super().handle()
            finally:
                self.server.last_used = time.time()
                self.server.busy.remove(self)

    def do_GET(self) -> None:
        models = [{"id": name, "object": "model"} for name in installed()]
        self._begin(200)
        self._write({"object": "list", "data": models})

    def do_POST(self) -> None:
        streamed = has_begun = False
        try:
            request = self._request()
            with closing(replies(self.server.ollama, request)) as parts:
                first = next(parts)  # a refusal comes before this, and so gets its own status
                streamed, has_begun = bool(request.get("stream")), True
                self._begin(200, streamed)
                for reply in chain([first], parts):
                    # Writing a space is how we learn that the client has gone.
                    self._write(reply, streamed) if streamed else self.wfile.write(b" ")
            self.wfile.write(b"data: [DONE]\n\n") if streamed else self._write(reply)
        except ModelError as error:
            if not has_begun:
                self._begin(500 if error.kind == "server" else 400)
            self._write({"error": {"message": str(error), "type": error.kind}}, streamed)

    def _request(self) -> Json:
        with suppress(ValueError, RecursionError):
            size = int(self.headers.get("content-length", 0))
            if size > MAX_REQUEST:
                raise ModelError(f"The request is over {MAX_REQUEST:,} bytes.", "context")
            request = json.loads(self.rfile.read(max(size, 0)))
            # Only a web page sends an origin, and no web page may use this computer's model.
            is_ours = self.path == "/v1/chat/completions" and "origin" not in self.headers
            if is_ours and isinstance(request, dict):
                return request
        raise ModelError("This server takes a program's JSON at /v1/chat/completions.", "request")

    def _begin(self, status: int, streamed: bool = False) -> None:
        self.send_response(status)
        self.send_header("content-type", "text/event-stream" if streamed else "application/json")
        self.end_headers()

    def _write(self, data: Json, streamed: bool = False) -> None:
        text = json.dumps(data)
        self.wfile.write((f"data: {text}\n\n" if streamed else text).encode())


def stop() -> None:
    """The server leaves when its address is taken away."""
    (home() / "server.url").unlink(missing_ok=True)
    with suppress(Timeout), FileLock(home() / "server.lock", timeout=30):
        pass


def main() -> None:
    ollama, address = Ollama(), home() / "server.url"
    with FileLock(home() / "server.lock", timeout=5), Server(ollama) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            write_whole(address, server.url.encode())
            while address.exists() and not server.is_idle():
                time.sleep(0.2)
        finally:
            address.unlink(missing_ok=True)
            server.shutdown()
            ollama.stop()


if __name__ == "__main__":
    os.environ["REACT_LITE_HOME"] = sys.argv[1]
    main()
