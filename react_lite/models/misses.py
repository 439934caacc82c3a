"""Explain a recording miss: what differs from the nearest recording, and the ways on."""

import difflib
import json
from itertools import pairwise

from ..advice import FORM, command, in_notebook
from ..printing import printable
from .base import Json
from .errors import RecordingMiss
from .local import installed
from .recordings import SHIPPED, Recordings, deciding_part
from .settings import is_offline

SHOWN_LINES, SHOWN_WIDTH, SHOWN_QUESTIONS = 8, 110, 3
QUESTION = "Question: "


def explain_miss(request: Json, recordings: Recordings) -> RecordingMiss:
    recorded = [line["request"] for line in list(recordings.lines.values())]
    if recordings.path.parent == SHIPPED.resolve():
        opening = (
            f"No provider is set here, so replies come from recordings of {recordings.model}, "
            "and this request was never recorded."
        )
        ways = [_way_to_a_model(recordings.model)]
    else:
        opening = f"{recordings.path.name} holds no recording of this request."
        ways = ["Record it: connect to a provider with record= in place of replay=."]
    if questions := _other_questions(request, recorded):
        listed = "".join(f"\n       {printable(question)}" for question in questions)
        ways.append(f"Ask a question that is recorded with this same prompt:{listed}")
    if in_notebook():
        ways.append("Undo the edit, and run the cells again from there.")
    elif not questions:
        ways.append("If you changed the prompt or a tool, undo the edit.")
    return RecordingMiss("\n".join([opening, *_difference(request, recorded)]), ways)


def _way_to_a_model(model: str) -> str:
    if in_notebook():
        return f'Get a real reply with no key: choose "This computer" in {FORM}.'
    if model in installed() and not is_offline():
        return "Use the model on this computer: set REACT_LITE_PROVIDER=local."
    get = command(f"model {model}")
    return f"Get a real reply with no key: {get}\n     (or set REACT_LITE_PROVIDER and its key)"


def _other_questions(request: Json, recorded: list[Json]) -> list[str]:
    """Questions that would make this very request a recorded one, the most alike first."""
    mine, earlier = _split_question(request), request.get("messages", [])[:-1]
    if mine is None:
        return []
    alike = (_split_question(other) for other in recorded if other["messages"][:-1] == earlier)
    found = [each[1] for each in alike if each and each[0] == mine[0]]
    found = [question for question in found if len(question) < 200 and "\n" not in question]
    pairs = _pairs(mine[1][:200])
    return sorted(found, key=lambda question: len(pairs ^ _pairs(question)))[:SHOWN_QUESTIONS]


def _split_question(request: Json) -> tuple[Json, str] | None:
    """If the request ends in a question: the options and what leads up to it, and the question."""
    match request.get("messages"):
        case [*earlier, {"role": "user", "content": str(text)}]:
            lead, label, question = text.rpartition(QUESTION)
            # Where questions have a label, a message without it is a result or a correction.
            if label or not any(QUESTION in str(message) for message in earlier):
                return deciding_part(request | {"messages": None}) | {"": lead + label}, question
    return None


def _difference(request: Json, recorded: list[Json]) -> list[str]:
    if not recorded:
        return []
    mine = _as_lines(request)
    nearest = _nearest(mine, [_as_lines(other) for other in recorded])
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


def _nearest(mine: list[str], candidates: list[list[str]]) -> list[str]:
    """The one with the fewest other lines and, among those, the fewest other letters."""
    known = set(mine)
    distances = [len(known.symmetric_difference(lines)) for lines in candidates]
    fewest = min(distances)
    closest = [lines for lines, n in zip(candidates, distances, strict=True) if n == fewest]
    ours = _pairs(_only_in(mine, set(closest[0])))
    return min(closest, key=lambda lines: len(ours ^ _pairs(_only_in(lines, known))))


def _as_lines(request: Json) -> list[str]:
    options = deciding_part(request | {"messages": None})
    lines = []
    for message in request.get("messages") or ():
        message = message if isinstance(message, dict) else {"content": message}
        lines += str(message.get("content") or "").split("\n")
        lines += [_json(call) for call in message.get("tool_calls") or ()]
    lines += [_json(tool) for tool in options.pop("tools", ())]
    return lines + [f"{name} = {_json(value)}" for name, value in sorted(options.items())]


def _only_in(lines: list[str], shared: set[str]) -> str:
    return "\n".join(line for line in lines if line not in shared)[:200]


def _pairs(text: str) -> set[tuple[str, str]]:
    """Neighbouring characters: a cheap measure of likeness, which works for Chinese too."""
    return set(pairwise(text))


def _shared_start(a: str, b: str) -> int:
    differing = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _clip(line: str, skip: int) -> str:
    shown = printable(line[skip:][:SHOWN_WIDTH])
    if len(line) > skip + SHOWN_WIDTH:
        shown += "..."
    elif line.endswith(" "):
        shown += "(ends with a space)"
    return "..." * bool(skip) + shown
