"""An MCP server that lists one tool to a page, and has a tool for each way of going wrong."""

import os
import sys

import anyio
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

NAMES = ["echo", "pid", "setting", "fail", "refuse", "picture", "data", "hang", "die"]
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}, "n": {"type": "integer"}}}


async def list_tools(context, params):
    page = int(params.cursor) if params and params.cursor else 0
    following = str(page + 1) if page + 1 < len(NAMES) else None
    return types.ListToolsResult(
        tools=[types.Tool(name=NAMES[page], description=f"Tool {page}.", input_schema=SCHEMA)],
        next_cursor="0" if "endless" in sys.argv else following,
    )


def text(words):
    return types.TextContent(type="text", text=words)


async def call_tool(context, params):
    match params.name:
        case "echo":
            return types.CallToolResult(content=[text(repr(params.arguments))])
        case "pid":
            return types.CallToolResult(content=[text(str(os.getpid()))])
        case "setting":
            return types.CallToolResult(
                content=[text(os.getenv(params.arguments["name"], "unset"))]
            )
        case "fail":
            return types.CallToolResult(content=[text("没有榴莲")], is_error=True)
        case "refuse":
            raise MCPError(code=types.INVALID_PARAMS, message="Not today.")
        case "picture":
            image = types.ImageContent(type="image", data="AAAA", mime_type="image/png")
            return types.CallToolResult(content=[text("A cat:"), image])
        case "data":
            return types.CallToolResult(content=[], structured_content={"苹果": 2.8})
        case "hang":
            await anyio.sleep_forever()
    os._exit(1)


async def main():
    server = Server("awkward", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())


anyio.run(main)
