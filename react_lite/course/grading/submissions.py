"""Read the code of an exercise notebook, and what its cards showed when it was saved."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..checking.sets import SETS
from ..checking.solutions import defines
from ..checking.verdict import MARKS, WORDS

FIRST_CELL = re.compile(r"""^exercises = Exercises\(["'](\w+)["']\)""", re.MULTILINE)
CARD_WORDS = {MARKS[status]: word for status, word in WORDS.items()}  # a mark has no language
CARD = re.compile(rf"^([{''.join(CARD_WORDS)}]) [\w ]+(?:: |：)(\w+)[.。]")
SOLUTIONS = ("# Solutions", "# 参考答案")
IS_CODE = {"code": True, "markdown": False, "raw": False}  # any other type is damage


@dataclass(frozen=True)
class Cell:
    number: int  # counted from 1, over cells of every type
    code: str  # empty in a Markdown cell
    exercise: str  # the exercise that the cell was handed out with, if any


@dataclass(frozen=True)
class Submission:
    path: Path  # it may lead through a zip
    exercise_set: str | None  # None if the file is too damaged to tell
    cells: tuple[Cell, ...] = ()
    is_solutions: bool = False
    problem: str = ""  # why it cannot be run
    cards: dict[str, str] = field(default_factory=dict)  # such as {"dispatch": "Passed"}
    modules: dict[str, bytes] = field(default_factory=dict)  # the .py files that go with it
    student: str = ""


def end_of_part(cells: tuple[Cell, ...], name: str) -> int:
    """The last cell that counts for an answer, since a later answer may reuse a helper's name."""
    answers = [cell for cell in cells if defines(cell.code, name)]
    later = cells[answers[-1].number :] if answers else ()
    others = [cell for cell in later if cell.exercise not in ("", name)]
    return others[0].number - 1 if others else len(cells)


def unusable(path: Path, problem: str) -> Submission:
    return Submission(path, next((s for s in SETS if s in path.name), None), problem=problem)


def read_submission(path: Path, content: bytes) -> Submission | None:
    """None for a sound notebook that holds no exercises, such as a lesson."""
    try:
        notebook = json.loads(content)  # given bytes, json copes with a BOM and UTF-16
        label = _label(notebook)
        cells = tuple(
            Cell(
                number,
                "".join(cell["source"]) if IS_CODE[cell["cell_type"]] else "",
                str(_label(cell).get("exercise") or ""),
            )
            for number, cell in enumerate(notebook["cells"], 1)
        )
        cards = _cards(notebook["cells"])
        # Some editors drop the metadata. The first cells say the same.
        named = (match[1] for cell in cells if (match := FIRST_CELL.search(cell.code)))
        exercise_set = label.get("exercises") or next(named, None)
        title = "".join(notebook["cells"][0]["source"]) if cells else ""
        is_solutions = bool(label.get("solutions")) or title.startswith(SOLUTIONS)
    except UnicodeDecodeError:
        return unusable(path, "It is not UTF-8. Save it again from JupyterLab.")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return unusable(path, "It is damaged, or is not a notebook. Save it again from JupyterLab.")
    if exercise_set in SETS:
        return Submission(path, exercise_set, cells, is_solutions, cards=cards)
    if exercise_set is not None:
        problem = f"This version of react-lite has no exercises named {exercise_set!r}."
        return Submission(path, None, problem=problem)
    if any("import Exercises" in cell.code for cell in cells):
        problem = "It has lost its metadata. Paste its answers into a new copy from exercises/."
        return Submission(path, None, problem=problem)
    return None


def _label(part: dict[str, Any]) -> Any:
    return (part.get("metadata") or {}).get("react_lite") or {}


def _cards(cells: list[dict[str, Any]]) -> dict[str, str]:
    outputs = [output for cell in cells for output in cell.get("outputs") or ()]
    texts = ["".join((output.get("data") or {}).get("text/plain") or "") for output in outputs]
    return {card[2]: CARD_WORDS[card[1]] for card in map(CARD.match, texts) if card}
