"""What can be saved from a reply that was refused. It is shown to the model, and never acted on."""

import json
from contextlib import suppress

from ..events import Action
from ..tools import Toolbox
from .labels import labels


def own_words(said: str) -> str:
    """The longest stretch of prose between a reply's labels."""
    marks = [0, *(at for label in labels(said) for at in (label.start, label.end)), len(said)]
    words = [said[start:end].strip() for start, end in zip(marks[::2], marks[1::2], strict=True)]
    return max((it for it in words if "{" not in it), key=len, default="")


def own_call(said: str, fault: str, tools: Toolbox) -> Action | None:
    """The reply's call without the arguments that its tool lacks, if that is a whole call."""
    for name in (name for name in tools if f"Call it as {name}(" in fault):
        with suppress(ValueError, TypeError):
            given, schema = json.loads(said.partition("Input:")[2]), tools[name].parameters
            kept = {key: given[key] for key in schema["properties"] if key in {**given}}
            if kept != given and set(schema.get("required", ())) <= kept.keys():
                return Action(name, kept)
    return None
