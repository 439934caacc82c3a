"""Sort what a class handed in: each file is graded, goes with one that is, or has a reason."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ..checking.sets import AGENT_FILE, CAPSTONE
from .students import owners
from .submissions import SOLUTIONS, Submission, read_submission
from .unpacking import File, files_at, is_zip

MODULE = re.compile(r"(?!\d)\w{1,60}\.py")  # what a notebook can import, and a disk can hold


def collect(path: Path, encoding: str | None = None) -> list[Submission]:
    path = path.resolve() if path.is_symlink() else path
    if path.is_dir():
        return _sorted_out(files_at(path, (), encoding), path)
    if is_zip(path.name):
        return _sorted_out(files_at(path, (path.name,), encoding), path.parent)
    # The names beside a file say which scripts are its student's.
    beside = {path, *path.parent.glob("[!.]*.py"), *path.parent.glob(f"[!.]*{path.suffix}")}
    files = [file for each in sorted(beside) for file in files_at(each, (each.name,), encoding)]
    return [each for each in _sorted_out(files, path.parent) if each.path == path]


def _sorted_out(files: list[File], root: Path) -> list[Submission]:
    read = {file.parts: read_submission(root.joinpath(*file.parts), file) for file in files}
    if root.resolve() in SOLUTIONS:  # nobody handed these in
        read = {parts: replace(each, is_copy=False) for parts, each in read.items()}
    work = {parts: each.exercise_set for parts, each in read.items() if each.exercise_set}
    work |= {parts: AGENT_FILE for parts, each in read.items() if each.modules}
    named = owners([*read], work, root.resolve().name)
    piles: dict[object, list[tuple[str, File, Submission]]] = defaultdict(list)
    for file in files:
        student, name = (unicodedata.normalize("NFC", each) for each in named[file.parts])
        own = replace(read[file.parts], student=student)
        piles[student, file.parts[:-1]].append((name, file, own))
    found = [each for pile in piles.values() for each in _with_scripts(pile)]
    return sorted(found, key=lambda each: (each.student, each.path))


def _with_scripts(pile: list[tuple[str, File, Submission]]) -> list[Submission]:
    """One student's files in one folder. A script that a notebook gets is not listed again."""
    scripts = {n: f.content for n, f, _ in pile if MODULE.fullmatch(n) and not f.problem}
    is_used = any(each.exercise_set for _, _, each in pile)
    kept = [s for name, _, s in pile if s.exercise_set or not (is_used and name in scripts)]
    agent = next((each for each in kept if each.modules), None)
    capstones = [s for s in kept if s.exercise_set == CAPSTONE and not (s.modules or s.problems)]
    if agent and capstones:  # the answer is the script, so that alone can be a copy
        kept = [each for each in kept if each is not agent and each not in capstones]
        kept += [replace(each, modules=agent.modules, is_copy=agent.is_copy) for each in capstones]
    return [replace(each, modules=scripts | each.modules) for each in kept]
