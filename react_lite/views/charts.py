"""Bar charts. They are HTML, so the browser finds a font for any script."""

import math
from collections.abc import Iterable, Mapping, Sequence

from ..i18n import tr
from ..run import Run
from . import style
from .style import QUIET, Colour, Picture, div, escape, span

SERIES = (style.BLUE, style.AMBER, style.VIOLET, style.TEAL, style.PINK, style.GREY, style.RED)
VERDICTS = {
    "right": style.GREEN,
    "refused": style.GREY,
    "wrong": style.RED,
    "silently wrong": style.RED,
    "crashed": style.VIOLET,
}
NAMES = {"right": tr("right"), "refused": tr("refused"), "silently wrong": tr("silently wrong")}

Counts = Run | Sequence[float]
Interval = tuple[float, float]


def prompt_growth(runs: Counts | Mapping[str, Counts]) -> Picture:
    """The prompt tokens of each request, for one run or several. A list of counts works too."""
    named = runs if isinstance(runs, Mapping) else {"": runs}
    series = {name: _prompt_tokens(counts) for name, counts in named.items()}
    top = _largest(size for sizes in series.values() for size in sizes)
    width = {1: 680, 2: 380, 4: 380}.get(len(series), 260)  # equal, so that the scales are too
    panels, words = [], []
    for index, (name, sizes) in enumerate(series.items()):
        total = tr("{tokens} in all").format(tokens=_number(sum(sizes)))
        total = total if any(sizes) else tr("no tokens were counted")
        title = div("", f"<b>{escape(name)}</b> " if name else "", span(QUIET, total))
        bars = _growth_bars(sizes, top, SERIES[index % len(SERIES)])
        panels.append(div(f"width:{width}px;max-width:100%", title, bars))
        words.append(f"{name or tr('prompt tokens')}: {', '.join(map(_number, sizes))}")
    key = tr("the stronger colour is what is new")
    title = style.heading(tr("Prompt tokens in each request"), key)
    chart = div("display:flex;flex-wrap:wrap;gap:12px 24px", *panels)
    return Picture(title + chart, "\n".join(words))


def _prompt_tokens(counts: Counts) -> list[float]:
    if isinstance(counts, Run):
        return [reply.usage.prompt_tokens for reply in counts.replies]
    return list(counts)


def _growth_bars(sizes: list[float], top: float, colour: Colour) -> str:
    rows, width = [], _width([_number(top)])
    for index, size in enumerate(sizes):
        old = min(size, sizes[max(index - 1, 0)])
        bar = _segment(old / top, colour.tint(0.35)) + _segment((size - old) / top, str(colour))
        label = span(QUIET, str(index + 1))
        rows.append(_row(label, 18, div("display:flex", bar), _number(size), width))
    return "".join(rows)


def score_bars(
    rows: Mapping[str, float | Mapping[str, float]],
    intervals: Mapping[str, Interval] | None = None,
    scale: float = 0,
) -> Picture:
    """One bar for each row: a number, or counts by category, which are stacked.

    `intervals` gives any row a (low, high) whisker, in the units of its bar. The full width stands
    for the largest value, or for `scale` if that is larger.
    """
    table = {name: row if isinstance(row, Mapping) else {"": row} for name, row in rows.items()}
    intervals = intervals or {}
    for name, (low, high) in intervals.items():
        if name not in rows or not 0 <= low <= high:
            raise ValueError(f"The interval for {name!r} needs a row, and 0 <= low <= high.")
    sizes = [value for row in table.values() for value in (*row.values(), sum(row.values()))]
    top = _largest([*sizes, *(high for _, high in intervals.values()), scale])
    colours = _colours(category for row in table.values() for category in row)
    figures = {name: _figures(row, colours, intervals.get(name)) for name, row in table.items()}
    lines = []
    for name, row in table.items():
        segments = [_segment(row.get(c, 0) / top, colours[c].tint(0.65)) for c in colours]
        bar = div("display:flex;gap:2px;height:16px;clear:both", *segments)
        bar += _whisker(intervals[name], top) if name in intervals else ""
        figure = escape(figures[name])
        if any(colours):
            caption = span(f"{QUIET};float:right;margin-top:2px", figure)
            lines.append(div("margin:7px 0", caption, escape(name), bar))
        else:
            lines.append(_row(escape(name), _width(table), bar, figure, _width(figures.values())))
    squares = {name: span(f"color:{colour}", "■ ") for name, colour in colours.items() if name}
    key = [span("", square, escape(NAMES.get(name, name))) for name, square in squares.items()]
    chart = div("max-width:680px", style.legend(*key) if key else "", *lines)
    return Picture(chart, "\n".join(f"{name}: {figure}" for name, figure in figures.items()))


def _colours(categories: Iterable[str]) -> dict[str, Colour]:
    """A verdict keeps its own colour, and other categories take turns with the rest."""
    names = list(dict.fromkeys(categories))
    free = [colour for colour in SERIES if colour not in map(VERDICTS.get, names)]
    others = [name for name in names if name not in VERDICTS]
    return {name: VERDICTS.get(name) or free[others.index(name) % len(free)] for name in names}


def _figures(row: Mapping[str, float], order: Iterable[str], interval: Interval | None) -> str:
    """A bar in words, from left to right, so that colour is never the only cue."""
    counts = [f"{_number(row[c])} {NAMES.get(c, c)}".strip() for c in order if row.get(c)] or ["0"]
    if interval:
        range_ = tr("{low} to {high}").format(low=_number(interval[0]), high=_number(interval[1]))
        counts[0] += f" ({range_})"
    return " · ".join(counts)


def _whisker(interval: Interval, top: float) -> str:
    low, high = interval
    place = f"margin-left:{low / top:.1%};width:{(high - low) / top:.1%};box-sizing:border-box"
    ends = "height:10px;border-left:2px solid;border-right:2px solid"
    line = div("height:4px;border-bottom:2px solid")
    return div("position:relative;margin-top:-13px;height:13px", div(f"{place};{ends}", line))


def _largest(numbers: Iterable[float]) -> float:
    values = list(numbers)
    if bad := [value for value in values if not 0 <= value < math.inf]:
        raise ValueError(f"A bar needs a finite number that is 0 or more, not {bad[0]}.")
    return max(values, default=0) or 1


def _segment(share: float, fill: str) -> str:
    shape = f"width:{share:.1%};height:16px;border-radius:3px;background:{fill}"
    return div(shape) if share else ""


def _width(texts: Iterable[object]) -> int:
    """Pixels for a column. Every row gets the same, or else its bar would have another scale."""
    longest = max(sum(9 if letter.isascii() else 13 for letter in str(text)) for text in texts)
    return min(longest + 8, 220)


def _row(label: str, label_width: int, bar: str, figure: str, figure_width: int) -> str:
    return div(
        "display:flex;align-items:center;gap:8px;margin:4px 0",
        div(f"width:{label_width}px;text-align:right;overflow-wrap:break-word", label),
        div("flex-grow:1;flex-basis:0", bar),
        div(f"width:{figure_width}px;font-size:12px;white-space:nowrap", figure),
    )


def _number(value: float) -> str:
    if value == int(value) or value >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}" if value >= 1 else f"{value:.2g}"
