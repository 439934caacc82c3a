"""Reports and runs as matplotlib plots, which a reader can change and save.

Each plot also prints its numbers, for a screen reader, a test, or a Python with no matplotlib.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Literal

from ..printing import inert
from ..run import Run
from ..views import style
from ..views.charts import SERIES, prompt_growth
from .results import OUTCOMES, Outcome, Report, why_no_score

if TYPE_CHECKING:
    from matplotlib.axes import Axes

By = Literal["score", "tokens", "outcome"]

COLOURS: dict[Outcome, str] = {
    "right": str(style.GREEN),
    "only mentioned": "#b5d98a",
    "no tool used": str(style.BLUE),
    "wrong steps": str(style.AMBER),
    "misreported": str(style.PINK),
    "tool error": str(style.VIOLET),
    "repeated itself": "#7fd4dc",
    "unreadable": "#b08968",
    "out of steps": "#ecd75a",
    "out of tokens": "#c9b8f0",
    "wrong": str(style.RED),
    "no answer": "#cfd2d8",
    "error": str(style.GREY),
}
MARKERS = "osD^vP"  # so that colour is never the only cue
NO_MATPLOTLIB = "There is no plot, because matplotlib is not installed: pip install matplotlib"
NO_FONT = "No font here can draw some names. They are numbered in the order of the printed text."


def plot_reports(reports: Mapping[str, Report], by: By, ax: "Axes | None") -> "Axes | None":
    draw = {"score": _draw_scores, "tokens": _draw_costs, "outcome": _draw_outcomes}[by]
    words = "\n".join(f"{name}: {_in_words(report, by)}" for name, report in reports.items())
    height = 3.6 if by == "tokens" else 1.5 + 0.45 * len(reports)
    rows = list(reports.values())
    return _plot(list(reports), words, height, ax, lambda ax, labels: draw(ax, labels, rows))


def plot_prompt_sizes(
    runs: Mapping[str, Run | Sequence[float]], ax: "Axes | None" = None
) -> "Axes | None":
    """One line for each run: the prompt tokens of each request. A list of counts works too."""
    if not isinstance(runs, Mapping):
        raise TypeError(f'Give each run a name, as in {{"mine": run}}, not {type(runs).__name__}.')
    series = [
        [reply.usage.prompt_tokens for reply in run.replies] if isinstance(run, Run) else list(run)
        for run in runs.values()
    ]
    words = prompt_growth(dict(zip(runs, series, strict=True))).words
    return _plot(list(runs), words, 3.6, ax, lambda ax, labels: _draw_sizes(ax, labels, series))


def _plot(
    names: list[str],
    words: str,
    height: float,
    ax: "Axes | None",
    draw: Callable[["Axes", list[str]], None],
) -> "Axes | None":
    if not names:
        raise ValueError("There is nothing to plot: the mapping is empty.")
    print(inert(words))
    # On a slow computer the first import logs a notice, which would become the cell's output.
    logging.getLogger("matplotlib.font_manager").addFilter(_is_not_about_the_cache)
    try:
        from matplotlib import pyplot
    except ImportError:
        print(NO_MATPLOTLIB)
        return None
    from matplotlib.text import Text

    from .fonts import labels_for

    if ax is None:
        _, ax = pyplot.subplots(figsize=(7.5, height), layout="constrained")
    labels, families, has_stand_ins = labels_for(names)
    draw(ax, labels)
    ax.spines[["top", "right"]].set_visible(False)
    if has_stand_ins:
        below = {"xycoords": ax.xaxis.label, "xytext": (0, -4), "textcoords": "offset points"}
        ax.annotate(NO_FONT, (0.5, 0), ha="center", va="top", size="x-small", **below)  # type: ignore[arg-type]
    for text in ax.findobj(Text):
        text.set_fontfamily(families)
    return ax


def _is_not_about_the_cache(record: logging.LogRecord) -> bool:
    return "building the font cache" not in record.getMessage()


def _in_words(report: Report, by: By) -> str:
    if by == "outcome" and report.results:
        words = " · ".join(f"{number} {outcome}" for outcome, number in report.outcomes.items())
    elif why := why_no_score(report):
        return f"no score: {why}"
    else:
        low, high = report.interval
        words = f"{_score(report)} right, {report.accuracy:.0%} ({low:.0%} to {high:.0%})"
    if by == "tokens":
        cost = _cost(report)
        words += f", {cost:,.0f} tokens a question" if cost else ", no tokens were counted"
    return words + (f", {len(report.unasked)} not asked" if report.unasked else "")


def _score(report: Report) -> str:
    return f"{report.right} of {report.total}"


def _cost(report: Report) -> float:
    return report.usage.total_tokens / report.total


def _whisker(report: Report) -> list[list[float]]:
    """How far the interval reaches below and above the score, in percent."""
    return [[100 * abs(end - report.accuracy)] for end in report.interval]


def _draw_scores(ax: "Axes", labels: list[str], reports: list[Report]) -> None:
    for row, report in enumerate(reports):
        if why := why_no_score(report):
            ax.text(1, row, f"no score: {why}", va="center", style="italic")
            continue
        ax.barh(
            row, 100 * report.accuracy, 0.6, xerr=_whisker(report), capsize=4, fc=COLOURS["right"]
        )
        ax.text(102, row, _score(report), va="center")
    _name_rows(ax, labels)
    ax.set(xlim=(0, 100), xlabel="Percent right, with 95% intervals")


def _draw_costs(ax: "Axes", labels: list[str], reports: list[Report]) -> None:
    marks, names = [], []
    for label, report, colour, marker in zip(labels, reports, cycle(SERIES), cycle(MARKERS)):
        lack = "no score" if why_no_score(report) else "" if _cost(report) else "no tokens counted"
        if lack:
            marks.append(ax.plot([], [], linestyle="none")[0])
        else:
            point = _cost(report), 100 * report.accuracy
            bars = ax.errorbar(*point, _whisker(report), fmt=marker, color=str(colour), capsize=4)
            marks.append(bars.lines[0])
        names.append(f"{label} ({lack or _score(report)})")
    ax.legend(marks, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    ax.set(xlim=(0, 1.05 * max(ax.get_xlim()[1], 1)), xlabel="Tokens a question, on average")
    ax.set(ylim=(-3, 103), ylabel="Percent right, with 95% intervals")


def _draw_outcomes(ax: "Axes", labels: list[str], reports: list[Report]) -> None:
    ends = [0] * len(reports)
    for outcome in OUTCOMES:
        counts = [report.outcomes.get(outcome, 0) for report in reports]
        if any(counts):
            bars = ax.barh(range(len(ends)), counts, 0.6, ends, fc=COLOURS[outcome], label=outcome)
            ax.bar_label(bars, [str(number or "") for number in counts], label_type="center")
            ends = [end + number for end, number in zip(ends, counts, strict=True)]
    if any(ends):
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    _name_rows(ax, labels)
    ax.locator_params("x", integer=True)
    ax.set(xlim=(0, max(*ends, 1)), xlabel="Questions, by how each ended")


def _draw_sizes(ax: "Axes", labels: list[str], series: Sequence[Sequence[float]]) -> None:
    lines, names = [], []
    for label, sizes, colour, marker in zip(labels, series, cycle(SERIES), cycle(MARKERS)):
        counted = sizes if any(sizes) else []
        lines += ax.plot(range(1, len(counted) + 1), counted, marker=marker, color=str(colour))
        names.append(label if counted else f"{label} (no tokens counted)")
    ax.legend(lines, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    ax.locator_params("x", integer=True, min_n_ticks=1)
    ax.set(ylim=(0, 1.05 * max(ax.get_ylim()[1], 1)), xlabel="Request", ylabel="Prompt tokens")


def _name_rows(ax: "Axes", labels: list[str]) -> None:
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.5, -0.5)  # the first at the top, as in the text
