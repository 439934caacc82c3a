"""Tools: Python functions that a model can read about and ask for."""

from .arguments import ToolError, bind
from .calling import call_tool, find_tool
from .definition import Tool, Toolbox, tool, toolbox

__all__ = ["Tool", "ToolError", "Toolbox", "bind", "call_tool", "find_tool", "tool", "toolbox"]
