"""What a check found, and how that looks in a notebook."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from textwrap import indent
from typing import Literal

from ...i18n import joined, tr

Status = Literal["passed", "failed", "not_attempted"]
Rows = Sequence[tuple[str, str]]  # a label, and the text beside it

MARKS = {"passed": "✓", "failed": "✗", "not_attempted": "○"}
SHOWN = {"passed": tr("Passed"), "failed": tr("Not yet"), "not_attempted": tr("Not attempted")}
# Tints and borders only. Text keeps the theme's own colour, so it reads on light and on dark.
COLOURS = {"passed": "46,160,67", "failed": "219,109,40", "not_attempted": "128,128,128"}
MAX_TEXT = 1200
MAX_TRACE = 16
CELL = "text-align:left;vertical-align:top;padding:3px 12px 3px 0"
CODE = "font-family:monospace;white-space:pre-wrap;overflow-wrap:anywhere"


class Wrong(Exception):
    """A check raises this to refuse an answer. `cause` is the likely reason, in plain words."""

    def __init__(self, cause: str, rows: Rows = (), trace: Rows = ()) -> None:
        super().__init__(cause)
        self.cause, self.rows, self.trace = cause, rows, trace


class NotAttempted(Exception):
    """The answer is still the stub."""


@dataclass(frozen=True, repr=False)
class Verdict:
    exercise: str
    status: Status
    message: str
    rows: Rows = ()
    trace: Rows = ()

    @property
    def _title(self) -> str:
        title = tr("{status}: {name}.").format(status=SHOWN[self.status], name=self.exercise)
        return f"{MARKS[self.status]} {title}"

    def __repr__(self) -> str:
        lines = [joined(self._title, self.message)]
        lines += [_line(label, text) for label, text in self.rows]
        if self.trace:
            lines += [tr("What your loop did:"), *(_line(*row) for row in _shortened(self.trace))]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        heading = f"<b>{escape(self._title)}</b>"
        body = f"<div>{joined(heading, _prose(self.message))}</div>{_table(self.rows)}"
        if self.trace:
            body += f'<div style="margin-top:8px"><b>{tr("What your loop did")}</b></div>'
            body += _table(_shortened(self.trace))
        return _card(self.status, body)


@dataclass(frozen=True, repr=False)
class Progress:
    statuses: dict[str, Status]
    notes: Sequence[str] = ()

    @property
    def headline(self) -> str:
        passed = sum(status == "passed" for status in self.statuses.values())
        return tr("{passed} of {total} passed").format(passed=passed, total=len(self.statuses))

    @property
    def left(self) -> list[str]:
        return [name for name, status in self.statuses.items() if status != "passed"]

    def __repr__(self) -> str:
        lines = [f"{MARKS[s]} {name}: {SHOWN[s].lower()}" for name, s in self.statuses.items()]
        return "\n".join([self.headline, *lines, *self.notes])

    def _repr_html_(self) -> str:
        chips = " ".join(_chip(s, f"{MARKS[s]} {name}") for name, s in self.statuses.items())
        body = f"<div><b>{self.headline}</b></div><div>{chips}</div>{_notes(self.notes)}"
        return _card("not_attempted" if self.left else "passed", body)


@dataclass(frozen=True, repr=False)
class CourseProgress:
    """Its links work from notebooks/ and from exercises/."""

    sets: dict[str, Progress]
    current: str | None  # the set to go on with
    notes: Sequence[str] = ()

    @property
    def headline(self) -> str:
        every = {f"{s}/{n}": mark for s, p in self.sets.items() for n, mark in p.statuses.items()}
        return Progress(every).headline

    @property
    def _sentence(self) -> str:
        return tr("{score}.").format(score=self.headline)

    def _next(self, link: Callable[[str, str], str]) -> str:
        if self.current is None:
            return tr("You have finished the course.")
        progress, there = self.sets[self.current], link("exercises", self.current)
        if self.current[0].isdigit() and set(progress.statuses.values()) == {"not_attempted"}:
            lesson = link("notebooks", self.current)
            return tr("Next: read {lesson}, then do {set}.").format(lesson=lesson, set=there)
        return tr("Next: {exercise}, in {set}.").format(exercise=progress.left[0], set=there)

    def __repr__(self) -> str:
        lines = [f"{name}: {progress.headline}" for name, progress in self.sets.items()]
        opening = joined(self._sentence, self._next("{}/{}".format))
        return "\n".join([opening, *lines, *self.notes])

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr style="background-color:transparent"><td style="{CELL}">'
            f'{_link("exercises", name)}</td><td style="{CELL}">{progress.headline}</td>'
            f'<td style="{CELL}">'
            + " ".join(_chip(s, MARKS[s], f"{each}: ") for each, s in progress.statuses.items())
            + "</td></tr>"
            for name, progress in self.sets.items()
        )
        body = joined(f"<div><b>{self._sentence}</b>", f"{self._next(_link)}</div>")
        body += f'<table style="margin:6px 0;table-layout:auto">{rows}</table>{_notes(self.notes)}'
        return _card("not_attempted" if self.current else "passed", body)


def _link(folder: str, name: str) -> str:
    style = "color:var(--jp-content-link-color)"
    return f'<a href="../{folder}/{name}.ipynb" style="{style}">{folder}/{name}</a>'


def _chip(status: Status, text: str, about: str = "") -> str:
    return (
        f'<span title="{about}{SHOWN[status]}" style="display:inline-block;margin:2px 2px 2px 0;'
        f'padding:0 10px;border-radius:10px;background-color:rgba({COLOURS[status]},0.22)">'
        f"{escape(text)}</span>"
    )


def _notes(notes: Sequence[str]) -> str:
    return "".join(f"<div>{_prose(note)}</div>" for note in notes)


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(_clip(joined(text))))


def _clip(text: str) -> str:
    text = text.encode(errors="backslashreplace").decode()  # a lone surrogate cannot be saved
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 300]}\n…\n{text[-300:]}"


def _shortened(trace: Rows) -> Rows:
    if len(trace) <= MAX_TRACE + 1:
        return trace
    return [
        *trace[: MAX_TRACE - 4],
        ("…", tr("{number} more").format(number=len(trace) - MAX_TRACE)),
        *trace[-4:],
    ]


def _line(label: str, text: str) -> str:
    return f"  {label:<12}{indent(_clip(text), ' ' * 14).lstrip()}"


def _table(rows: Rows) -> str:
    cells = "".join(
        f'<tr style="background-color:transparent"><td style="{CELL};white-space:nowrap">'
        f'{escape(label)}</td><td style="{CELL};{CODE}">{escape(_clip(text))}</td></tr>'
        for label, text in rows
    )
    return cells and f'<table style="margin:6px 0 0 0;table-layout:auto">{cells}</table>'


def _card(status: Status, body: str) -> str:
    # The classes keep MathJax from reading a pair of dollar signs as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="padding:8px 12px;line-height:1.5;'
        f"border-left:4px solid rgb({COLOURS[status]});"
        f'background-color:rgba({COLOURS[status]},0.1)">{body}</div>'
    )
