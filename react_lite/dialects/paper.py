"""Numbered steps and `Search[x]`, as in the ReAct paper (Yao et al., arXiv 2210.03629)."""

import re

from ..events import Action
from ..tools import Toolbox
from .base import to_json
from .reader.calls import NOTHING
from .text import TextDialect

PLAIN_WORDS = re.compile(r"\w(?:[\w ,.'?!*/+()-]*[\w.?!)])?")


def _write_action(action: Action, tools: Toolbox) -> str:
    names = list(tools[action.tool].parameters["properties"] if action.tool in tools else ())
    values = list(action.arguments.values())
    if len(names) == 1 and names == list(action.arguments) and _is_plain(values[0]):
        return f"{action.tool}[{values[0]}]"
    return f"{action.tool}[{to_json(action.arguments) if values else ''}]"


def _write_answer(text: str, action_label: str) -> str:
    return f"{action_label}Finish[{text if _is_plain(text) else to_json(text)}]"


def _is_plain(value: object) -> bool:
    """Whether the value reads back the same with no quotes around it."""
    is_words = isinstance(value, str) and PLAIN_WORDS.fullmatch(value)
    return bool(is_words) and not NOTHING.fullmatch(str(value).strip("()"))


PAPER = TextDialect(
    name="paper",
    rules="""\
Work one step at a time, and number the steps. Reply:
Thought 1: what you know and what you still need
Action 1: the tool's name[its input]
Then wait for the Observation. When you can answer, the action is Finish[the answer].""",
    write_action=_write_action,
    write_answer=_write_answer,
    label="{kind} {number}: ",
    stop=("\nObservation", "\nThought"),
)
