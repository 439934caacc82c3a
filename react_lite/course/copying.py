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
LEDGER = ".react-lite-course.json"  # the digest that each original had when it was copied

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
    ledger = _read_ledger(target / LEDGER)
    outcomes: dict[str, Outcome] = {}
    for name in _originals(source, language_of_copy(target)):
        original = (source / name).read_bytes()
        outcome = outcomes[name] = _compare(original, target / name, ledger.get(name))
        if outcome in ("written", "updated"):
            _write(target / name, original)
        if outcome in ("written", "updated", "same"):
            ledger[name] = _digest(original)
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


def _compare(original: bytes, copy: Path, when_copied: str | None) -> Outcome:
    if not copy.exists():
        return "written"
    mine, theirs = _digest(copy.read_bytes()), _digest(original)
    if mine == theirs:
        return "same"
    if when_copied is None:
        return "foreign"
    if mine == when_copied:
        return "updated"
    return "edited" if theirs == when_copied else "outdated"


def _read_ledger(path: Path) -> dict[str, str]:
    """With no ledger, every file that differs counts as the learner's, so nothing is lost."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    """All or nothing: half a file would later pass for the learner's own edit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
