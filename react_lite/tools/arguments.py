"""Check a model's arguments against a schema, in words that the model can act on.

A value is converted only towards its declared type, and only when nothing is lost.
"""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..literals import LiteralError, SpeltNumber, read_literal
from .definition import Tool
from .schema import Schema

TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "text"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float, SpeltNumber), "a number"),
    "boolean": ((bool,), "true or false"),
    "array": ((list,), "a list"),
    "object": ((dict,), "an object"),
    "null": ((type(None),), "null"),
}
BOUNDS: dict[str, tuple[str, Callable[[Any, Any], object], str]] = {
    "minimum": ("number", lambda value, bound: value >= bound, "be at least {}"),
    "maximum": ("number", lambda value, bound: value <= bound, "be at most {}"),
    "exclusiveMinimum": ("number", lambda value, bound: value > bound, "be more than {}"),
    "exclusiveMaximum": ("number", lambda value, bound: value < bound, "be less than {}"),
    "minLength": ("string", lambda value, n: len(value) >= n, "have at least {} characters"),
    "maxLength": ("string", lambda value, n: len(value) <= n, "have at most {} characters"),
    "pattern": ("string", lambda value, pattern: re.search(pattern, value), "match {}"),
    "minItems": ("array", lambda value, n: len(value) >= n, "have at least {} items"),
    "maxItems": ("array", lambda value, n: len(value) <= n, "have at most {} items"),
}


class ToolError(Exception):
    """Raise it in a tool to give the model this message, word for word."""


def bind(tool: Tool, positional: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments by name, checked and converted. Defaults are not filled in."""
    names = list(tool.parameters["properties"])
    try:
        if len(positional) > len(names):
            raise ToolError("there are too many arguments")
        arguments = dict(zip(names, positional, strict=False))
        if twice := [name for name in named if name in arguments]:
            raise ToolError(f"`{twice[0]}` is given twice")
        # A misspelt name must not pass as an extra one, unless the schema allows extras.
        schema = {"additionalProperties": False, **tool.parameters}
        return _conform_object({**arguments, **named}, schema, "")
    except ToolError as error:
        raise ToolError(f"Wrong arguments: {error}. Call it as {signature(tool)}.") from None


def signature(tool: Tool) -> str:
    """The tool in one line, such as `add(a: number, b?: number)`."""
    return f"{tool.name}({_fields(tool.parameters)})"


def _fields(schema: Schema) -> str:
    return ", ".join(
        f"{name}{'' if name in schema.get('required', ()) else '?'}: {_type_name(entry)}"
        for name, entry in schema["properties"].items()
    )


def _type_name(schema: Schema | bool) -> str:
    if not isinstance(schema, dict):
        return "any"
    if choices := _choices(schema):
        return " | ".join(map(_show, choices))
    if options := _options(schema):
        return " | ".join(map(_type_name, options))
    if "items" in schema:
        return f"list[{_type_name(schema['items'])}]"
    if schema.get("properties"):
        return f"{{{_fields(schema)}}}"
    return str(schema.get("format") or schema.get("type", "any"))


def _choices(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def _options(schema: Schema) -> list[Schema]:
    if isinstance(schema.get("type"), list):
        return [schema | {"type": kind} for kind in schema["type"]]
    return list(schema.get("anyOf") or schema.get("oneOf") or ())


def _conform(value: Any, schema: Schema | bool, path: str) -> Any:
    schema = schema if isinstance(schema, dict) else {}
    if options := _options(schema):
        return _conform_to_one(value, options, path)
    if (kind := schema.get("type")) in TYPES and not _is_a(kind, value):
        value = _convert(value, kind, path)
    if (choices := _choices(schema)) and value not in choices:
        raise ToolError(f"`{path}` must be one of {_show(choices)}, not {_show(value)}")
    for key, (kind, holds, demand) in BOUNDS.items():
        if key in schema and _is_a(kind, value) and not holds(value, schema[key]):
            raise ToolError(f"`{path}` must {demand.format(schema[key])}")
    if isinstance(value, dict):
        return _conform_object(value, schema, f"{path}.")
    if isinstance(value, list):
        entries = [*schema.get("prefixItems", ()), *[schema.get("items", True)] * len(value)]
        return [_conform(item, entries[i], f"{path}[{i}]") for i, item in enumerate(value)]
    return float(value) if isinstance(value, float) else value


def _conform_to_one(value: Any, options: list[Schema], path: str) -> Any:
    errors = []
    # Options that need no conversion come first: "7" stays text for `int | str`.
    for option in sorted(options, key=lambda option: not _is_a(option.get("type"), value)):
        try:
            return _conform(value, option, path)
        except ToolError as error:
            errors.append(error)
    raise errors[0]


def _conform_object(value: dict[str, Any], schema: Schema, prefix: str) -> dict[str, Any]:
    known, extras = schema.get("properties", {}), schema.get("additionalProperties", True)
    if extras is False and (unknown := [name for name in value if name not in known]):
        raise ToolError(f"there is no parameter `{prefix}{unknown[0][:60]}`")
    if missing := [name for name in schema.get("required", ()) if name not in value]:
        raise ToolError(f"`{prefix}{missing[0]}` is missing")
    return {
        key: _conform(item, known.get(key, extras), prefix + key) for key, item in value.items()
    }


def _convert(value: Any, kind: str, path: str) -> Any:
    converted = value
    if kind == "string" and _is_a("number", value):
        converted = getattr(value, "spelling", str(value))
    elif isinstance(value, str):
        with suppress(LiteralError):
            converted = read_literal(value)
    whole = isinstance(converted, float) and converted.is_integer()
    if kind == "integer" and whole and math.ulp(converted) <= 1:  # past 2**53, digits are lost
        converted = int(converted)
    if not _is_a(kind, converted):
        raise ToolError(f"`{path}` must be {TYPES[kind][1]}, not {_show(value)}")
    return converted


def _is_a(kind: str | None, value: Any) -> bool:
    return kind in TYPES and type(value) in TYPES[kind][0]  # by type, as True is also an int


def _show(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 200 else text[:200] + "..."
