"""What an exercise notebook imports: for each exercise a check, hints and a solution."""

import os
import time
from dataclasses import dataclass, replace

from ..i18n import language, tr
from .checking.sets import CAPSTONE, SETS, checks_of, judge
from .checking.solutions import parts_of, split_hints
from .checking.verdict import CourseProgress, Progress, Status, Verdict
from .progress import Entry, Logbook

__all__ = ["Exercise", "Exercises", "course_progress"]

LABS = [name for name in SETS if "06" <= name < "14"]  # they are optional, so they come last
IN_ORDER = sorted(SETS, key=lambda name: (name in LABS, "06" if name == CAPSTONE else name))


@dataclass(frozen=True, repr=False)
class Prose:
    markdown: str

    def __repr__(self) -> str:
        return self.markdown

    def _repr_markdown_(self) -> str:
        return self.markdown


class Exercise:
    def __init__(self, exercise_set: str, name: str, logbook: Logbook) -> None:
        self._set, self._name, self._key = exercise_set, name, f"{exercise_set}/{name}"
        self._logbook = logbook

    def check(self, answer: object) -> Verdict | None:
        """Try your answer on many inputs, and show the smallest one that it gets wrong."""
        if os.environ.get("REACT_LITE_GRADING"):
            return None  # the grader runs each check itself, once
        verdict = judge(self._set, self._name, answer)
        if verdict.status == "not_attempted":
            return verdict  # a stub, as in the other edition's notebook, takes no pass away
        trouble = self._logbook.update(self._key, status=verdict.status, time=time.time())
        return replace(verdict, message=f"{verdict.message} {trouble}".strip())

    @property
    def status(self) -> Status:
        """What the latest check of an answer found."""
        return self._entry().status

    def _entry(self) -> Entry:
        return self._logbook.read()[0].get(self._key, Entry())

    def hint(self, number: int | None = None) -> Prose:
        """The hints up to this number. With no number, one more than last time."""
        hints = split_hints(parts_of(self._set, self._name, language())["hints"])
        is_open = self._entry().hints
        if number is None:
            number = min(is_open + 1, len(hints))
        if number not in range(1, len(hints) + 1):
            return Prose(tr("This exercise has hints 1 to {last}.").format(last=len(hints)))
        self._logbook.update(self._key, hints=max(is_open, number))
        opened = enumerate(hints[:number], 1)
        words = tr("**Hint {number} of {last}.** {hint}")
        return Prose(
            "\n\n".join(words.format(number=n, last=len(hints), hint=h) for n, h in opened)
        )

    def solution(self) -> Prose:
        """One good answer, why it is right, and the usual wrong turn."""
        parts = parts_of(self._set, self._name, language())
        why = tr("**Why it is right.** {why}").format(why=parts["why"])
        return Prose(f"````python\n{parts['answer']}\n````\n\n{why}")

    def __repr__(self) -> str:
        return f"<Exercise {self._name}: .check(answer), .hint(), .solution()>"


class Exercises:
    """The exercises of one notebook, each an attribute: `exercises.dispatch.check(dispatch)`."""

    def __init__(self, exercise_set: str) -> None:
        self._set, self._logbook = exercise_set, Logbook()
        names = checks_of(exercise_set)
        self._all = {name: Exercise(exercise_set, name, self._logbook) for name in names}

    def __getattr__(self, name: str) -> Exercise:
        known: dict[str, Exercise] = vars(self).get("_all", {})
        if name not in known:
            raise AttributeError(f"There is no exercise {name!r}. There are: {', '.join(known)}.")
        return known[name]

    def __dir__(self) -> list[str]:
        return [*self._all, "progress"]

    def progress(self) -> Progress:
        """What the latest check of each exercise found, on this day or an earlier one."""
        return _progress(self._set, *self._logbook.read())

    def __repr__(self) -> str:
        return f"<Exercises: {', '.join(self._all)}>"


def course_progress() -> CourseProgress:
    """How far you are in every set of exercises, and what to do next."""
    entries, notes = Logbook().read()
    sets = {each: _progress(each, entries, []) for each in IN_ORDER}
    by_time = sorted(entries, key=lambda key: entries[key].time)
    worked_on = [key.partition("/")[0] for key in by_time if entries[key].time]
    start = next((IN_ORDER.index(each) for each in reversed(worked_on) if each in sets), 0)
    current = next((each for each in IN_ORDER[start:] + IN_ORDER if sets[each].left), None)
    again = tr("Run this cell again to bring it up to date.")
    return CourseProgress(sets, current, [*notes, again])


def _progress(exercise_set: str, entries: dict[str, Entry], notes: list[str]) -> Progress:
    kept = {name: entries.get(f"{exercise_set}/{name}") for name in checks_of(exercise_set)}
    return Progress({name: (entry or Entry()).status for name, entry in kept.items()}, notes)
