"""Models mix up 7 and "7". So a value is converted towards its type, if that loses nothing.

The common faults are met on the way. They are told in our own words, since recordings hold them.
"""

import json
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

from ..literals import LiteralError, read_literal
from .schema import Schema, choices, forms, required

KINDS: dict[str, tuple[type, str]] = {
    "boolean": (bool, "true or false"),
    "integer": (int, "a whole number"),
    "number": (float, "a number"),
    "string": (str, "text"),
    "array": (list, "a list"),
    "object": (dict, "an object"),
    "null": (type(None), "null"),
}
# Pydantic would take "20261226" for seconds and a month for 30 days, and drop nanoseconds.
TIMES = ("date", "date-time", "time", "duration")
MISREAD = re.compile(r"^[-+]?[\d.]+([eE].*)?$|P[^T]*[YM]|^-.*day.*:|[.,]\d{6}0*[1-9]")


def convert(whole: Any, root: Schema, for_pydantic: bool, name: str = "") -> Any:
    """The value as the schema `root` wants it, or a ValueError that says why it cannot be."""

    def visit(given: Any, schemas: list[Any], path: str) -> Any:
        if not (options := [form for schema in schemas for form in forms(schema, root)]):
            raise ValueError(f"there is no parameter `{path[:100]}`")
        value = _towards(given, options, for_pydantic)
        known = [choice for form in options for choice in choices(form)]
        if all(map(choices, options)) and value not in known:
            raise ValueError(f"`{path}` must be one of {show(known)}, not {show(given)}")
        if not (fitting := [form for form in options if _is_a(form.get("type"), value)]):
            raise ValueError(f"`{path}` must be {KINDS[options[0]['type']][1]}, not {show(given)}")
        if isinstance(value, dict):
            return visit_fields(value, fitting, f"{path}." if path else "")
        if isinstance(value, list):
            return [visit(it, _item(fitting, i), f"{path}[{i}]") for i, it in enumerate(value)]
        is_time = for_pydantic and any(form.get("format") in TIMES for form in fitting)
        if is_time and MISREAD.search(str(value)):
            raise ValueError(f"`{path}` must be exact, in ISO 8601, not {show(given)}")
        return value

    def visit_fields(given: dict[str, Any], options: list[Schema], prefix: str) -> dict[str, Any]:
        fields, needed = {}, required(options)
        for key, value in given.items():
            path = f"{prefix}{key}"
            name = visit(key, [form.get("propertyNames", True) for form in options], path)
            # Pydantic would drop an unknown field. In a given schema, only the top is closed.
            schemas = [_field(form, key, for_pydantic or not prefix) for form in options]
            try:
                fields[key if for_pydantic else name] = visit(value, schemas, path)
            except ValueError:  # where null is no value of a field, it asks for the default
                if value is not None or key in needed or not any(schemas):
                    raise
        if missing := [key for key in needed if key not in fields]:
            raise ValueError(f"`{prefix}{missing[0]}` is missing")
        return fields

    return visit(whole, [root], name)


def show(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 200 else text[:200] + "..."


def _towards(value: Any, options: list[Schema], for_pydantic: bool) -> Any:
    kinds = {form.get("type") for form in options}  # None stands for any kind
    if isinstance(value, str) and not kinds & {"string", None}:
        with suppress(LiteralError):
            value = read_literal(value)
    if not _is_a("number", value):
        return value
    exact = Decimal(spelling := getattr(value, "spelling", str(value)))
    is_integer, is_small = spelling.lstrip("+-").isdigit(), not abs(value) >= 2**53
    stays_whole = "number" in kinds and (is_small or not for_pydantic)
    if is_integer and (stays_whole or kinds & {"integer", None}):
        return int(exact)
    if not kinds & {"number", None}:
        is_whole = "integer" in kinds and is_small and exact % 1 == 0
        return int(exact) if is_whole else spelling if "string" in kinds else value
    as_float = str(float(exact))
    if as_float != spelling and any(form.get("title") == "decimal" for form in options):
        return spelling
    if not is_small and Decimal(as_float) != exact:
        raise ValueError(f"{spelling[:60]} cannot be passed on without losing digits")
    return int(exact) if is_integer else float(value)


def _is_a(kind: Any, value: Any) -> bool:
    if kind not in KINDS or isinstance(value, bool):  # to Python, True is also an int
        return kind not in KINDS or kind == "boolean"
    return isinstance(value, (int, float) if kind == "number" else KINDS[kind][0])


def _item(options: list[Schema], i: int) -> list[Any]:
    return [(form.get("prefixItems", [])[i:] or [form.get("items", True)])[0] for form in options]


def _field(form: Schema, key: str, is_closed: bool) -> Any:
    is_open = not is_closed or "properties" not in form or key in required([form])
    others = "patternProperties" in form or form.get("additionalProperties", is_open)
    return form.get("properties", {}).get(key, others)
