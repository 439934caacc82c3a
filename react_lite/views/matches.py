"""Texts with a pattern's matches and groups marked."""

from collections.abc import Mapping
from itertools import pairwise

from ..i18n import tr
from . import style
from .style import MONO, PROSE, QUIET, Picture, chip, div, escape, span

Match = dict[str, tuple[int, int]]  # each group's span by name, the whole match first

MAX_MATCHES, MAX_LISTED = 50, 3  # marked in one text, and spelled out under it
COLOURS = (style.AMBER, style.TEAL, style.VIOLET, style.PINK, style.GREEN)
WHOLE = f"background:{style.BLUE.tint(0.14)};border-bottom:2px solid {style.BLUE}"


def show_matches(texts: Mapping[str, str], found: Mapping[str, list[Match]] | None) -> Picture:
    cells, words = [], []
    frame = f"border:{style.HAIRLINE};border-radius:6px;padding:6px 10px"
    for title, text in texts.items():
        matches = found[title] if found else []
        verdict = chip(_verdict(matches), style.GREEN if matches else style.RED) if found else ""
        head = span("float:right", verdict) + f"<b>{escape(title)}</b>"
        body = div(f"{MONO};{PROSE};line-height:1.7", _marked(text, matches[:MAX_MATCHES]))
        groups = [_groups(text, match) for match in matches[:MAX_LISTED] if len(match) > 1]
        cells.append(div(f"flex-grow:1;flex-basis:300px;min-width:0;{frame}", head, body, *groups))
        words.append(f"{title}: {_verdict(matches)}")
    grid = div("display:flex;flex-wrap:wrap;gap:8px;margin-top:8px", *cells)
    return Picture(grid, "\n".join(words))


def _verdict(matches: list[Match]) -> str:
    if len(matches) > MAX_MATCHES:
        return tr("over {number} matches").format(number=MAX_MATCHES)
    several = tr("{number} matches").format(number=len(matches))
    return {0: tr("no match"), 1: tr("1 match")}.get(len(matches), several)


def _marked(text: str, matches: list[Match]) -> str:
    """Groups can nest and overlap, so the text is cut at every edge, and the last group wins."""
    spans = [(n, *edges) for match in matches for n, edges in enumerate(match.values())]
    cuts = sorted({0, len(text), *(edge for _, *edges in spans for edge in edges if edge >= 0)})
    pieces = []
    for left, right in pairwise(cuts):
        covering = [number for number, start, end in spans if start <= left and right <= end]
        piece = style.folded(text[left:right])
        if group := max(covering, default=0):
            piece = span(_group_style(group), piece)
        pieces.append(span(WHOLE, piece) if 0 in covering else piece)
    return "".join(pieces)


def _groups(text: str, match: Match) -> str:
    lines, word = [], span(QUIET, tr("group "))
    for number, (name, (start, end)) in list(enumerate(match.items()))[1:]:
        value = style.folded(repr(text[start:end] if start >= 0 else None))
        label = span(f"{_group_style(number)};padding:0 4px", escape(name))
        lines.append(div(f"{MONO};{PROSE};margin-top:2px", word, label, " ", value))
    return div(f"border-top:{style.HAIRLINE};margin-top:6px;padding-top:3px", *lines)


def _group_style(number: int) -> str:
    return f"background:{COLOURS[(number - 1) % len(COLOURS)].tint(0.35)};font-weight:700"
