"""What an exercise notebook imports: for each exercise a check, hints and a solution."""

import os
import re
import sys
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..i18n import language, tr
from .checking.sets import AGENT_FILE, CAPSTONE, SETS, checks_of, judge
from .checking.solutions import parts_of, split_hints
from .checking.verdict import CourseProgress, Progress, Standing, Status, Verdict
from .grading.submissions import Submission
from .leftovers import Leftovers
from .progress import Entry, Logbook, code_of, holds, standing

__all__ = ["Exercise", "Exercises", "course_progress"]

IN_ORDER = sorted(SETS, key=lambda name: "06" if name == CAPSTONE else name)  # before the labs
UNTRIED: Status = "not_attempted"
CHANGED = tr(
    "? marks an answer that has changed since its check. Run its cells and its check again."
)
UNSAVED = tr(
    "The code that passed is not saved in `{set}`: {names}. Save that notebook. "
    "If the code is gone from it, write it and check it again."
)
LEFT_OVER = tr(
    "Only an older `{name}` is in the kernel: its cell is deleted, did not define it when it "
    "last ran, or used a cell that has changed since. Run the cells that make it, or restart the "
    "kernel. Then check again."
)


@dataclass(frozen=True, repr=False)
class Prose:
    markdown: str

    def __repr__(self) -> str:
        return self.markdown

    def _repr_markdown_(self) -> str:
        return self.markdown


class Exercise:
    def __init__(self, exercise_set: str, name: str) -> None:
        self._set, self._name, self._key = exercise_set, name, f"{exercise_set}/{name}"
        self._logbook = Logbook()
        self._latest = Entry()  # in this kernel
        self._hints_opened = self._kept().hints

    def check(self, answer: object) -> Verdict | None:
        """Try your answer on many inputs, and show the smallest one that it gets wrong."""
        if os.environ.get("REACT_LITE_GRADING"):
            return None  # the grader runs each check itself, once
        if old := _left_over(answer):
            return Verdict(self._name, "failed", LEFT_OVER.format(name=old))
        verdict = judge(self._set, self._name, answer)
        checked = answer if self._set != CAPSTONE else Path(str(answer)).resolve()
        if self._logbook.folder and checked != self._answer():
            note = tr("Only the answer named `{name}` counts for progress and marks.").format(
                name=self._name
            )
        else:
            self._latest = replace(_made_of(self._answer()), status=verdict.status)
            note = self._keep(self._latest)
        return replace(verdict, message=f"{verdict.message} {note}".strip())

    @property
    def status(self) -> Standing:
        """What the latest check found, if that still holds."""
        kept = self._kept()
        if (answer := self._answer()) is None:  # its cell has not run in this kernel
            if self._latest.time or kept.status == UNTRIED:
                return self._latest.status
            return standing(kept, self._name, self._logbook.notebooks(self._set))
        checks = [each for each in (self._latest, kept) if each.time]
        fitting = [each for each in checks if _is_of(each, answer)]
        if fitting and not _left_over(answer):
            # An edit that is saved, but has not run, shows only in the file.
            saved = self._logbook.notebooks(self._set) if fitting[0].time == kept.time else []
            return standing(kept, self._name, saved) if saved else fitting[0].status
        return "changed" if any(each.status != UNTRIED for each in checks) else UNTRIED

    def _answer(self) -> object:
        """What goes by this exercise's name now, which is what the grader would mark."""
        if self._set == CAPSTONE:
            return Path(AGENT_FILE).resolve()
        return vars(sys.modules["__main__"]).get(self._name)

    def _kept(self) -> Entry:
        return self._logbook.read()[0].get(self._key, Entry())

    def _keep(self, entry: Entry) -> str:
        """Write a result down, or say why not."""
        saved, kept = self._logbook.notebooks(self._set), self._kept()
        beside = [each for each in saved if each.is_solutions and each.path.parent == Path.cwd()]
        if any(holds(each, self._name, entry) for each in beside):
            return tr("This code is in the solutions notebook, so it does not count for progress.")
        still_saved = kept.code and any(holds(each, self._name, kept) for each in saved)
        if entry.status == UNTRIED and still_saved:
            return ""  # the stub in a second copy of the notebook wipes out nothing
        return self._logbook.update(
            self._key, status=entry.status, code=entry.code, helpers=entry.helpers, time=entry.time
        )

    def hint(self, number: int | None = None) -> Prose:
        """The hints up to this number. With no number, one more than last time."""
        hints = split_hints(parts_of(self._set, self._name, language())["hints"])
        if number is None:
            number = self._hints_opened = min(self._hints_opened + 1, len(hints))
            self._logbook.update(self._key, hints=number)
        if number not in range(1, len(hints) + 1):
            return Prose(tr("This exercise has hints 1 to {last}.").format(last=len(hints)))
        self._hints_opened = max(self._hints_opened, number)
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
        self._set = exercise_set
        self._all = {name: Exercise(exercise_set, name) for name in checks_of(exercise_set)}
        if kernel := _kernel():
            cleanups = kernel.shell.input_transformers_cleanup
            cleanups += [] if _unindent_hints in cleanups else [_unindent_hints]

    def __getattr__(self, name: str) -> Exercise:
        known: dict[str, Exercise] = vars(self).get("_all", {})
        if name not in known:
            raise AttributeError(f"There is no exercise {name!r}. There are: {', '.join(known)}.")
        return known[name]

    def __dir__(self) -> list[str]:
        return [*self._all, "progress"]

    def progress(self) -> Progress:
        """What the latest check of each exercise found, on this day or an earlier one."""
        statuses = {name: exercise.status for name, exercise in self._all.items()}
        logbook = Logbook()
        entries, trouble = logbook.read()
        notes = [CHANGED if "changed" in statuses.values() else "", trouble]
        earlier = {  # these have not run in this kernel, so their code may be lost
            name: entries.get(f"{self._set}/{name}", Entry())
            for name, status in statuses.items()
            if status == "passed" and name not in vars(sys.modules["__main__"])
        }
        if earlier and (saved := logbook.notebooks(self._set)):
            notes.append(_unsaved(self._set, earlier, saved))
        return Progress(statuses, [note for note in notes if note])

    def __repr__(self) -> str:
        return f"<Exercises: {', '.join(self._all)}>"


def course_progress() -> CourseProgress:
    """How far you are in every set of exercises, and what to do next."""
    logbook = Logbook()
    entries, trouble = logbook.read()
    sets, notes, last_worked = {}, [trouble], {}
    for each in IN_ORDER:
        kept = {name: entries.get(f"{each}/{name}", Entry()) for name in checks_of(each)}
        is_begun = any(entry.status != UNTRIED for entry in kept.values())
        saved = logbook.notebooks(each) if is_begun else []
        sets[each] = Progress({name: standing(kept[name], name, saved) for name in kept})
        last_worked[each] = max(e.time if e.status != UNTRIED else 0 for e in kept.values())
        passed = {name: kept[name] for name in kept if name not in sets[each].left}
        notes.append(CHANGED if "changed" in sets[each].statuses.values() else "")
        notes.append(_unsaved(each, passed, saved))
    start = IN_ORDER.index(max(IN_ORDER, key=last_worked.__getitem__))
    current = next((each for each in IN_ORDER[start:] + IN_ORDER if sets[each].left), None)
    notes.append(tr("Run this cell again to bring it up to date."))
    return CourseProgress(sets, current, [note for note in dict.fromkeys(notes) if note])


def _unsaved(exercise_set: str, passed: dict[str, Entry], saved: list[Submission]) -> str:
    """A note on the answers that passed after their notebook was last saved."""
    names = [name for name in passed if not any(holds(n, name, passed[name]) for n in saved)]
    return UNSAVED.format(set=exercise_set, names=", ".join(names)) if names else ""


_leftovers_of = cache(Leftovers)  # one for each kernel, however often the first cell runs


def _kernel() -> Leftovers | None:
    get_ipython = vars(sys.modules["__main__"]).get("get_ipython")
    return _leftovers_of(get_ipython()) if get_ipython else None


def _left_over(answer: object) -> str | None:
    return kernel.first_in(answer) if (kernel := _kernel()) else None


def _made_of(answer: object) -> Entry:
    """An entry for the code that is behind this answer now."""
    if (kernel := _kernel()) is None:
        return Entry(code=code_of(answer), time=time.time())
    used = kernel.used_by(answer)
    code = code_of(answer, kernel.cells_behind(used))
    return Entry(code=code, time=time.time(), helpers=tuple(kernel.defined(used)))


def _is_of(entry: Entry, answer: object) -> bool:
    """Whether a check was of this code, though a helper's cell may not have run since a restart."""
    code, then = set(_made_of(answer).code), set(entry.code)
    all_have_run = vars(sys.modules["__main__"]).keys() >= set(entry.helpers)
    return code == then if all_have_run else code <= then


def _unindent_hints(lines: list[str]) -> list[str]:
    """Taking only the # off `# exercises.NAME.hint()` leaves a space, which Python refuses."""
    return [re.sub(r"^ (?=exercises\.\w+\.(hint|solution)\()", "", line) for line in lines]
