"""Read a run that was saved by react_lite or by another framework. docs/traces.md has the list."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from ..run import Run
from . import spans
from .conversations import runs_of
from .formats import numbered

MAX_BYTES = 100_000_000
FORMATS = (
    "react_lite's saved runs, OpenAI's chat messages and Responses items, Anthropic's messages, "
    "LangChain's messages, pydantic-ai's messages, smolagents' steps, and OpenTelemetry's GenAI "
    "spans as OTLP JSON or console output"
)
VALUE = re.compile(r"[^\s\ufeff]")  # where the next one begins


def read(path: str | os.PathLike[str]) -> list[Run]:
    """One run for each question in the file. A run's earlier turns are in its `recalled`."""
    with open(path, "rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        if runs := _runs(_entries(content.decode(json.detect_encoding(content)))):
            return runs
        raise ValueError("It holds no question")
    except (UnicodeError, json.JSONDecodeError) as error:
        problem = f"It is not JSON in UTF-8 or UTF-16: {error}"
    except ValueError as error:
        problem = str(error).rstrip(".")
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        problem = f"A field is missing, or has the wrong shape: {error}"
    raise ValueError(f"{path} cannot be read. {problem}.\nThe formats are {FORMATS}.")


def _entries(text: str) -> Iterator[Any]:
    """A file may hold one list, or one value after another, as JSON Lines and a console do."""
    decoder, at = json.JSONDecoder(), 0
    while found := VALUE.search(text, at):
        value, at = decoder.raw_decode(text, found.start())
        yield from value if isinstance(value, list) else [value]


def _runs(entries: Iterator[Any]) -> list[Run]:
    runs, traced, conversations = list[Run](), list[spans.Span](), [list[Any]()]
    for entry in entries:
        match entry:
            case {"version": _, "events": _}:
                runs.append(Run.from_json(json.dumps(entry)))
            case {"resourceSpans": resources}:
                traced += spans.from_otlp(resources)
            case {"context": {"span_id": _}}:
                traced.append(spans.from_console(entry))
            case {"messages": [*inner]} | {"input": [*inner]} | {"steps": [*inner]} | [*inner]:
                conversations.append(inner)  # a request's body, or a framework's result
            case _:
                conversations[-1].append(entry)
    runs += [run for each in conversations if each for run in runs_of(numbered(each))]
    return runs + spans.runs_in(traced)
