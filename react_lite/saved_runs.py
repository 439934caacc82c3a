"""Runs as versioned JSON. The format is described in docs/api.md."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from . import events
from .run import Run

VERSION = 1
EVENT_TYPES = {
    kind.__name__.lower(): TypeAdapter[events.Event](kind)
    for kind in (
        events.Note,
        events.Question,
        events.Thought,
        events.Action,
        events.Observation,
        events.Correction,
        events.Answer,
        events.Stopped,
    )
}


def event_to_json(event: events.Event) -> dict[str, Any]:
    fields = asdict(event)
    reply, edited = fields.pop("reply"), fields.pop("edited")  # the long one reads best last
    return {"type": type(event).__name__.lower(), **fields, "edited": edited, "reply": reply}


def event_from_json(data: dict[str, Any]) -> events.Event:
    if data["type"] not in EVENT_TYPES:
        raise ValueError(f"{data['type']!r} is not a type of event")
    return EVENT_TYPES[data["type"]].validate_python(data)


def save(run: Run, path: str | os.PathLike[str]) -> None:
    data = {
        "version": VERSION,
        "recalled": [event_to_json(event) for event in run.recalled],
        "events": [event_to_json(event) for event in run.events],
    }
    # Encode first, so that a failure cannot empty an earlier save.
    content = json.dumps(data, ensure_ascii=False, indent=1).encode() + b"\n"
    Path(path).write_bytes(content)


def load(path: str | os.PathLike[str]) -> Run:
    try:
        data = json.loads(Path(path).read_bytes())
        if data["version"] != VERSION:
            raise ValueError(
                f"it has format version {data['version']!r}, and this react_lite reads "
                f"version {VERSION}. Upgrade react_lite"
            )
        return Run(
            tuple(map(event_from_json, data["events"])),
            tuple(map(event_from_json, data["recalled"])),
        )
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        problem = f"one {error.title} has a missing or wrong {field!r}"
    except KeyError as error:
        problem = f"{error} is missing"
    except (TypeError, RecursionError):
        problem = "it does not have the shape of one"
    except ValueError as error:
        problem = str(error)
    raise ValueError(f"{path} cannot be read as a saved run: {problem}.")
