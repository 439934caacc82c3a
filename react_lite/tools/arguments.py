"""Check a model's arguments: with pydantic, or with `jsonschema` if a tool was given a schema."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from .converting import convert, show
from .definition import Tool
from .schema import Schema, choices, forms, required


class ToolError(Exception):
    """Raise it in a tool to give the model this message, word for word."""


def bind(tool: Tool, positional: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments by name, converted and checked, but still JSON. Defaults are not filled in."""
    arguments = dict(zip(tool.parameters["properties"], positional, strict=False))
    try:
        if len(arguments) < len(positional):
            raise ValueError("there are too many arguments")
        if twice := [name for name in named if name in arguments]:
            raise ValueError(f"`{twice[0]}` is given twice")
        arguments = convert({**arguments, **named}, tool.schema, tool.adapters is not None)
        if tool.adapters is None:
            _check(arguments, tool.schema)
        with suppress(NameError, AttributeError, LookupError, TypeError):
            build(tool, arguments)  # a bug in a validator is left for the call to report
    except Exception as fault:  # a broken schema can raise anything
        raise ToolError(f"Wrong arguments: {fault}. Call it as {signature(tool)}.") from fault
    return dict(arguments)


def build(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    """Converted arguments as values of the declared types, or a ValueError."""
    built, adapters = dict(arguments), tool.adapters or {}
    for name, value in arguments.items():
        if name in getattr(tool.function, "keywords", ()):  # `partial` has fixed it
            raise ValueError(f"there is no parameter `{name}`")
        if adapter := adapters.get(name, adapters.get("**")):
            # Given `Cat | dict`, pydantic would make a Cat even of a value that has more fields.
            shape = repr(adapter.core_schema) if isinstance(value, dict | list) else ""
            extra: Any = "forbid" if "'union'" in shape and "'allow'" not in shape else None
            try:
                built[name] = adapter.validate_json(json.dumps(value), strict=False, extra=extra)
            except ValidationError as error:
                first = error.errors()[0]
                raise _not_valid([name, *first["loc"]], first["msg"]) from None
    return built


def _check(arguments: dict[str, Any], schema: Schema) -> None:
    # Only now, since beside JupyterLab's packages this takes seconds to import.
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    def pattern(*given: Any) -> Any:
        with suppress(re.error):  # one that only JavaScript can read is not checked
            yield from draft.VALIDATORS["pattern"](*given)

    # Decimals, so that 0.3 is a multiple of 0.1. With an empty registry, nothing is fetched.
    arguments, schema = json.loads(json.dumps([arguments, schema]), parse_float=Decimal)
    draft = validators.validator_for(schema, default=Draft202012Validator)
    checker = validators.extend(draft, {"pattern": pattern})  # type: ignore[no-untyped-call]
    for error in checker(schema, registry=Registry()).iter_errors(arguments):
        if error.instance is not None or not error.schema.get("nullable"):
            raise _not_valid(error.absolute_path, error.message)


def _not_valid(path: Iterable[Any], why: str) -> ValueError:
    return ValueError(f"`{'.'.join(map(str, path)) or 'input'}` is not valid: {why[-300:]}")


def signature(tool: Tool) -> str:
    """The tool in one line, such as `add(a: number, b?: number)`."""
    return f"{tool.name}({_fields(tool.parameters)})"


def _fields(form: Schema) -> str:
    marks, entries = dict.fromkeys(required([form]), ""), form["properties"].items()
    return ", ".join(f"{name}{marks.get(name, '?')}: {_type_name(it)}" for name, it in entries)


def _type_name(schema: Any) -> str:
    def name(form: Schema) -> str:
        if choices(form):
            return " | ".join(map(show, choices(form)))
        if "items" in form and form.get("type") != "null":
            return f"list[{_type_name(form['items'])}]"
        if form.get("properties") and form.get("type") != "null":
            return f"{{{_fields(form)}}}"
        return str(form.get("format") or form.get("type", "any"))

    return " | ".join(dict.fromkeys(map(name, forms(schema))))
