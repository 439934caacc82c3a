"""Runs as versioned JSON. The format is described in docs/api.md."""

import json
from dataclasses import asdict, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from .events import Action, Answer, Correction, Event, Note, Observation, Question, Stopped, Thought

if TYPE_CHECKING:
    from .run import Run

VERSION = 2  # version 1 is the same, with fewer fields
KINDS = (Note, Question, Thought, Action, Observation, Correction, Answer, Stopped)
EVENT_TYPES = {kind.__name__.lower(): kind for kind in KINDS}


def to_json(run: "Run") -> str:
    return json.dumps({"version": VERSION, **_run_to_json(run)}, ensure_ascii=False, indent=1)


def from_json(text: str | bytes, make_run: type["Run"], name: object = "This text") -> "Run":
    try:
        data = json.loads(text)
        if data["version"] not in range(1, VERSION + 1):
            raise ValueError(f"it has format version {data['version']!r}. Upgrade react_lite")
        return _run_from_json(data, make_run)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        problem = f"one {error.title} has a missing or wrong {field!r}"
    except KeyError as error:
        problem = f"{error} is missing"
    except (TypeError, RecursionError):
        problem = "it does not have the shape of one"
    except ValueError as error:
        problem = str(error)
    raise ValueError(f"{name} cannot be read as a saved run: {problem}.")


def event_to_json(event: Event) -> dict[str, Any]:
    if isinstance(event, Observation) and event.run:
        return event_to_json(replace(event, run=None)) | {"run": _run_to_json(event.run)}
    fields = asdict(event)
    fields.pop("crash", None)
    reply, edited = fields.pop("reply"), fields.pop("edited")  # the long one reads best last
    return {"type": type(event).__name__.lower(), **fields, "edited": edited, "reply": reply}


def _run_to_json(run: "Run") -> dict[str, Any]:
    return {
        "recalled": [event_to_json(event) for event in run.recalled],
        "events": [event_to_json(event) for event in run.events],
        **({"helper": _run_to_json(run.helper)} if run.helper else {}),
    }


def _run_from_json(data: dict[str, Any], make_run: type["Run"]) -> "Run":
    def inner(holder: dict[str, Any], key: str) -> "Run | None":
        return _run_from_json(holder[key], make_run) if holder.get(key) else None

    def event(fields: dict[str, Any]) -> Event:
        if fields["type"] not in EVENT_TYPES:
            raise ValueError(f"{fields['type']!r} is not a type of event")
        return _checker(fields["type"]).validate_python(fields | {"run": inner(fields, "run")})

    happened, recalled = (tuple(map(event, data[key])) for key in ("events", "recalled"))
    return make_run(happened, recalled, inner(data, "helper"))


@cache
def _checker(type_name: str) -> TypeAdapter[Event]:
    checker = TypeAdapter[Event](EVENT_TYPES[type_name])
    checker.rebuild(_types_namespace={"Run": Any})  # an inner run has been checked already
    return checker
