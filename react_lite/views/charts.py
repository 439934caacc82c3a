"""Bar charts. They are HTML, so the browser finds a font for any script."""

import math
from collections.abc import Mapping, Sequence

from ..run import Run
from . import style
from .style import QUIET, Colour, Picture, div, escape, span

SERIES = (style.BLUE, style.AMBER, style.VIOLET, style.TEAL, style.PINK, style.GREY, style.RED)
VERDICTS = {"right": style.GREEN, "refused": style.GREY}
VERDICTS |= dict.fromkeys(("wrong", "silently wrong"), style.RED)

Counts = Run | Sequence[float]


def prompt_growth(runs: Counts | Mapping[str, Counts]) -> Picture:
    """The prompt tokens of each request, for one run or several. A list of counts works too."""
    named = runs if isinstance(runs, Mapping) else {"": runs}
    series = {name: _prompt_tokens(counts) for name, counts in named.items()}
    top = _largest([size for sizes in series.values() for size in sizes])
    panels, words = [], []
    for index, (name, sizes) in enumerate(series.items()):
        total = f"{_number(sum(sizes))} in all" if any(sizes) else "no tokens were counted"
        title = div("", f"<b>{escape(name)}</b> " if name else "", span(QUIET, total))
        bars = _growth_bars(sizes, top, SERIES[index % len(SERIES)])
        panels.append(div("flex-grow:1;flex-basis:200px;min-width:0", title, bars))
        words.append(f"{name or 'prompt tokens'}: {', '.join(map(_number, sizes))}")
    title = style.heading("Prompt tokens in each request", "the solid end is what it grew by")
    chart = div("display:flex;flex-wrap:wrap;gap:12px 24px", *panels)
    return Picture(title + chart, "\n".join(words))


def _prompt_tokens(counts: Counts) -> list[float]:
    if isinstance(counts, Run):
        return [reply.usage.prompt_tokens for reply in counts.replies]
    return list(counts)


def _growth_bars(sizes: list[float], top: float, colour: Colour) -> str:
    rows = []
    for index, size in enumerate(sizes):
        old = min(size, sizes[max(index - 1, 0)])
        bar = _segment(old / top, colour.tint(0.35)) + _segment((size - old) / top, str(colour))
        rows.append(_row(span(QUIET, str(index + 1)), "18px", bar, _number(size)))
    return "".join(rows)


def score_bars(rows: Mapping[str, float | Mapping[str, float]]) -> Picture:
    """One bar for each row: a number, or counts by category, which are stacked."""
    table = {name: row if isinstance(row, Mapping) else {"": row} for name, row in rows.items()}
    _largest([value for row in table.values() for value in row.values()])
    top = _largest([sum(row.values()) for row in table.values()])
    categories = list(dict.fromkeys(category for row in table.values() for category in row))
    spare = [category for category in categories if category not in VERDICTS]
    colours = VERDICTS | {name: SERIES[i % len(SERIES)] for i, name in enumerate(spare)}
    lines, words = [], []
    for name, row in table.items():
        present = [category for category in categories if row.get(category)]
        bar = "".join(_segment(row[c] / top, colours[c].tint(0.8)) for c in present)
        # The figures are spelled out in the bar's own order, so that colour is never the only cue.
        figures = " · ".join(f"{_number(row[c])} {c}".strip() for c in present) or "0"
        if categories == [""]:
            lines.append(_row(escape(name), "28%", bar, figures))
        else:
            caption = span(f"{QUIET};float:right;margin-top:2px", escape(figures))
            track = div("display:flex;gap:2px;clear:both", bar)
            lines.append(div("margin:7px 0", caption, escape(name), track))
        words.append(f"{name}: {figures}")
    key = [span("", span(f"color:{colours[c]}", "■ "), escape(c)) for c in categories if c]
    chart = div("max-width:680px", style.legend(*key) if key else "", *lines)
    return Picture(chart, "\n".join(words))


def _largest(values: Sequence[float]) -> float:
    for value in values:
        if not math.isfinite(value) or value < 0:
            raise ValueError(f"A bar needs a finite number that is 0 or more, not {value}.")
    return max(values, default=0) or 1


def _segment(share: float, fill: str) -> str:
    return div(f"width:{share:.1%};height:14px;border-radius:2px;background:{fill}") * (share > 0)


def _row(label: str, label_width: str, bar: str, figure: str) -> str:
    return div(
        "display:flex;align-items:center;gap:8px;margin:3px 0",
        div(f"width:{label_width};text-align:right;overflow-wrap:break-word", label),
        div("display:flex;flex-grow:1;flex-basis:0", bar),
        div("min-width:44px;font-size:12px", figure),
    )


def _number(value: float) -> str:
    return (
        f"{value:,.0f}"
        if value == int(value)
        else f"{value:,.2f}"
        if value >= 1
        else f"{value:.2g}"
    )
