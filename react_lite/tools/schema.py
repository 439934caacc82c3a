"""From a function's signature and docstring to a JSON schema."""

import inspect
import typing
from collections.abc import Callable
from functools import partial
from inspect import Parameter
from types import SimpleNamespace
from typing import Annotated, Any

import docstring_parser
from pydantic import PydanticUserError, TypeAdapter
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

Schema = dict[str, Any]

# A schema is part of every request, so its key order is ours, and not a library version's.
KEY_ORDER = ("type", "description", "enum", "items", "properties", "required")


def underlying(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function that holds the name and the docstring."""
    return underlying(function.func) if isinstance(function, partial) else function


def describe_function(
    function: Callable[..., Any], with_schema: bool = True
) -> tuple[str, Schema, dict[str, TypeAdapter[Any]]]:
    """The function's description, the schema of its parameters, and an adapter for each."""
    doc = docstring_parser.parse(inspect.getdoc(underlying(function)) or "")
    summary = " ".join((doc.description or "").split())
    if not with_schema:
        return summary, {}, {}
    told = {param.arg_name: " ".join((param.description or "").split()) for param in doc.params}
    schema: Schema = {"type": "object", "properties": {}, "required": []}
    adapters = {}
    for parameter in _open_parameters(function):
        if parameter.kind is Parameter.VAR_KEYWORD:
            schema["additionalProperties"] = True
            continue
        name = parameter.name
        adapters[name], entry = _describe_parameter(function, parameter)
        if told.get(name):
            entry["description"] = told[name]
        if (default := default_of(parameter)) is Parameter.empty:
            schema["required"].append(name)
        elif (shown := to_jsonable_python(default, fallback=lambda _: None)) is not None:
            entry["default"] = shown
        schema["properties"][name] = entry
    return summary, tidy_schema(schema), adapters


def default_of(parameter: Parameter) -> Any:
    """A parameter's default, also where it is written as `Field(default, ...)`."""
    default = parameter.default
    if not isinstance(default, FieldInfo):
        return default
    return (
        Parameter.empty if default.is_required() else default.get_default(call_default_factory=True)
    )


def tidy_schema(schema: Any, root: Schema | None = None, within: tuple[str, ...] = ()) -> Any:
    """The same schema with references filled in, no titles, and keys in a fixed order."""
    if isinstance(schema, list):
        return [tidy_schema(item, root, within) for item in schema]
    if not isinstance(schema, dict):
        return schema
    root = root or schema
    if reference := schema.get("$ref"):
        rest = {key: value for key, value in schema.items() if key != "$ref"}
        # A type that holds itself is spelt out once.
        target = {"type": "object"} if reference in within else _follow(reference, root)
        return tidy_schema(target | rest, root, (*within, reference))
    tidy = {}
    for key in [key for key in KEY_ORDER if key in schema] + sorted(schema.keys() - {*KEY_ORDER}):
        value = schema[key]
        if key == "properties":
            tidy[key] = {name: tidy_schema(entry, root, within) for name, entry in value.items()}
        elif key in ("default", "enum", "const", "examples"):  # data, not schemas
            tidy[key] = value
        elif key not in ("title", "$defs", "definitions", "$schema", "discriminator"):
            tidy[key] = tidy_schema(value, root, within)
    return tidy


def _follow(reference: str, root: Schema) -> Schema:
    try:
        for key in reference.removeprefix("#").split("/")[1 if reference[0] == "#" else 0 :]:
            root = root[key]
    except KeyError:
        raise ValueError(f"The schema refers to {reference!r}, which it does not hold.") from None
    return root


def _open_parameters(function: Callable[..., Any]) -> list[Parameter]:
    """The parameters that are left for the model to fill in."""
    fixed = {"self", *(function.keywords if isinstance(function, partial) else ())}
    return [
        parameter
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in fixed and parameter.kind is not Parameter.VAR_POSITIONAL
    ]


def _describe_parameter(
    function: Callable[..., Any], parameter: Parameter
) -> tuple[TypeAdapter[Any], Schema]:
    hint: Any = Any if parameter.annotation is Parameter.empty else parameter.annotation
    source = inspect.unwrap(underlying(function))
    try:
        # One hint at a time, so that a return type that can't be resolved does no harm.
        namespace = vars(inspect.getmodule(source) or typing) | getattr(source, "__globals__", {})
        holder = SimpleNamespace(__annotations__={"hint": hint})
        hint = typing.get_type_hints(holder, namespace, include_extras=True)["hint"]
        if isinstance(parameter.default, FieldInfo):
            hint = Annotated[hint, parameter.default]
        adapter = TypeAdapter[Any](hint)
        return adapter, tidy_schema(adapter.json_schema())
    except (NameError, PydanticUserError) as error:
        raise TypeError(
            f"The parameter {parameter.name!r} of {getattr(source, '__name__', source)} has the "
            f"type {hint!r}, which cannot be described in JSON. Use a simpler type, or fix the "
            "value with functools.partial."
        ) from error
