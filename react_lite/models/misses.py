"""Explain a recording miss: what differs from the nearest recording, and the ways on."""

import difflib
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ..advice import how_to_get, in_notebook
from ..i18n import tr
from ..printing import printable
from .base import Json
from .errors import RecordingMiss
from .recordings import SHIPPED, Recordings, deciding_part
from .wire import text_of

WIDTH, QUESTION = 110, "Question: "


def explain_miss(request: Json, recordings: Recordings) -> RecordingMiss:
    if recordings.path.parent == SHIPPED.resolve():
        opening = tr(
            "No provider is set here, so replies come from recordings of {model}, "
            "and this request was never recorded."
        ).format(model=recordings.model)
        ways = [how_to_get(recordings.model)]
    else:
        opening = tr("{file} holds no recording of this request.").format(file=recordings.path.name)
        ways = [tr("Record it: connect to a provider with record= in place of replay=.")]
    mine, recorded = _as_lines(request), [line["request"] for line in recordings.lines.values()]
    if questions := _other_questions(request, recorded):
        listed = "".join(f"\n       {printable(question)}" for question in questions[:3])
        ways.append(tr("Ask a question that is recorded with this same prompt:") + listed)
    undo = tr("Undo the edit, and run the cells again from there.")
    ways.append(
        undo if in_notebook() else tr("If you changed the prompt or a tool, undo the edit.")
    )
    nearest = min(map(_as_lines, recorded), key=lambda lines: _distance(mine, lines), default=mine)
    if changes := "".join([*_changes(nearest, mine)][:8]):
        opening += "\n\n" + tr("The nearest recording (-) and your request (+):") + changes
    return RecordingMiss(opening, ways)


def _other_questions(request: Json, recorded: list[Json]) -> list[str]:
    """Questions that would make this very request a recorded one, the most alike first."""
    frame, mine = _split_question(request)
    found = [question for other, question in map(_split_question, recorded) if other == frame]
    found = [question for question in found if 0 < len(question) < 200 and "\n" not in question]
    return sorted(found, key=lambda question: _distance([mine], [question]))


def _split_question(request: Json) -> tuple[Json, str]:
    """The request without the question that it ends in, and that question."""
    match request.get("messages"):
        case [*earlier, {"role": "user", "content": str(text)}]:
            lead, label, question = text.rpartition(QUESTION)
            # Where questions have a label, a message without it is a result or a correction.
            if label or QUESTION not in str(earlier):
                return deciding_part(request | {"messages": [*earlier, lead + label]}), question
    return request, ""


def _as_lines(request: Json) -> list[str]:
    options, lines = deciding_part(request), []
    for each in options.pop("messages", ()):
        message = each if isinstance(each, dict) else {"content": each}
        lines += [*text_of(message.get("content")).split("\n"), *(message.get("tool_calls") or ())]
    lines += options.pop("tools", ())
    return [*map(str, lines), *(f"{name} = {value!r}" for name, value in sorted(options.items()))]


def _distance(mine: list[str], other: list[str]) -> tuple[int, int]:
    """How many lines differ and, to settle a tie, how many of their letters."""
    ours, theirs = sorted({*mine} - {*other}), sorted({*other} - {*mine})
    # Pairs of neighbouring letters are a cheap measure of likeness, which works for Chinese too.
    a, b = (set(pairwise("\n".join(lines)[:200])) for lines in (ours, theirs))
    return len(ours + theirs), len(a ^ b)


def _changes(nearest: list[str], mine: list[str]) -> Iterator[str]:
    for tag, i, j, k, m in difflib.SequenceMatcher(None, nearest, mine).get_opcodes():
        old, new = (nearest[i:j][:3], mine[k:m][:3]) if tag != "equal" else ([], [])
        letters = zip(old[0], new[0], strict=False) if old and new else ()
        same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], letters))
        for sign, lines in (("-", old), ("+", new)):
            for number, line in enumerate(lines):
                # A long line is shown from near where the two part.
                shown = f"...{line[same - 30 :]}" if same > WIDTH - 20 and not number else line
                end = tr("(ends with a space)") if line.endswith(" ") else ""
                yield f"\n  {sign} {printable(shown[:WIDTH])}{'...' if shown[WIDTH:] else end}"
