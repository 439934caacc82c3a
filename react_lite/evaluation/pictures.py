"""Reports as HTML for a notebook, and in words for anywhere else."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..events import Observation
from ..i18n import tr
from ..models import ModelError
from ..printing import inert, with_its_line
from ..views import style
from ..views.charts import score_bars
from ..views.style import PROSE, QUIET, Picture, chip, count, div, escape, span
from .plots import By, plot_reports
from .results import OUTCOMES, Report, Result, why_no_score

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_LISTED = 50  # failures in a report's picture. `report.failures` has them all.


@dataclass(frozen=True, repr=False)
class Comparison(Picture):
    reports: Mapping[str, Report]
    by: By

    def plot(self, ax: "Axes | None" = None) -> "Axes | None":
        """Draw it with matplotlib, and print its numbers. Tokens are drawn against the score."""
        return plot_reports(self.reports, self.by, ax)


def compare(reports: Mapping[str, Report], by: By = "score") -> Comparison:
    """One bar for each report: its score with a 95% interval, its tokens, or its outcomes."""
    scored = {name: report for name, report in reports.items() if not why_no_score(report)}
    match by:
        case "score":
            title = tr("Percent right, with 95% intervals")
            shares = {name: _percent(report.accuracy) for name, report in scored.items()}
            intervals = {
                name: (_percent(report.interval[0]), _percent(report.interval[1]))
                for name, report in scored.items()
            }
            chart = score_bars(shares, intervals=intervals, scale=100)
        case "tokens":
            title = tr("Tokens for each question, on average")
            chart = score_bars({name: _mean_tokens(report) for name, report in scored.items()})
        case "outcome":
            title = tr("How each question ended")
            seen = [o for o in OUTCOMES if any(o in report.outcomes for report in reports.values())]
            counts = {name: report.outcomes for name, report in reports.items()}
            chart = score_bars(
                {name: {o: row.get(o, 0) for o in seen} for name, row in counts.items()}
            )
        case _:
            raise ValueError(f"by is 'score', 'tokens' or 'outcome', not {by!r}.")
    notes = [f"{name}: {note}" for name, report in reports.items() for note in _warnings(report)]
    html = style.heading(title) + chart.html + "".join(map(_warning_card, notes))
    return Comparison(html, "\n".join([title, chart.words, *notes]), dict(reports), by)


def show_report(report: Report) -> Picture:
    low, high = report.interval
    headline = tr(
        "{right} of {total} right: {share:.0%} (95% interval {low:.0%} to {high:.0%})"
    ).format(right=report.right, total=report.total, share=report.accuracy, low=low, high=high)
    if why := why_no_score(report):
        headline = f"No score: {why}"
    elif any(map(_tool_crash, report.failures)):
        headline += ", but a tool crashed"
    facts = " · ".join([count(report.usage.total_tokens, "token"), *_origins(report)])
    chart, notes = score_bars({tr("Outcomes"): report.outcomes}), _warnings(report)
    html = div("", f"<b>{headline}</b> ", span(QUIET, escape(facts))) + chart.html
    html += "".join(map(_warning_card, notes))
    if failures := report.failures:
        title = count(len(failures), "failure")
        title += f", of which the first {MAX_LISTED}" if len(failures) > MAX_LISTED else ""
        html += style.details(title, "".join(map(_failure_card, failures[:MAX_LISTED])))
    return Picture(html, "\n".join([headline, facts, chart.words, *notes]))


def _percent(share: float) -> int:
    return round(100 * share)


def _mean_tokens(report: Report) -> dict[str, int]:
    usage, total = report.usage, report.total or 1
    return {
        "prompt": round(usage.prompt_tokens / total),
        "reply": round(usage.completion_tokens / total),
    }


def _origins(report: Report) -> list[str]:
    """Which models gave the replies, and how."""
    runs = [run for result in report.results for run in result.runs]
    pairs = [(reply.model, reply.source) for run in runs for reply in run.replies]
    return [
        source if model in ("", source) else f"{inert(model)} ({source})"
        for model, source in dict.fromkeys(pairs)
    ]


def _warnings(report: Report) -> list[str]:
    """What makes a score mean less than it seems to."""
    notes = []
    if errors := [result.error for result in _crashes(report) if result.error]:
        notes.append(
            f"The code crashed on {count(len(errors), 'question')}, so there is no score. "
            f"The first crash was {_describe(errors[0])}"
        )
    if crashes := [crash for result in report.results if (crash := _tool_crash(result))]:
        notes.append(
            f"A tool crashed in {count(len(crashes), 'question')}. The first crash was {crashes[0]}"
        )
    if errors := [result.error for result in report.results if result.error and not result.crashed]:
        counted = "" if why_no_score(report) else ", which counts as a failure"
        notes.append(
            f"{count(len(errors), 'question')} ended in an error{counted}. "
            f"The first was {_describe(errors[0])}"
        )
    if report.unasked:
        notes.append(f"Cut short, with {count(len(report.unasked), 'question')} not scored.")
    return notes


def _crashes(report: Report) -> list[Result]:
    return [result for result in report.results if result.crashed]


def _tool_crash(result: Result) -> str:
    seen = (event for run in result.runs for event in run.events if isinstance(event, Observation))
    return next((observation.crash for observation in seen if observation.crash), "")


def _describe(error: Exception) -> str:
    """A model's error says all in its message. Any other needs its line."""
    if isinstance(error, ModelError):
        return inert(f"{type(error).__name__}: {error}")
    return with_its_line(error)


def _warning_card(text: str) -> str:
    return style.card(style.AMBER, div(PROSE, style.folded(text)))


def _failure_card(result: Result) -> str:
    expected = getattr(result.expected, "__name__", repr(result.expected))
    got = result.answer if result.error is None else _describe(result.error)
    return style.card(
        style.RED,
        span("float:right", chip(result.outcome, style.RED)),
        div(PROSE, style.folded(result.question)),
        div(
            f"{QUIET};{PROSE}",
            style.folded(
                tr("Expected: {expected}\nGot: {got}").format(
                    expected=expected, got=got or tr("(nothing)")
                )
            ),
        ),
    )
