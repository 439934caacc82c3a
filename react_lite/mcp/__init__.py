"""The tools of an MCP server, as ours. Needs the official SDK: `react-lite[mcp]`."""

import base64
import json
import os
import tempfile
import warnings
import weakref
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any, Self
from urllib.parse import urlsplit

from ..tools import Tool, ToolError, tool
from ..tools.arguments import signature
from ..tools.results import as_text

MAX_PAGES = 1000  # of the list of tools. A server with more is going round in a circle.


class McpError(Exception):
    """The server could not be started or reached, or would not list its tools."""


class McpTools:
    """Start an MCP server over stdio, or reach one at a `url`. Iterate over this to get its tools.

    A server that we started stops at the end of a `with` block, on `close()`, or when Python ends.
    `env` is added to its environment. `timeout` is the seconds that one request may take.
    """

    def __init__(
        self,
        command: str | os.PathLike[str] = "",
        *args: str | os.PathLike[str],
        env: Mapping[str, str] | None = None,
        url: str = "",
        headers: Mapping[str, str] | None = None,
        timeout: float = 60,
    ) -> None:
        if bool(command) == bool(url) or (env if url else headers):
            raise TypeError("Give McpTools a command, which may have env=, or url= and headers=.")
        try:
            import mcp
            from anyio.from_thread import start_blocking_portal
        except ImportError:
            raise McpError(
                "The MCP SDK is not installed. In the course, run: python course.py extras\n"
                'Elsewhere, run: pip install "mcp>=2.4,<3"'
            ) from None
        words, stack = [os.fspath(word) for word in (command, *args)], ExitStack()
        self._tools: dict[str, Tool] = {}
        self.close = weakref.finalize(self, stack.close)
        # A real file, because Jupyter's stderr cannot be handed to another process.
        log = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace"))  # noqa: SIM115
        try:
            server = mcp.StdioServerParameters(
                command=words[0], args=words[1:], env={**(env or {})}
            )
            client = mcp.Client(
                _over_http(url, headers, log) if url else mcp.stdio_client(server, errlog=log),
                read_timeout_seconds=timeout,
                middleware=[partial(_take_listings, listings := list[Any]())],
                validate_tool_results=False,  # the tool has run, so its result must not be lost
            )
            # The SDK is async, so it lives on an event loop of its own, in another thread.
            self._portal = stack.enter_context(start_blocking_portal())
            self._client = stack.enter_context(self._portal.wrap_async_context_manager(client))
            self._list_every_page()
        except Exception as error:
            log.seek(0)
            said, cause = log.read()[-2000:], error
            self.close()
            while isinstance(cause, ExceptionGroup):  # the SDK makes one for each of its layers
                cause = cause.exceptions[0]
            name = urlsplit(url).hostname or " ".join(words) or "url"  # a whole URL may hold a key
            raise McpError(f"The MCP server `{name}` cannot be used: {cause!r}\n{said}") from error
        for listing in listings:
            try:
                self._add(listing)
            except Exception as error:  # a server can list anything
                why = f"The MCP tool {listing.get('name')!r} is left out: {error!r}"
                warnings.warn(why, stacklevel=2)

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<MCP tools: {', '.join(self._tools)}>"

    def _list_every_page(self) -> None:
        cursor = None
        for _ in range(MAX_PAGES):
            cursor = self._portal.call(partial(self._client.list_tools, cursor=cursor)).next_cursor
            if cursor is None:
                return
        raise McpError(f"its list of tools has more than {MAX_PAGES} pages")

    def _add(self, listing: dict[str, Any]) -> None:
        name, about = listing["name"], (listing.get("description") or "").strip()
        call = partial(self._call, name)
        made = tool(call, name=name, description=about, parameters=listing["inputSchema"])
        signature(made)  # a schema that is not valid must fail here, and not in every request
        if self._tools.setdefault(name, made) is not made:
            raise ValueError("An earlier tool has the same name.")

    def _call(self, name: str, /, **arguments: Any) -> str:
        from mcp import MCPError

        if not self.close.alive:
            advice = "Find another way, or tell the user."
            raise ToolError(f"The server of {name} has stopped. {advice}")
        try:
            result = self._portal.call(self._client.call_tool, name, arguments)
        except MCPError as error:  # also when it has died, or takes too long
            raise ToolError(f"The server gave no result, and may have acted: {error}") from None
        if result.is_error:
            raise ToolError(_text_of(result) or f"{name} failed, and did not say why.")
        return _text_of(result)


@asynccontextmanager
async def _over_http(url: str, headers: Mapping[str, str] | None, log: Any) -> AsyncIterator[Any]:
    from httpx2 import AsyncClient
    from mcp.client.streamable_http import streamable_http_client

    async def note_status(response: Any) -> None:  # the SDK's error does not name a 401
        log.write(f"HTTP {response.status_code}\n" if response.is_error else "")

    hooks = {"response": [note_status]}
    may_proxy = urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1")
    async with (  # the SDK times each request, and a server may keep a stream open between them
        AsyncClient(headers=headers, timeout=None, trust_env=may_proxy, event_hooks=hooks) as http,
        streamable_http_client(url, http_client=http, keep_open_on_network_error=True) as streams,
    ):
        yield streams


async def _take_listings(listings: list[Any], message: Any, send: Any) -> Any:
    """Read the tools before the SDK does, since it rejects all if one is not to its liking."""
    result = await send(message)
    if message.method != "tools/list":
        return result
    listings.extend(result["tools"])
    return result | {"tools": []}


def _text_of(result: Any) -> str:
    """The blocks, and then any structured content, unless it only repeats them."""
    texts, data = [_text_of_block(block) for block in result.content], result.structured_content
    said = [
        texts,
        *texts,
        result.model_dump(mode="json", by_alias=True, exclude_none=True)["content"],
    ]
    with suppress(ValueError):
        values = [json.loads(text) for text in texts]
        said += [values, *values]
    inner = next(iter(data.values())) if isinstance(data, dict) and len(data) == 1 else data
    is_new = data is not None and not (texts and (data in said or inner in said))  # {"result": 7}
    return "\n".join([*texts, json.dumps(data, ensure_ascii=False)] if is_new else texts)


def _text_of_block(block: Any) -> str:
    """An observation is text, so a picture or a sound is only named."""
    if block.type == "text":
        return str(block.text)
    if block.type == "resource_link":
        about = filter(None, (block.title or block.name, block.description, block.mime_type))
        return f"[resource_link {block.uri}: {', '.join(about)}]"
    if block.type == "resource":
        file = block.resource  # "==", since some servers leave out the padding
        text = file.text if hasattr(file, "text") else as_text(base64.b64decode(file.blob + "=="))
        return f"[resource {', '.join(filter(None, (file.uri, file.mime_type)))}]\n{text}"
    return (
        f"[{block.type} left out: {block.mime_type}, {len(block.data.rstrip('=')) * 3 // 4} bytes]"
    )
