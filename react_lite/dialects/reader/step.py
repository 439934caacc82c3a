"""Find the first action or answer in a reply."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...literals import LiteralError
from ...tools import Toolbox, ToolError
from .actions import declines, read_action, read_blob
from .answers import read_answer
from .labels import FENCE, THINKING, Label, inline_labels, labels, visible_span
from .reading import ParseError, Reading

CLOSING = re.compile(r"(?:\s|`|</tool_call>|\])*+(?:\Z|Observ|<tool_call>)")


def read_step(reply: str, tools: Toolbox, cut_off: bool = False) -> Reading:
    """`cut_off` says that the server ended the reply at the token limit."""
    start, end = visible_span(reply)
    text = reply[:end]
    try:
        reading = _first_step(text, start, tools)
    except (LiteralError, ToolError) as error:
        raise ParseError(str(error)) from None
    if cut_off and not reading.closed and not reply[reading.end :].strip():
        raise ParseError("The reply was cut off by the length limit. Keep it shorter.")
    return replace(reading, thought=_thought(text[start : reading.start]))


def _first_step(text: str, start: int, tools: Toolbox) -> Reading:
    found = _before_observation(text, start)
    steps = [label for label in found if _is_step(label, text)]
    # An input with no action before it means that the action is hiding in a line of prose.
    horizon = next((label.start for label in found if label.kind == "input"), len(text))
    if not steps or horizon < steps[0].start:
        steps = [*_inline_steps(text, start, min(horizon, found[-1].start)), *steps]
    if not steps:
        raise ParseError(_what_is_missing(text[start:], found[-1].start < len(text)))

    first = steps[0]
    if any(label.kind == "input" and label.start < first.start for label in found):
        if first.kind == "action":
            raise ParseError("Write the action first, and then its input.")
        if not any(label.kind == "action" and label.start < first.start for label in found):
            raise ParseError("The reply has an input, but no action.")
    intro = text[start : first.start].strip().removeprefix("```").strip()
    fenced_whole = first.fenced and first.kind != "blob" and intro in ("", "text", "plaintext")
    if first.may_be_quoted and not fenced_whole:
        return _maybe_an_example(text, intro, steps, tools)
    return _read(text, first, tools)


def _maybe_an_example(text: str, intro: str, steps: list[Label], tools: Toolbox) -> Reading:
    """A step in a block, or with no label, could be one that the model only quotes."""
    first = steps[0]
    rival = next((step for step in steps[1:] if not step.may_be_quoted), None)
    if rival is None:
        reading = _read(text, first, tools)
        if first.kind != "blob" or not intro or CLOSING.match(text, reading.end):
            return reading
        raise ParseError("The reply has no action and no final answer.")
    reading = _read(text, rival, tools)
    try:
        quoted = _read(text, first, tools).event
    except (ParseError, LiteralError, ToolError):
        if rival.kind == "answer" and first.kind == "action":
            raise  # the answer would rest on an action that never ran
        return reading
    if quoted != reading.event:
        raise ParseError("The reply holds two different steps. Write only the one that you mean.")
    return reading


def _before_observation(text: str, start: int) -> list[Label]:
    """The labels up to an invented observation. The last one marks where reading ends."""
    found = []
    for label in labels(text, start):
        found.append(label)
        if label.kind == "observation":
            return found
    return [*found, Label("observation", len(text), len(text))]


def _inline_steps(text: str, start: int, end: int) -> Iterator[Label]:
    thinking = re.compile(THINKING).search(text, start, end)
    for label in inline_labels(text, start, thinking.start() if thinking else end):
        if label.kind == "observation":
            return
        if _is_step(label, text):
            yield label


def _is_step(label: Label, text: str) -> bool:
    if label.kind == "action":
        return not declines(text, label)
    return label.kind in ("answer", "blob")


def _read(text: str, label: Label, tools: Toolbox) -> Reading:
    reader = {"action": read_action, "answer": read_answer, "blob": read_blob}[label.kind]
    return reader(text, label, tools)


def _what_is_missing(text: str, invented: bool) -> str:
    if invented:
        return "The reply has an observation of its own. Observations come only from tools."
    return "The reply has no action and no final answer." if text.strip() else "The reply is empty."


def _thought(before: str) -> str:
    """What the model wrote before its step, less the labels and a fence around the step."""
    before = re.sub(THINKING, "", before)
    thoughts = [label for label in labels(before) if label.kind == "thought"]
    lines = before[thoughts[0].end if thoughts else 0 :].strip().splitlines()
    if lines and FENCE.match(lines[-1]) and sum(bool(FENCE.match(line)) for line in lines) % 2:
        lines.pop()
    return "\n".join(lines).strip()
