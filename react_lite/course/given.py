"""Ready-made parts, so that no exercise has to wait for the ones before it."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from ..dialects import parse
from ..dialects.formats import REACT
from ..dialects.text import describe_tools
from ..events import Action
from ..tools import Tool, Toolbox, call_tool, tool, toolbox

Json = dict[str, Any]
Tools = Mapping[str, Callable[..., Any]]


def scripted(replies: Iterable[Any]) -> Callable[..., Any]:
    """A stand-in for `ask`, which gives these replies in order, whatever it is sent."""
    waiting = list(replies)

    def ask(messages: list[Json], schemas: list[Json] | None = None) -> Any:
        if not waiting:
            raise RuntimeError("The model was asked once more than the script has replies.")
        return waiting.pop(0)

    return ask


def first_messages(tools: Tools, question: str) -> list[Json]:
    """A system message with the tools and the ReAct format, and then the question."""
    rules = f"The tools are:\n{describe_tools(_toolbox(tools))}\n\n{REACT.rules}"
    return [
        {"role": "system", "content": rules},
        {"role": "user", "content": f"Question: {question}"},
    ]


def cut_at_observation(reply: str) -> str:
    """The reply, up to the first Observation that the model wrote itself."""
    return f"\n{_text(reply)}".partition("\nObservation:")[0].strip()


def read_reply(tools: Tools, reply: str) -> Json:
    """The first step: {"tool": ..., "arguments": ...} or {"answer": ...}. Or a ValueError."""
    step = parse(_text(reply), _toolbox(tools).values())
    if isinstance(step, Action):
        return {"tool": step.tool, "arguments": step.arguments}
    return {"answer": step.text}


def run_tool(tools: Tools, name: str, arguments: Json) -> str:
    """The tool's result as text, or what went wrong. A fault of the call does not raise."""
    if not isinstance(name, str):
        raise TypeError(f"The second argument is the tool's name, and not {name!r}.")
    if not isinstance(arguments, Mapping):
        raise TypeError(f"The third argument is a dict of arguments, and not {arguments!r}.")
    return call_tool(_toolbox(tools), Action(name, arguments)).text


def tool_schemas(tools: Tools) -> list[Json]:
    """What a request's `tools` holds."""
    functions = (
        {"name": each.name, "description": each.description, "parameters": each.parameters}
        for each in _toolbox(tools).values()
    )
    return [{"type": "function", "function": function} for function in functions]


def run_call(tools: Tools, call: Json) -> Json:
    """The `tool` message that answers one entry of `tool_calls`, whatever the model wrote."""
    name, text = call["function"]["name"], call["function"]["arguments"] or "{}"
    if not isinstance(text, str):
        raise TypeError("Pass the call as it came, with its `arguments` still a string.")
    try:
        arguments = json.loads(text)
    except ValueError:
        arguments = None
    if isinstance(arguments, dict):
        content = run_tool(tools, name, arguments)
    else:
        content = "Error: the arguments are not a JSON object."
    return {"role": "tool", "tool_call_id": call["id"], "content": content}


def _text(reply: str | None) -> str:
    if not isinstance(reply, str | None):
        raise TypeError(f"A reply is the model's text, and not {reply!r}.")
    return reply or ""


def _toolbox(tools: Tools) -> Toolbox:
    if not isinstance(tools, Mapping):
        raise TypeError("The first argument is `tools`, the dict of names and functions.")
    return toolbox(
        _described(name, each, each.__doc__) if inspect.isfunction(each) else tool(each, name=name)
        for name, each in tools.items()
    )


@lru_cache  # a loop needs its tools at every step, and describing one is slow
def _described(name: str, function: Callable[..., Any], docstring: str | None) -> Tool:
    return tool(function, name=name)
