"""A native tool call that the server left in the reply's text."""

import re
from dataclasses import replace

from ...events import Action
from ...literals import LiteralError
from ...tools import Toolbox, ToolError, find_tool
from .actions import read_blob
from .calls import from_value, names_a_step
from .labels import BLOB, Label, labels
from .reading import ParseError, Reading
from .step import read_step

MARKUP = re.compile(
    r"<tool_calls?>|<function[=_]|<invoke\b|<[|｜]+(?:DSML|tool|python_tag)|\[TOOL_CALLS\]"
)
QUOTED = re.compile(r"```.*?```|`[^`\n]*+`", re.DOTALL)
# Qwen writes <function=f><parameter=x>, and DeepSeek <invoke name="f"><parameter name="x">.
TAG = re.compile(
    r'<(/?)(?:[|｜]+DSML[|｜]+ ?)?(function|invoke|parameter)(?:(?:=| name=")([^<>"]++)[^<>]*+)?>'
)
NAME_KEY = re.compile(r"""["'](?:name|action|function_name|tool)["']\s*+:""")
INPUT_KEY = re.compile(r"""["'](?:arguments|parameters|action_input|function_params)["']\s*+:""")


def read_stray_call(text: str, tools: Toolbox) -> Reading | None:
    """The call that the text makes, or None if it is prose. A call in backticks is prose."""
    prose = QUOTED.sub(lambda quoted: " " * len(quoted[0]), text)
    try:
        if markup := MARKUP.search(prose):
            reading = _read_markup(text, markup, tools)
            return replace(reading, thought=text[: markup.start()].strip())
        is_blob = BLOB.match(text) and NAME_KEY.search(text) and INPUT_KEY.search(text)
        actions = (label for label in labels(prose) if label.kind == "action")
        if is_blob or any(names_a_step(text[at.end : at.end + 200], tools) for at in actions):
            return read_step(text, tools)
    except (LiteralError, ToolError) as error:
        raise ParseError(str(error)) from None
    return None


def _read_markup(text: str, markup: re.Match[str], tools: Toolbox) -> Reading:
    if BLOB.match(text[markup.end() :].lstrip()):
        return read_blob(text, Label("blob", markup.start(), markup.end()), tools)
    arguments: dict[str, str] = {}
    name, opened = "", None
    for tag in TAG.finditer(text, markup.start()):
        closes, is_parameter = tag[1], tag[2] == "parameter"
        if is_parameter and closes and opened:
            arguments[opened[3]], opened = text[opened.end() : tag.start()].strip("\n"), None
        elif opened:
            break  # a parameter was left open
        elif is_parameter and tag[3]:
            opened = tag
        elif tag[3]:
            name = tag[3]
        elif closes and name:
            action: Action = from_value(find_tool(tools, name), arguments)
            return Reading(action, markup.start(), tag.end(), closed=True)
    raise ParseError("The reply holds a tool call as text, and it is not complete.")
