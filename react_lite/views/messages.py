"""Messages as a model receives them, coloured by who wrote each part."""

import json
import operator
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, takewhile
from typing import Any

from ..dialects import Message
from ..i18n import tr
from . import style
from .style import AUTHORS, CAPITALS, MONO, PROSE, Picture, div, escape, span

Parts = Sequence[tuple[str, str]]  # an author, and what they wrote
Rows = list[tuple[str, Parts]]  # each message's role and parts

# Each author also has an underline, so that colour is never the only cue.
UNDERLINES = {"user": "1px solid", "model": "2px dotted", "tool": "3px double"}
UNDERLINES["learner"] = "2px dashed"
USUAL_AUTHORS = {"user": "user", "assistant": "model", "tool": "tool"}
NAMES = {"template": tr("template"), "user": tr("user"), "model": tr("model"), "tool": tr("tool")}
NAMES["learner"] = tr("you")


def show_parts(parts: Iterable[tuple[str, str]]) -> Picture:
    """One text, from (author, text) pairs. An author is template, user, model, tool or learner."""
    parts = list(parts)
    if unknown := {author for author, _ in parts} - set(AUTHORS):
        raise ValueError(f"Unknown author {min(unknown)!r}. Choose from: {', '.join(AUTHORS)}.")
    frame = f"border:{style.HAIRLINE};border-radius:6px;padding:8px 12px;line-height:1.7"
    marked = div(f"{frame};{MONO};{PROSE}", *(_mark(a, escape(text)) for a, text in parts))
    key = author_legend({author for author, _ in parts})
    return Picture(key + marked, "".join(text for _, text in parts))


def show_messages(messages: Iterable[Message | Mapping[str, Any]]) -> Picture:
    """A conversation. A plain dict does not say who wrote it, so it is coloured by its role."""
    rows, words, authors = [], [], set[str]()
    for message in messages:
        known = isinstance(message, Message)
        role, parts = take_apart(message)
        rows.append(message_row(role, parts, name_authors=known))
        words.append(f"{role}: {''.join(text for _, text in parts)}")
        authors |= {author for author, _ in parts if known}
    return Picture(author_legend(authors) + "".join(rows), "\n".join(words))


def take_apart(message: Any, caller: str = "model") -> tuple[str, Parts]:
    """A message's role and parts. Fields such as `tool_calls` become parts too."""
    parts: list[tuple[str, str]]
    if isinstance(message, Message):
        role, parts, extra = str(message.role), list(message.parts), message.extra
    else:
        extra = dict(message.to_dict() if hasattr(message, "to_dict") else message)
        role, content = str(extra.pop("role", "")), extra.pop("content", None)
        parts = [(USUAL_AUTHORS.get(role, "template"), as_text(content or ""))]
    example = isinstance(message, Message) and parts[:1] == [("template", message.text)]
    author = caller if role == "assistant" and not example else "template"
    parts = [part for part in parts if part[1]]
    for name, value in extra.items():
        if value:
            parts.append((author, "\n" * bool(parts) + f"{name}: {as_text(value)}"))
    return role, parts


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def message_row(role: str, parts: Parts, name_authors: bool = True) -> str:
    joined = [(a, "".join(text for _, text in same)) for a, same in groupby(parts, lambda p: p[0])]
    authors = list(dict.fromkeys(author for author, _ in joined)) or ["template"]
    texts = [(author, style.folded(text)) for author, text in joined]
    body = "".join(_mark(author, text) if authors[1:] else text for author, text in texts)
    names = " + ".join(NAMES[author] for author in authors)
    by = tr("by {names}").format(names=names)
    byline = span(f"{style.QUIET};float:right", by) if name_authors else ""
    main = next((author for author in authors if author != "template"), "template")
    text = div(f"{MONO};{PROSE};clear:both", body)
    return style.card(AUTHORS[main], byline, div(CAPITALS, escape(role)), text)


def split_new(now: Rows, before: Rows) -> tuple[Rows, Rows]:
    """The messages that were sent last time too, and the new ones. A template's one grows."""
    for index, ((role, parts), old) in enumerate(zip(now, before, strict=False)):
        if (role, parts) != old:
            same = len(list(takewhile(bool, map(operator.eq, parts, old[1]))))
            head = [(role + tr(" (begins)"), parts[:same])] if same else []
            tail = (role + tr(" (continues)") if same else role, parts[same:])
            return [*now[:index], *head], [tail, *now[index + 1 :]]
    return now[: len(before)], now[len(before) :]


def author_legend(authors: Iterable[str] = AUTHORS) -> str:
    marks = [_mark(name, f"&nbsp;{NAMES[name]}&nbsp;") for name in AUTHORS if name in authors]
    return style.legend(span("opacity:0.75", tr("Written by")), *marks) if marks else ""


def _mark(author: str, content: str) -> str:
    colour = AUTHORS[author]
    line = f";border-bottom:{UNDERLINES[author]} {colour}" if author in UNDERLINES else ""
    return span(f"background:{colour.tint(0.2)}{line}", content)
