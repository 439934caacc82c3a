"""Read a solutions notebook: the one source of every task, hint and answer.

An exercise is a `## ` section with a check in it. Its cells are known by what they say, so an
author needs no metadata. docs/contributing.md gives the pattern.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..files import course_folder, edition_in
from .sets import AGENT_FILE, CAPSTONE

Cell = dict[str, Any]
HEADINGS = {"### As handed out": "starter", "### Hints": "hints", "### Why it is right": "why"}
CHECK_CALL = re.compile(r"exercises\.(\w+)\.check\(")


def solutions_path(exercise_set: str, language: str = "en") -> Path:
    return edition_in(course_folder(), language) / "solutions" / f"{exercise_set}.ipynb"


def _cells(path: Path) -> list[Cell]:
    return list(json.loads(path.read_bytes())["cells"])


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def defines(code: str, name: str) -> bool:
    # Not by parsing: code with a syntax error is still an attempt.
    return bool(re.search(rf"^((async\s+)?def\s+{name}\b|{name}\s*=)", code, re.MULTILINE))


def labelled(cells: Sequence[Cell]) -> Iterator[tuple[Cell, str | None, str]]:
    """Each cell, with the exercise that it belongs to, if any, and its role there."""
    sections: list[list[Cell]] = [[]]
    for cell in cells:
        if cell["cell_type"] == "markdown" and source(cell).startswith("## "):
            sections.append([])
        sections[-1].append(cell)
    for section in sections:
        calls = (CHECK_CALL.match(source(cell)) for cell in section)
        name = next((call[1] for call in calls if call), None)
        for cell in section:
            yield cell, name, _role(cell, name) if name else "given"


def _role(cell: Cell, name: str) -> str:
    text = source(cell)
    if cell["cell_type"] == "markdown":
        return "task" if text.startswith("## ") else HEADINGS.get(text.split("\n")[0], "given")
    if CHECK_CALL.match(text):
        return "check"
    return "answer" if defines(text, name) else "given"


def parts_of(exercise_set: str, name: str, language: str = "en") -> dict[str, str]:
    """The texts of one exercise by role: task, answer, hints, why, and sometimes starter."""
    path = solutions_path(exercise_set, language)
    texts = {cell["id"]: source(cell) for cell in _cells(path)}
    parts = {}
    for cell, exercise, role in labelled(_cells(solutions_path(exercise_set))):
        if exercise == name and role != "given":
            text = texts[cell["id"]]  # the English says what a cell is, in any edition
            parts[role] = text.partition("\n")[2].strip() if role in HEADINGS.values() else text
    if exercise_set == CAPSTONE:
        parts["answer"] = path.with_name(AGENT_FILE).read_text(encoding="utf-8")
    if missing := sorted({"task", "answer", "hints", "why"} - parts.keys()):
        raise LookupError(f"In {path}, the exercise {name} lacks: {', '.join(missing)}.")
    return parts


def run_alone(exercise_set: str, name: str, code: str) -> dict[str, Any]:
    """Run an answer after the set-up and its own given cells, with no other exercise solved."""
    namespace: dict[str, Any] = {}
    for cell, exercise, role in labelled(_cells(solutions_path(exercise_set))):
        if cell["cell_type"] == "code" and role == "given" and exercise in (None, name):
            exec(source(cell), namespace)
    exec(code, namespace)
    return namespace


def split_hints(hints: str) -> list[str]:
    return [hint.strip() for hint in re.split(r"^\d+\. ", hints, flags=re.MULTILINE)[1:]]
