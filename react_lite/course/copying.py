"""Give a learner their own copy of the course, and keep it up to date without losing work."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from ..files import write_whole

FOLDERS = ("notebooks", "exercises", "docs")  # not the solutions
# The docs link to the English notebooks, so every copy has those.
EDITIONS = {"en": FOLDERS, "zh": (*FOLDERS, "zh/notebooks", "zh/exercises", "README.zh.md")}
LANGUAGE = ".react-lite-language"  # the one that was last chosen. course.py reads it too.
LEDGER = ".react-lite-course.json"  # digests of each original, and of its cells, when it was copied
RELEASED = Path(__file__).with_name("released_cells.json")  # for a ledger with none of the cells

Outcome = Literal[
    "written",  # there was no copy
    "updated",  # the original changed, and the copy was untouched
    "same",
    "edited",  # the copy changed, and the original did not
    "outdated",  # both changed
    "foreign",  # a different file of this name, which we did not write
]


def language_of_copy(folder: Path) -> str:
    path = folder / LANGUAGE
    chosen = path.read_text("ascii", "replace").strip() if path.is_file() else ""
    return chosen if chosen in EDITIONS else "en"


def copy_course(source: Path, target: Path, language: str | None = None) -> dict[str, Outcome]:
    """Copy what is missing or untouched. Returns what became of each file, by its name."""
    _check(source.resolve(), target.resolve())
    if language:
        _write(target / LANGUAGE, language.encode())
    ledger = ledger_of(target)
    outcomes: dict[str, Outcome] = {}
    for name in _originals(source, language_of_copy(target)):
        original, keys = source / name, (name, f"{name}#cells")
        outcome = outcomes[name] = _compare(original, target / name, *map(ledger.get, keys))
        if outcome in ("written", "updated"):
            _write(target / name, original.read_bytes())
        if outcome in ("written", "updated", "same"):
            ledger.update(zip(keys, (_digest(original), cells_digest(original)), strict=True))
    _write(target / LEDGER, json.dumps(ledger, indent=1).encode())
    return outcomes


def _check(source: Path, target: Path) -> None:
    if not (source / "notebooks").is_dir():
        raise FileNotFoundError(f"The course is missing from {source}. Install react-lite again.")
    if target == source or any(target.is_relative_to(source / name) for name in ("zh", *FOLDERS)):
        raise ValueError(f"{target} is where the originals are. Choose another folder.")
    if target.is_file():
        raise ValueError(f"{target} is a file. Name a folder.")


def _originals(source: Path, language: str) -> Iterator[str]:
    for top in EDITIONS[language]:
        for path in [source / top, *sorted((source / top).rglob("*"))]:
            name = path.relative_to(source)
            litter = any(part.startswith(".") or part == "__pycache__" for part in name.parts)
            if path.is_file() and not litter:
                yield name.as_posix()


def _compare(original: Path, copy: Path, was: str | None, cells_were: str | None) -> Outcome:
    if not copy.exists():
        return "written"
    is_newer = was not in (None, _digest(original))
    mine = cells_digest(copy)
    if mine == cells_digest(original) and not (is_newer and _digest(copy) == was):
        return "same"  # so the outputs of the learner's own run stay
    if was is None:
        return "foreign"
    if is_newer and (mine == cells_were or _digest(copy) == was):
        return "updated"
    return "outdated" if is_newer else "edited"


def ledger_of(folder: Path) -> dict[str, str]:
    """With no ledger, every file that differs counts as the learner's, so nothing is lost."""
    released: dict[str, str] = json.loads(RELEASED.read_bytes())
    try:
        return released | dict(json.loads((folder / LEDGER).read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return released


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def cells_digest(path: Path) -> str:
    """Running a notebook changes its outputs, and may add an empty cell, but is no edit."""
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    except (ValueError, LookupError, TypeError):
        return _digest(path)
    return hashlib.sha256(json.dumps([*filter(str.strip, cells)]).encode()).hexdigest()


def _write(path: Path, content: bytes) -> None:
    """All or nothing: half a file would later pass for the learner's own edit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
