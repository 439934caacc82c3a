"""Turn what a tool returned into text for the model. What cannot be text is named."""

import inspect
import json
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from io import BufferedIOBase
from itertools import islice
from typing import Any

from pydantic_core import to_jsonable_python

MAX_ITEMS = 100_000  # from a generator, which may never end


def as_text(result: Any) -> str:
    data = as_data(result)
    return data if isinstance(data, str) and data else json.dumps(data, ensure_ascii=False)


def as_data(value: Any) -> Any:
    """The value as lists, dicts, numbers and text."""
    if type(value) is str:
        return value
    value = value.read() if isinstance(value, BufferedIOBase) else value
    if isinstance(value, bytes | bytearray):
        is_text = (text := value.decode(errors="ignore")).encode() == value and "\0" not in text
        return text if is_text else f"[binary data left out: {len(value)} bytes]"
    if isinstance(value, Iterator):
        items = list(islice(value, MAX_ITEMS))
        value = items + [f"[stopped after {MAX_ITEMS} items]" for _ in islice(value, 1)]
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)  # the same in every process
    if isinstance(value, tuple) and (names := getattr(value, "__match_args__", ())):
        value = dict(zip(names, value, strict=False))  # a named tuple
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if is_dataclass(type(value)) and not hasattr(value, "__pydantic_serializer__"):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        keys = (str(key) if isinstance(key, list | dict) else key for key in map(as_data, value))
        return dict(zip(keys, map(as_data, value.values()), strict=True))
    try:
        data = to_jsonable_python(value, fallback=lambda other: as_data(_opened(other)))
    except UnicodeError:  # a pydantic model that holds binary data
        data = as_data(value.model_dump())
    return _with_names(data, value)


def _with_names(data: Any, value: Any) -> Any:
    """Pydantic writes a named tuple as a list, so its names are put back."""
    if isinstance(data, dict):
        parts = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        return {key: _with_names(item, parts.get(key)) for key, item in data.items()}
    if isinstance(data, list) and isinstance(value, list | tuple) and len(data) == len(value):
        names, data = getattr(value, "_fields", ()), list(map(_with_names, data, value))
        return dict(zip(names, data, strict=True)) if names else data
    return data


async def collect(pending: Any) -> Any:
    """What an async tool returns, or all that it yields."""
    result = await pending if inspect.isawaitable(pending) else pending
    if not isinstance(result, AsyncIterator):
        return result
    items = []
    async for item in result:
        items.append(item)
        if len(items) > MAX_ITEMS:
            break
    return iter(items)


def _opened(value: Any) -> Any:
    """An object's text, or its content where `str` would hide that or cut it short."""
    kind: Any = type(value)
    if kind.__name__ == "ndarray":  # `tolist` alone would give a date as a count
        return (value.astype(str) if value.dtype.kind in "Mm" else value).tolist()
    if isinstance(value, Iterable) and hasattr(kind, "to_string"):  # a pandas table
        return kind.to_string(value)
    if isinstance(value, Iterable) and kind.__str__ is object.__str__:
        return dict(value) if hasattr(kind, "keys") else iter(value)
    if " at 0x" not in str(value):
        return str(value)
    state = {} if hasattr(kind, "_repr_png_") else getattr(value, "__dict__", {})  # not a picture's
    public = {name: item for name, item in state.items() if name[:1] != "_"}
    return public or f"[{kind.__name__} left out: it has no text]"
