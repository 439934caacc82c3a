"""JSON schemas: the forms that one allows, and how it is written for a model and for a server."""

import re
from collections.abc import Callable
from itertools import count
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

# A schema is part of every request, so its key order is ours, and not a library version's.
KEY_ORDER = ("type", "description", "enum", "items", "properties", "required")
NOT_SHOWN = re.compile(r"title|definitions|discriminator|\$(?!ref).*")
MAX_REFERENCES = 1000  # spelt out in one schema. Types that name each other can need millions.


def forms(schema: Any, root: Schema | None = None) -> list[Schema]:
    """The plain forms that a value may take: choices are split, and shared parts are merged."""
    if not isinstance(schema, dict):
        return [{}] if schema else []
    kinds, found = schema.get("type"), [schema]
    shared = [*schema.get("allOf", ()), *([_target(schema, root)] if "$ref" in schema else ())]
    by_kind = [{"type": kind} for kind in kinds] if isinstance(kinds, list) else []
    for options in filter(None, [by_kind, schema.get("anyOf"), schema.get("oneOf"), *zip(shared)]):
        further = [form for option in options for form in forms(option, root)]
        found = [_merged(form, more) for form in found for more in further]
    return [*found, {"type": "null"}] if schema.get("nullable") else found  # as OpenAPI writes it


def required(options: list[Schema]) -> list[str]:
    """The fields that every one of these forms needs."""
    first, *others = [form.get("required") or [] for form in options]
    return [name for name in first if all(name in other for other in others)]


def choices(form: Schema) -> list[Any]:
    return [form["const"]] if "const" in form else form.get("enum", [])


def tidy(schema: Schema) -> Schema:
    """The schema as a model sees it: references filled in, no titles, and keys in a fixed order."""
    filled = count()

    def visit(part: Schema, within: tuple[str, ...]) -> Schema:
        keys = [key for key in KEY_ORDER if key in part] + sorted(part.keys() - {*KEY_ORDER})
        rest = {key: part[key] for key in keys if not NOT_SHOWN.fullmatch(key)}
        if (address := rest.pop("$ref", None)) is None:
            return _each_part(rest, lambda inner: visit(inner, within))
        target = _target(part, schema)
        if address in within or (within and next(filled) > MAX_REFERENCES):
            target = {"type": target["type"]} if "type" in target else {}  # spelt out only once
        return visit(_merged(target, rest), (*within, address))

    return visit(schema, ())


def parameters_of(schema: Schema) -> Schema:
    """The tidy schema, where `properties` also lists the names that only its parts declare."""
    options, found = forms(schema, schema), dict[str, Any]()
    for form in options:
        for name, entry in form.get("properties", {}).items():
            found[name] = (
                {"anyOf": [found[name], entry]} if found.get(name, entry) != entry else entry
            )
    needed = {"required": names} if (names := required(options)) else {}
    return tidy(schema | {"properties": found} | needed)


def declarable(schema: Schema, is_top: bool = True) -> Schema:
    """A tool's parameters, without the forms for which some servers reject the whole request."""
    banned = ("allOf", "anyOf", "oneOf", "enum", "const", "not") if is_top else ()
    part = _each_part(schema, lambda inner: declarable(inner, is_top=False))
    if "pattern" in part:
        part["description"] = (
            f"{part.get('description', '')} Must match {part.pop('pattern')}".strip()
        )
    if "array" in str(part.get("type")) and not isinstance(items := part.get("items"), dict):
        part |= {"items": {}} | ({"prefixItems": items} if isinstance(items, list) else {})
    flags = [key for key in part if re.match("required|exclusive", key) and type(part[key]) is bool]
    return {key: rule for key, rule in part.items() if key not in (*banned, *flags)}


def _target(part: Schema, root: Any) -> Schema:
    """What a `$ref` points to. Nothing is ever fetched."""
    place, *path = unquote(part["$ref"]).split("/")
    try:
        found = {"#": root}[place]
        for key in (step.replace("~1", "/").replace("~0", "~") for step in path):
            found = found[int(key) if isinstance(found, list) else key]
    except (LookupError, TypeError, ValueError):
        raise ValueError(
            f"The schema refers to {part['$ref']!r}, which is no path in it."
        ) from None
    return found if isinstance(found, dict) else {}


def _merged(first: Schema, second: Schema) -> Schema:
    both = first | second
    if "properties" in first.keys() & second.keys():
        both["properties"] = first["properties"] | second["properties"]
    if "required" in first.keys() & second.keys():
        both["required"] = list(dict.fromkeys(first["required"] + second["required"]))
    return both


def _each_part(schema: Schema, change: Callable[[Schema], Any]) -> Schema:
    """A copy, with `change` applied to each schema that is directly inside this one."""

    def visit(value: Any, key: str = "") -> Any:
        if key in ("default", "enum", "const", "examples"):  # these hold data
            return value
        if re.fullmatch(r"properties|patternProperties|dependen\w+", key):
            return {name: visit(part) for name, part in value.items()}
        if isinstance(value, list):
            return [visit(item) for item in value]
        return change(value) if isinstance(value, dict) else value

    return {key: visit(value, key) for key, value in schema.items()}
