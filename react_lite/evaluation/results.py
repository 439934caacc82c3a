"""What came of one question."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..events import Correction, Observation, Usage
from ..i18n import tr
from ..models import ModelError
from ..run import Run
from .scoring import Expected, Judge, is_right, leaves

OUTCOMES = {  # each with its colour. A name stays English, and is translated where it is shown
    tr("right", "en"): "#48a44c",
    tr("only mentioned", "en"): "#b5d98a",
    tr("no tool used", "en"): "#3b82dc",
    tr("wrong steps", "en"): "#de941c",
    tr("misreported", "en"): "#db549e",
    tr("tool error", "en"): "#8b68e2",
    tr("repeated itself", "en"): "#7fd4dc",
    tr("unreadable", "en"): "#b08968",
    tr("out of steps", "en"): "#ecd75a",
    tr("out of tokens", "en"): "#c9b8f0",
    tr("wrong", "en"): "#de4c42",
    tr("no answer", "en"): "#cfd2d8",
    tr("error", "en"): "#808691",
}
UNFINISHED = {"running": "no answer", "step_limit": "out of steps", "token_limit": "out of tokens"}


@dataclass(frozen=True)
class Result:
    question: str
    expected: Expected
    answer: str | None
    outcome: str
    runs: tuple[Run, ...] = ()
    error: Exception | None = None

    @property
    def right(self) -> bool:
        return self.outcome == "right"

    @property
    def crashed(self) -> bool:
        """Whether the error is a fault in the code, and not in the model, a file or the network."""
        return self.error is not None and not isinstance(self.error, (ModelError, OSError))

    @property
    def run(self) -> Run | None:
        """The run that was scored, which is the last if the question took several."""
        return self.runs[-1] if self.runs else None

    @property
    def usage(self) -> Usage:
        return sum((run.usage for run in self.runs), Usage())


def outcome_of(answer: str | None, expected: Expected, runs: tuple[Run, ...], judge: Judge) -> str:
    """Sort a failure by what its events show. This names the symptom, and not the cause."""

    def is_in(text: str) -> bool:  # a user's function is written for answers, and may cost money
        return not any(map(callable, leaves(expected))) and is_right(text, expected)

    if answer is not None and judge(answer, expected):
        return "right"
    if answer is not None and is_in(answer):
        return "only mentioned"
    if not runs:
        return "no answer" if answer is None else "wrong"
    if runs[-1].status == "stuck":
        unreadable = any(isinstance(event, Correction) for event in runs[-1].last_step[-1:])
        return "unreadable" if unreadable else "repeated itself"
    if answer is None:
        return UNFINISHED.get(runs[-1].status, "no answer")
    if not (seen := list(observations(runs))):
        return "no tool used"
    if is_in("\n".join(observation.text for observation in seen if not observation.error)):
        return "misreported"
    return "tool error" if any(observation.error for observation in seen) else "wrong steps"


def observations(runs: Iterable[Run | None]) -> Iterator[Observation]:
    """What came of every call, those of helpers too."""
    for run in filter(None, runs):
        own = [event for event in run.events if isinstance(event, Observation)]
        yield from own
        yield from observations([*(event.run for event in own), run.helper])
