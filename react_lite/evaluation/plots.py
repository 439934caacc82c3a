"""Reports and runs as matplotlib plots, which a reader can change and save.

Each plot also prints its numbers, for a screen reader, a test, or a Python with no matplotlib.
"""

import contextlib
import logging
import re
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

from ..i18n import language, tr
from ..printing import inert, printable
from ..run import Run
from ..views.charts import SERIES, prompt_growth
from .results import OUTCOMES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .reports import Report

Draw = Callable[["Axes", list[str], list[Any], str], None]  # with labels, rows and a language
MARKERS = "osD^vP"  # so that colour is never the only cue
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
SIMPLIFIED = re.compile(r"\bSC\b|YaHei|SimHei|WenQuanYi")  # a Japanese font shapes them otherwise


def plot_prompt_sizes(
    runs: Mapping[str, Run | Sequence[float]], ax: "Axes | None" = None
) -> "Axes | None":
    """One line for each run: the prompt tokens of each request. A list of counts works too."""
    return plot(_draw_sizes, runs, prompt_growth(runs).words, ax)


def plot(draw: Draw, rows: Mapping[str, Any], words: str, ax: "Axes | None") -> "Axes | None":
    if not (rows and isinstance(rows, Mapping)):
        raise ValueError('There is nothing to plot. Give each thing a name, as in {"mine": run}.')
    print(inert(words))
    # On a slow computer the first import logs a notice, which would become the cell's output.
    logging.getLogger("matplotlib.font_manager").addFilter(lambda log: "cache" not in log.msg)
    try:
        from matplotlib import pyplot, text
    except ImportError:
        advice = "" if sys.platform == "emscripten" else " pip install matplotlib"
        print(tr("There is no plot, because matplotlib is not here.") + advice)
        return None
    height = 1.5 + 0.45 * len(rows) if draw in (draw_scores, draw_outcomes) else 3.6
    ax = ax or pyplot.subplots(figsize=(7.5, height), layout="constrained")[1]
    names = [printable(str(name)) for name in rows]
    font = _font_for("中们" + "".join(names))
    labels = [  # between two dollar signs, matplotlib would read a formula
        textwrap.fill(name, 24).replace("$", r"\$") if font or name.isascii() else f"#{place}"
        for place, name in enumerate(names, 1)
    ]
    draw(ax, labels, list(rows.values()), language() if font else "en")
    ax.locator_params("x", integer=True, min_n_ticks=1)
    ax.spines[["top", "right"]].set_visible(False)
    for each in ax.findobj(text.Text):
        each.set_fontfamily([*each.get_fontfamily(), *filter(None, [font])])
    return ax


def _font_for(text: str) -> str | None:
    """An installed font that can draw the text. matplotlib's own draws Chinese as boxes."""
    from matplotlib import font_manager, ft2font

    # matplotlib lists the fonts once, and never sees one that is installed later.
    fonts = font_manager.fontManager.ttflist
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in fonts}:
        with contextlib.suppress(OSError, RuntimeError):
            font_manager.fontManager.addfont(path)
    for font in sorted(fonts, key=lambda f: (not SIMPLIFIED.search(f.name), f.weight != 400)):
        with contextlib.suppress(OSError, RuntimeError):
            has = ft2font.FT2Font(font.fname).get_char_index
            if all(map(has, map(ord, text))) and not re.search("(?i)last ?resort", font.name):
                return font.name
    return None


def _whisker(report: "Report") -> list[list[float]]:
    """How far the interval reaches below and above the score, in percent."""
    return [[100 * abs(end - report.accuracy)] for end in report.interval]


def _mark(report: "Report", into: str) -> str:
    return f"{report.right}/{report.total}" if report.has_score else tr("No score", into)


def draw_scores(ax: "Axes", labels: list[str], reports: list["Report"], into: str) -> None:
    for row, report in enumerate(reports):
        if report.has_score:
            share = 100 * report.accuracy
            ax.barh(row, share, 0.6, xerr=_whisker(report), capsize=4, fc=OUTCOMES["right"])
        ax.text(102, row, _mark(report, into), va="center")
    ax.set(yticks=range(len(labels)), yticklabels=labels, ylim=(len(labels) - 0.5, -0.5))
    ax.set(xlim=(0, 100), xlabel=tr("Percent right, with 95% intervals", into))


def draw_costs(ax: "Axes", labels: list[str], reports: list["Report"], into: str) -> None:
    marks = []
    for report, colour, marker in zip(reports, cycle(map(str, SERIES)), cycle(MARKERS)):
        # A point that is not a number is not drawn, and keeps its place in the legend.
        tokens = report.usage.total_tokens
        cost = tokens / report.total if report.has_score and tokens else float("nan")
        bars = ax.errorbar(cost, 100 * report.accuracy, _whisker(report), fmt=marker, c=colour)
        marks.append(bars.lines[0])
    names = [f"{label} ({_mark(each, into)})" for label, each in zip(labels, reports, strict=True)]
    ax.legend(marks, names, **BESIDE)
    ax.set_xlim(0, 1.05 * ax.get_xlim()[1])
    ax.set(xlabel=tr("Tokens for each question, on average", into))
    ax.set(ylim=(-3, 103), ylabel=tr("Percent right, with 95% intervals", into))


def draw_outcomes(ax: "Axes", labels: list[str], reports: list["Report"], into: str) -> None:
    ends = [0] * len(reports)
    for outcome, colour in OUTCOMES.items():
        if any(counts := [report.outcomes.get(outcome, 0) for report in reports]):
            bars = ax.barh(range(len(ends)), counts, 0.6, ends, fc=colour, label=tr(outcome, into))
            ax.bar_label(bars, [str(number or "") for number in counts], label_type="center")
            ax.legend(fontsize="small", **BESIDE)
            ends = [end + number for end, number in zip(ends, counts, strict=True)]
    ax.set(yticks=range(len(labels)), yticklabels=labels, ylim=(len(labels) - 0.5, -0.5))
    ax.set(xlim=(0, max(*ends, 1)), xlabel=tr("How each question ended", into))


def _draw_sizes(ax: "Axes", labels: list[str], runs: list[Any], into: str) -> None:
    lines = []
    for run, colour, marker in zip(runs, cycle(SERIES), cycle(MARKERS)):
        sizes = [each.usage.prompt_tokens for each in run.replies] if isinstance(run, Run) else run
        counted = sizes if any(sizes) else []
        lines += ax.plot(range(1, len(counted) + 1), counted, marker=marker, color=str(colour))
    ax.legend(lines, labels, **BESIDE)
    ax.set(ylim=(0, None), xlabel=tr("Request", into), ylabel=tr("Prompt tokens", into))
