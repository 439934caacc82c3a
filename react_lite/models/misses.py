"""Explain a recording miss: what differs from the nearest recording, and the ways on."""

import difflib
import json

from .base import Json
from .errors import RecordingMiss
from .recordings import SHIPPED, Recordings, deciding_part

SHOWN_LINES, SHOWN_WIDTH = 8, 110


def explain_miss(request: Json, recordings: Recordings) -> RecordingMiss:
    if recordings.path.parent == SHIPPED.resolve():
        opening = (
            f"No provider is set, so replies come from recordings of {recordings.model}, "
            "and this request was never recorded."
        )
        undo = "undo the edit, or ask a recorded question (react-lite ask --list)"
        go_live = "go live: set REACT_LITE_PROVIDER (such as deepseek) and its key in .env"
    else:
        opening = f"{recordings.path.name} holds no recording of this request."
        undo = "undo the edit"
        go_live = "go live: connect to a provider with record= in place of replay="
    return RecordingMiss(
        "\n".join(
            [
                opening,
                *_difference(request, recordings),
                "\nYou can:",
                f"  1. {undo}",
                f"  2. {go_live}",
                "  3. write the model's reply yourself, in a Stepper or a ScriptedModel",
            ]
        )
    )


def _difference(request: Json, recordings: Recordings) -> list[str]:
    mine = _as_lines(request)
    known = set(mine)
    candidates = [_as_lines(line["request"]) for line in list(recordings.lines.values())]
    if not candidates:
        return []
    scored = [(len(known.symmetric_difference(lines)), lines) for lines in candidates]
    fewest = min(score for score, _ in scored)
    closest = [lines for score, lines in scored if score == fewest]
    nearest = max(closest, key=lambda lines: _likeness(mine, lines))
    changes = []
    for tag, i, j, k, m in difflib.SequenceMatcher(None, nearest, mine).get_opcodes():
        if tag != "equal":
            old, new = nearest[i:j], mine[k:m]
            # Show a long line from near where the two begin to differ.
            same = _shared_start(old[0], new[0]) if old and new else 0
            skip = same - 30 if same > SHOWN_WIDTH - 20 else 0
            changes += [f"  - {_clip(line, 0 if n else skip)}" for n, line in enumerate(old[:3])]
            changes += [f"  + {_clip(line, 0 if n else skip)}" for n, line in enumerate(new[:3])]
    if not changes:
        return ["\nA recording has the same text, but other roles, ids or breaks between messages."]
    return ["\nThe nearest recording (-) and your request (+):", *changes[:SHOWN_LINES]]


def _as_lines(request: Json) -> list[str]:
    options = deciding_part(request)
    lines = []
    for message in options.pop("messages", ()):
        message = message if isinstance(message, dict) else {"content": message}
        lines += str(message.get("content") or "").split("\n")
        lines += [_json(call) for call in message.get("tool_calls") or ()]
    lines += [_json(tool) for tool in options.pop("tools", ())]
    return lines + [f"{name} = {_json(value)}" for name, value in sorted(options.items())]


def _only_in(lines: list[str], others: list[str]) -> str:
    shared = set(others)
    return "\n".join(line for line in lines if line not in shared)[:500]


def _likeness(mine: list[str], theirs: list[str]) -> float:
    return difflib.SequenceMatcher(None, _only_in(mine, theirs), _only_in(theirs, mine)).ratio()


def _shared_start(a: str, b: str) -> int:
    differing = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _clip(line: str, skip: int) -> str:
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line[skip:][:SHOWN_WIDTH])
    if len(line) > skip + SHOWN_WIDTH:
        shown += "..."
    elif line.endswith(" "):
        shown += "(ends with a space)"
    return "..." * bool(skip) + shown
