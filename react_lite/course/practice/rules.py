"""What a strict server demands of a request. The scripted model demands the same."""

import re
from collections.abc import Sequence
from typing import Any

from ...i18n import tr

Json = dict[str, Any]
LEGAL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
ROLES = ("system", "developer", "user", "assistant", "tool")
PARAMETERS = {"allOf": [{"$ref": "http://json-schema.org/draft-07/schema#"}], "required": ["type"]}
FUNCTION = {"parameters": PARAMETERS | {"properties": {"type": {"const": "object"}}}}
FUNCTION["description"] = {"type": ["string", "null"]}
CALLS = {"minItems": 1, "items": {"required": ["type"]}}
FIELDS = {  # the providers' limits, as JSON Schema
    "model": {"type": "string", "minLength": 1},
    "messages": {"items": {"properties": {"tool_calls": CALLS}}},
    "tools": {"minItems": 1, "items": {"properties": {"function": {"properties": FUNCTION}}}},
    "temperature": {"type": ["number", "null"], "minimum": 0, "maximum": 2},
    "top_p": {"type": ["number", "null"], "minimum": 0, "maximum": 1},
    "max_tokens": {"type": ["integer", "null"], "minimum": 1},
    "stop": {"maxItems": 4, "items": {"type": "string", "minLength": 1}},
    "tool_choice": {"anyOf": [{"enum": ["auto", "none", "required", None]}, {"type": "object"}]},
}
REQUEST = {"properties": FIELDS, "required": ["model"], "dependencies": {"tool_choice": ["tools"]}}


def content_of(message: Json) -> Any:
    """A message's content. A list of text parts is one text, as it is to a server."""
    content = message.get("content")
    if isinstance(content, (list, tuple)) and content and all(map(_is_text_part, content)):
        return "".join(part["text"] for part in content)
    return content


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") == "text" and type(part.get("text")) is str


def text_of(messages: list[Json]) -> str:
    """Everything that the messages say, calls included."""
    lines = []
    for message in messages:
        lines.append(content_of(message))
        for call in message.get("tool_calls") or ():
            function = call["function"]
            lines.append(f"[{call['id']}] {function['name']} {function['arguments']}")
    return "\n".join(filter(None, lines))


def fault_in_request(request: Json) -> str | None:
    """Why a provider would refuse this request, if one would."""
    from jsonschema import Draft7Validator, exceptions  # slow to import

    if fault := fault_in(request.get("messages"), request.get("tools")):
        return fault
    if not all(text_of([message]).strip() for message in request["messages"]):
        return tr("Some servers refuse an empty message. Leave it out, or put a word in its place.")
    if error := exceptions.best_match(Draft7Validator(REQUEST).iter_errors(request)):
        fault = tr("A real server would refuse this request, at `{where}`: {why}.")
        return fault.format(where=error.json_path.replace("$", "request"), why=error.message)
    return None


def fault_in(messages: Any, schemas: Any) -> str | None:
    """What is wrong with the two parts of a request that every loop writes, if anything."""
    if not (isinstance(messages, (list, tuple)) and messages):
        return tr("Send the model a list of messages, with at least one in it.")
    if not isinstance(schemas or [], (list, tuple)):
        return tr("`tools` must be a list, with one schema for each tool.")
    faults = [*map(_fault_in_message, messages), *map(_fault_in_schema, schemas or ())]
    if not any(faults) and len({s["function"]["name"] for s in schemas or ()}) < len(schemas or ()):
        return tr("A server would refuse two tools with the same name.")
    return next(filter(None, faults), None) or _fault_in_ids(messages)


def _fault_in_message(message: Any) -> str | None:
    if not isinstance(message, dict) or "role" not in message:
        fault = tr("Each message is a dict with a `role` and a `content`. This is not: {message!r}")
        return fault.format(message=message)
    if message["role"] not in ROLES:
        fault = tr("There is no role {role!r}. The roles are: {roles}.")
        return fault.format(role=message["role"], roles=", ".join(ROLES))
    calls, content = message.get("tool_calls"), content_of(message)
    if not (isinstance(content, str) or (calls and content is None)):
        fault = tr("Without `tool_calls`, a `content` must be text. One of yours is {content!r}.")
        return fault.format(content=content)
    for call in calls or ():
        match call:
            case {"id": str(), "function": {"name": str(), "arguments": str()}}:
                continue
        return tr("Send `tool_calls` back just as they came, with `arguments` still a string.")
    return None


def _fault_in_schema(schema: Any) -> str | None:
    match schema:
        case {"type": "function", "function": {"name": str(name)}}:
            if LEGAL_NAME.fullmatch(name):
                return None
            fault = tr("A server would refuse the tool name `{name}`. Give it an ASCII alias.")
            return fault.format(name=name)
    return tr('Each of `tools` is a schema: `{"type": "function", "function": {"name": ...}}`.')


def _fault_in_ids(messages: Sequence[Json]) -> str | None:
    open_ids: list[str] = []
    for message in messages:
        if message["role"] == "tool":
            if message.get("tool_call_id") not in open_ids:
                return tr(
                    "A `tool` message answers no call. It needs the call's id as `tool_call_id`, "
                    "and the assistant's message, with its `tool_calls`, once, just before it."
                )
            open_ids.remove(message["tool_call_id"])
        elif open_ids:
            break
        else:
            open_ids = [call["id"] for call in message.get("tool_calls") or ()]
    if open_ids:
        fault = tr("The call `{id}` has no result. Answer every id with a `tool` message.")
        return fault.format(id=open_ids[0])
    return None
