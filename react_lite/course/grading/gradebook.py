"""Marks as a table, as JSON entries, and as a spreadsheet with one row for each student."""

import csv
import io
from collections import Counter
from itertools import groupby

from rich.console import Console
from rich.text import Text

from ...printing import printable
from ..checking.sets import SETS, checks_of
from .submissions import Submission

STYLES = {"passed": "green", "failed": "red", "not_attempted": "dim", "copied": "yellow"}
FORMULA_STARTS = tuple("=+-@＝＋－＠")
MAX_CELL = 32_000  # Excel spills a longer one into the rows below


def entries(graded: list[Submission]) -> list[dict[str, str | bool]]:
    return [
        {"notebook": each.path.as_posix(), "exercise": name, "status": status}
        | ({"reason": reason} if reason else {})
        | ({"copied": True} if each.is_copy else {})
        for each in graded
        for name, (status, reason) in each.marks.items()
    ]


def remarks(file: Submission) -> list[str]:
    copy = ["It is a copy of the solutions, so its passes do not count."] if file.is_copy else []
    return [text if file.marks else f"Not graded. {text}" for text in (*copy, *file.problems)]


def _counted(file: Submission) -> dict[str, str]:
    instead = {"passed": "copied"} if file.is_copy else {}
    return {name: instead.get(status, status) for name, (status, _) in file.marks.items()}


def print_table(graded: list[Submission]) -> None:
    console = Console(highlight=False, soft_wrap=True)
    counts = Counter(dict.fromkeys(("passed", "failed", "not_attempted"), 0))
    for file in (each for each in graded if each.marks):
        console.print(Text(printable(str(file.path)), "bold"))
        for name, word in _counted(file).items():
            counts[word] += 1
            mark = Text(f"{word.replace('_', ' '):14}", STYLES[word])
            console.print(f"  {name:24}", mark, Text(printable(file.marks[name][1])))
    console.print("\n" + ", ".join(f"{n} {word.replace('_', ' ')}" for word, n in counts.items()))


def spreadsheet(graded: list[Submission], without: list[str]) -> bytes:
    """CSV in UTF-8 with a byte order mark, without which Excel garbles Chinese names."""
    handed_in = [name for name in SETS if any(name == each.exercise_set for each in graded)]
    columns = [f"{each}/{name}" for each in handed_in for name in checks_of(each)]
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["student", "passed", "out_of", *columns, "notes"])
    listed = (each for each in graded if each.student and each.student not in without)
    for student, files in groupby(listed, lambda each: each.student):
        own, words = [*files], dict.fromkeys(columns, "not_attempted")
        notes = [f"{each.path.name}: {remark}" for each in own for remark in remarks(each)]
        for name in handed_in:
            if copies := [each for each in own if each.exercise_set == name]:
                best = max(copies, key=_merit)
                words |= {f"{name}/{each}": word for each, word in _counted(best).items()}
                notes += [f"Best of {len(copies)} copies: {best.path}."] if copies[1:] else []
                notes += [f"{name}/{each}: {why}" for each, (_, why) in best.marks.items() if why]
        totals = [[*words.values()].count("passed"), len(columns)]
        writer.writerow([_as_text(student), *totals, *words.values(), _as_text(" ".join(notes))])
    return text.getvalue().encode("utf-8-sig")


def _merit(file: Submission) -> tuple[int, int]:
    counts = Counter(_counted(file).values())
    return counts["passed"], -counts["not_attempted"]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe stops that."""
    cell = printable(cell)
    cell = cell if len(cell) <= MAX_CELL else f"{cell[:MAX_CELL]}…"
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
