"""The look that every picture shares.

JupyterLab strips `<style>`, SVG and CSS variables from an untrusted notebook. So styles are
inline, text inherits the theme's colour, and fills are see-through, to suit light and dark alike.
"""

import html
from dataclasses import dataclass
from typing import NamedTuple

from ..i18n import tr

FOLD_CHARACTERS, FOLD_LINES = 700, 12  # longer text is folded
MAX_CHARACTERS = 200_000  # of one text, even when unfolded


class Colour(NamedTuple):
    red: int
    green: int
    blue: int

    def __str__(self) -> str:
        return "#{:02x}{:02x}{:02x}".format(*self)

    def tint(self, strength: float = 0.12) -> str:
        return f"rgba({self.red},{self.green},{self.blue},{strength})"


GREY = Colour(128, 134, 145)
BLUE = Colour(59, 130, 220)
VIOLET = Colour(139, 104, 226)
TEAL = Colour(22, 160, 140)
AMBER = Colour(222, 148, 28)
PINK = Colour(219, 84, 158)
RED = Colour(222, 76, 66)
GREEN = Colour(72, 164, 76)

# An author has the same colour in every picture.
AUTHORS = {"template": GREY, "user": BLUE, "model": VIOLET, "tool": TEAL, "learner": PINK}

HAIRLINE = f"1px solid {GREY.tint(0.3)}"
PROSE = "white-space:pre-wrap;overflow-wrap:break-word"
MONO = "font-family:Menlo,Consolas,monospace;font-size:12px"
QUIET = "font-size:11px;opacity:0.75"
CAPITALS = "font-size:10px;font-weight:700;letter-spacing:0.6px;text-transform:uppercase"


@dataclass(frozen=True, repr=False)
class Picture:
    """HTML for a notebook, and the same in words for anywhere else."""

    html: str
    words: str

    def _repr_html_(self) -> str:
        return page(self.html)

    def __repr__(self) -> str:
        return self.words


def page(content: str, style: str = "max-width:860px") -> str:
    """The outermost element. Its classes stop JupyterLab from typesetting `$...$`."""
    return (
        '<div class="react-lite mathjax_ignore tex2jax_ignore" '
        f'style="font-size:13px;line-height:1.5;text-align:left;{style}">{content}</div>'
    )


def escape(text: object) -> str:
    return html.escape(sendable(text), quote=False)


def sendable(text: object) -> str:
    """Half a character, which no message to the browser could carry, becomes a question mark."""
    return str(text).encode(errors="replace").decode()


def div(style: str, *children: str) -> str:
    opening = f'<div style="{style}">' if style else "<div>"
    return f"{opening}{''.join(children)}</div>"


def span(style: str, *children: str) -> str:
    return f'<span style="{style}">{"".join(children)}</span>'


def details(summary: str, content: str) -> str:
    return f'<details><summary style="cursor:pointer">{summary}</summary>{content}</details>'


def folded(text: str) -> str:
    """Text as HTML. The end of a long one waits behind a click."""
    head = "\n".join(text[:FOLD_CHARACTERS].split("\n")[:FOLD_LINES])
    rest = text[len(head) :]
    if len(rest) < 200 and rest.count("\n") < 4:
        return escape(text)
    hidden = escape(rest[:MAX_CHARACTERS]) + "…" * (len(rest) > MAX_CHARACTERS)
    more = tr("{number:,} more characters").format(number=len(rest))
    return escape(head) + details(span(QUIET, more), hidden)


def chip(text: str, colour: Colour) -> str:
    shape = "font-size:11px;padding:1px 7px;border-radius:9px;white-space:nowrap"
    return span(f"{shape};background:{colour.tint(0.22)}", escape(text))


def heading(text: str, aside: str = "") -> str:
    note = span(QUIET, " · ", escape(aside)) if aside else ""
    return div("margin:10px 0 4px", span(CAPITALS, escape(text)), note)


def card(colour: Colour, *children: str, line: str = "solid") -> str:
    shape = f"border-left:3px {line} {colour};border-radius:4px;padding:4px 10px;margin:3px 0"
    return div(f"{shape};background:{colour.tint(0.1)}", *children)


def legend(*entries: str) -> str:
    return div("display:flex;flex-wrap:wrap;gap:4px 12px;font-size:11px;margin:6px 0", *entries)


def count(number: int, noun: str) -> str:
    unit = tr(noun)  # Chinese has no plural
    return f"{number:,} {unit}{'s' if unit == noun and number != 1 else ''}"
