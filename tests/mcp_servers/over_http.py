"""The SDK's own server, on a free port of 127.0.0.1, which it prints. It wants a token."""

import socket

import uvicorn
from mcp.server import MCPServer
from starlette.responses import Response

server = MCPServer("over http", log_level="ERROR")


@server.tool()
def repeat(text: str, times: int) -> str:
    return text * times


app = server.streamable_http_app()


async def guarded(scope, receive, send):
    is_known = (b"authorization", b"Bearer open-sesame") in scope.get("headers", ())
    handle = app if is_known or scope["type"] != "http" else Response(status_code=401)
    await handle(scope, receive, send)


listening = socket.create_server(("127.0.0.1", 0))
print(listening.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(guarded, log_level="error")).run([listening])
