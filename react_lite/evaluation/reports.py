"""What came of a set of questions: as numbers, as HTML for a notebook, and in words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING, Literal

from ..events import Usage
from ..i18n import tr
from ..models import ModelError, RecordingMiss
from ..printing import inert, with_its_line
from ..views import style
from ..views.charts import score_bars
from ..views.style import PROSE, QUIET, Picture, chip, count, div, escape, folded, span
from .plots import draw_costs, draw_outcomes, draw_scores, plot
from .results import OUTCOMES, Result, observations

if TYPE_CHECKING:
    from matplotlib.axes import Axes

By = Literal["score", "tokens", "outcome"]


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The 95% interval for a share. Unlike "plus or minus", it holds up at 0% and at 100%."""
    if not 0 <= right <= total:
        raise ValueError(f"{right} right out of {total} is not a score.")
    z = NormalDist().inv_cdf(0.975)
    centre = (right + z**2 / 2) / (total + z**2)
    margin = z * math.sqrt(right * (total - right) / (total or 1) + z**2 / 4) / (total + z**2)
    return (centre - margin if right else 0.0), (centre + margin if right < total else 1.0)


@dataclass(frozen=True, repr=False)
class Report:
    results: tuple[Result, ...]
    unasked: tuple[str, ...] = ()  # the questions that were left, if it was cut short

    @property
    def right(self) -> int:
        return self.total - len(self.failures)

    @property
    def total(self) -> int:
        return len(self.results)

    @property
    def accuracy(self) -> float:
        return self.right / (self.total or 1)

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.right, self.total)

    @property
    def usage(self) -> Usage:
        return sum((result.usage for result in self.results), Usage())

    @property
    def outcomes(self) -> dict[str, int]:
        ended = [result.outcome for result in self.results]
        return {outcome: ended.count(outcome) for outcome in OUTCOMES if outcome in ended}

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if not result.right]

    @property
    def has_score(self) -> bool:
        """A crash or a miss would count as the agent's failure, though it never had its try."""
        spoilt = any(each.crashed or isinstance(each.error, RecordingMiss) for each in self.results)
        return not (spoilt or all(result.error for result in self.results))

    def plot(self, ax: "Axes | None" = None) -> "Axes | None":
        """Draw the score and its interval with matplotlib, and print them."""
        return compare({tr("score"): self}).plot(ax)

    def __repr__(self) -> str:
        return _picture(self).words

    def _repr_html_(self) -> str:
        return _picture(self)._repr_html_()


@dataclass(frozen=True, repr=False)
class Comparison(Picture):
    reports: Mapping[str, Report]
    by: By

    def plot(self, ax: "Axes | None" = None) -> "Axes | None":
        """Draw it with matplotlib, and print its numbers. Tokens are drawn against the score."""
        draw = {"score": draw_scores, "tokens": draw_costs, "outcome": draw_outcomes}[self.by]
        words = f"{compare(self.reports).words}\n" if self.by == "tokens" else ""
        return plot(draw, self.reports, words + self.words, ax)


def compare(reports: Mapping[str, Report], by: By = "score") -> Comparison:
    """One bar for each report: its score with a 95% interval, its tokens, or its outcomes."""
    scored = {name: report for name, report in reports.items() if report.has_score}
    match by:
        case "score":
            title = tr("Percent right, with 95% intervals")
            shares = {name: round(100 * report.accuracy) for name, report in scored.items()}
            ends = {name: report.interval for name, report in scored.items()}
            whiskers = {name: (round(100 * a), round(100 * b)) for name, (a, b) in ends.items()}
            chart = score_bars(shares, whiskers, scale=100)
        case "tokens":
            title = tr("Tokens for each question, on average")
            chart = score_bars({name: _mean_tokens(report) for name, report in scored.items()})
        case "outcome":
            title, chart = tr("How each question ended"), _outcome_bars(reports)
        case _:
            raise ValueError(f"by is 'score', 'tokens' or 'outcome', not {by!r}.")
    notes = [f"{name}: {note}" for name, report in reports.items() for note in _warnings(report)]
    html = style.heading(title) + chart.html + _amber(notes)
    return Comparison(html, "\n".join([title, chart.words, *notes]), dict(reports), by)


def _picture(report: Report) -> Picture:
    low, high = report.interval
    score = {"right": report.right, "total": report.total, "share": report.accuracy}
    words = tr("{right} of {total} right: {share:.0%} (95% interval {low:.0%} to {high:.0%})")
    headline = words.format(**score, low=low, high=high) if report.has_score else tr("No score")
    replies = [reply for result in report.results for run in result.runs for reply in run.replies]
    sources = {inert(f"{reply.model} ({reply.source})").strip(): None for reply in replies}
    facts = " · ".join([count(report.usage.total_tokens, "token"), *sources])
    chart, notes = _outcome_bars({tr("Outcomes"): report}), _warnings(report)
    html = div("", f"<b>{headline}</b> ", span(QUIET, escape(facts))) + chart.html + _amber(notes)
    if cards := [_failure_card(result) for result in report.failures]:
        html += style.details(count(len(cards), "failure"), "".join(cards))
    return Picture(html, "\n".join([headline, facts, chart.words, *notes]))


def _mean_tokens(report: Report) -> dict[str, int]:
    parts = {tr("prompt"): report.usage.prompt_tokens, tr("reply"): report.usage.completion_tokens}
    return {name: round(tokens / report.total) for name, tokens in parts.items()}


def _outcome_bars(reports: Mapping[str, Report]) -> Picture:
    rows = {name: report.outcomes for name, report in reports.items()}
    seen = [each for each in OUTCOMES if any(each in row for row in rows.values())]
    names = {each: tr(each) for each in seen} | {"right": "right"}  # the chart makes that one green
    return score_bars({name: {names[o]: row.get(o, 0) for o in seen} for name, row in rows.items()})


def _warnings(report: Report) -> list[str]:
    """What makes a score mean less than it seems to: how often it happened, and the first case."""
    results = sorted(report.results, key=lambda result: not result.crashed)  # a crash comes first
    calls = observations(run for result in results for run in result.runs)
    doubtful = [each.answer for each in results if each.outcome == "only mentioned"]
    found: dict[str, Sequence[object]] = {
        tr("Errors"): [_describe(each.error) for each in results if each.error],
        tr("Crashes in a tool"): [each.crash for each in calls if each.crash],
        tr("Doubtful answers, not counted as right"): doubtful,
        tr("Cut short. Questions not asked"): report.unasked,
    }
    note = tr("{what}: {number}. The first: {first}")
    return [
        inert(note.format(what=what, number=len(cases), first=cases[0]))
        for what, cases in found.items()
        if cases
    ]


def _describe(error: Exception) -> str:
    """A model's error says all in its message. Any other needs its line."""
    return str(error) if isinstance(error, ModelError) else with_its_line(error)


def _amber(notes: list[str]) -> str:
    return "".join(style.card(style.AMBER, div(PROSE, folded(note))) for note in notes)


def _failure_card(result: Result) -> str:
    expected = getattr(result.expected, "__name__", repr(result.expected))
    got = _describe(result.error) if result.error else result.answer or tr("(nothing)")
    both = tr("Expected: {expected}\nGot: {got}").format(expected=expected, got=got)
    label = span("float:right", chip(tr(result.outcome), style.RED))
    question = div(PROSE, folded(result.question))
    return style.card(style.RED, label, question, div(f"{QUIET};{PROSE}", folded(both)))
