"""The tools of an MCP server, as ours. Needs the official SDK: `react-lite[mcp]`."""

import json
import os
import tempfile
import weakref
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, Any, Self

from .tools import Tool, ToolError, tool

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult
    from mcp.types import Tool as Listing

__all__ = ["McpError", "McpTools"]

MAX_PAGES = 1000  # of the list of tools. A server with more is going round in a circle.


class McpError(Exception):
    """The server could not be started, or would not list its tools."""


class McpTools:
    """Start an MCP server over stdio. Iterate over this to get its tools.

        with McpTools(sys.executable, "server.py") as tools:
            Agent(model, tools).run("...")

    The server stops at the end of the `with` block, on `close()`, or when Python exits.
    `env` is added to its environment. `timeout` is the seconds that one request may take.
    """

    def __init__(
        self,
        command: str | os.PathLike[str],
        *args: str | os.PathLike[str],
        env: Mapping[str, str] | None = None,
        timeout: float = 60,
    ) -> None:
        try:
            import mcp  # noqa: F401
            from anyio.from_thread import start_blocking_portal
        except ImportError:
            raise McpError(
                "The MCP SDK is not installed. In the course, run: python course.py extras\n"
                'Elsewhere, run: pip install "mcp>=2.4,<3"'
            ) from None
        words = [os.fspath(word) for word in (command, *args)]
        self._timeout = timeout
        stack = ExitStack()
        self._stop = weakref.finalize(self, stack.close)
        # A real file, because Jupyter's stderr cannot be handed to another process.
        log = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace"))  # noqa: SIM115
        try:
            # The SDK is async, so it lives on an event loop of its own, in another thread.
            self._portal = stack.enter_context(start_blocking_portal())
            session = self._portal.wrap_async_context_manager(_session(words, env, timeout, log))
            self._client = stack.enter_context(session)
            self._tools = [self._adapt(listing) for listing in self._listings()]
        except BaseException as error:
            log.seek(0)
            said = log.read()[-2000:].strip()
            self.close()
            if not isinstance(error, Exception):
                raise
            raise McpError(
                f"The MCP server `{' '.join(words)}` did not start: {_cause(error)}"
                + (f"\nIts last words were:\n{said}" if said else "")
            ) from error

    def close(self) -> None:
        self._stop()

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<MCP tools: {', '.join(each.name for each in self._tools)}>"

    def _listings(self) -> Iterator["Listing"]:
        cursor = None
        for _ in range(MAX_PAGES):
            page = self._portal.call(partial(self._client.list_tools, cursor=cursor))
            yield from page.tools
            if (cursor := page.next_cursor) is None:
                return
        raise McpError(f"its list of tools has more than {MAX_PAGES} pages")

    def _adapt(self, listing: "Listing") -> Tool:
        def call(**arguments: Any) -> str:
            return self._call(listing.name, arguments)

        description = (listing.description or "").strip()
        return tool(
            call, name=listing.name, description=description, parameters=listing.input_schema
        )

    def _call(self, name: str, arguments: dict[str, Any]) -> str:
        from mcp import ConnectionClosedError, MCPError, RequestTimeoutError

        gone = ToolError(f"The server of {name} has stopped. Find another way, or tell the user.")
        if not self._stop.alive:
            raise gone
        try:
            result = self._portal.call(self._client.call_tool, name, arguments)
        except ConnectionClosedError:
            raise gone from None
        except RequestTimeoutError:
            raise ToolError(f"{name} gave no result within {self._timeout:g} seconds.") from None
        except MCPError as refusal:
            raise ToolError(f"The server refused the call: {refusal}") from None
        if result.is_error:
            raise ToolError(_text_of(result) or f"{name} failed, and did not say why.")
        return _text_of(result)


@asynccontextmanager
async def _session(
    words: list[str], env: Mapping[str, str] | None, timeout: float, log: IO[str]
) -> AsyncIterator["Client"]:
    from mcp import Client, StdioServerParameters, stdio_client

    server = StdioServerParameters(command=words[0], args=words[1:], env=dict(env or {}))
    transport = stdio_client(server, errlog=log)  # type: ignore[arg-type]
    async with Client(transport, read_timeout_seconds=timeout) as client:
        yield client


def _text_of(result: "CallToolResult") -> str:
    """An observation is text, so a picture or a sound is only mentioned."""
    pieces = []
    for block in result.content:
        part = getattr(block, "resource", block)
        text = getattr(part, "text", None)
        pieces.append(
            f"[{block.type} {getattr(part, 'uri', 'left out')}]" if text is None else text
        )
    if not pieces and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(pieces)


def _cause(error: BaseException) -> str:
    """The SDK wraps what went wrong in a group for each of its layers."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__
