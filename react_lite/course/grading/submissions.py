"""Read one file that was handed in: an exercise notebook, or the capstone's script."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...i18n import LANGUAGES
from ..checking.sets import AGENT_FILE, CAPSTONE, SETS
from ..checking.solutions import solutions_path
from ..checking.verdict import Status
from .unpacking import NOTEBOOK, File

FIRST_CELL = re.compile(r"""^exercises = Exercises\(["'](\w+)["']\)""", re.MULTILINE)
# The solutions' title, and a heading of theirs. A student's own work may well have one of the two.
SOLVED = re.compile(r"# (Solutions|参考答案).*\n### (Why it is right|为什么这样写)", re.DOTALL)
SOLUTIONS = [solutions_path(CAPSTONE, each).parent.resolve() for each in LANGUAGES]
IS_CODE = {"code": True, "markdown": False, "raw": False}  # any other type is damage

Cell = tuple[str, str]  # its code, and the exercise that it was handed out with, if any
Mark = tuple[Status, str]  # and the reason, which a failure always has


@dataclass(frozen=True)
class Submission:
    path: Path  # it may lead through a zip
    exercise_set: str = ""  # empty if there is nothing to grade
    problems: tuple[str, ...] = ()  # with the file as a whole
    is_copy: bool = False  # of the solutions
    cells: tuple[Cell, ...] = ()
    modules: dict[str, bytes] = field(default_factory=dict)  # the .py files that go with it
    student: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)


def read_submission(path: Path, file: File) -> Submission:
    name, problem = file.parts[-1].lower(), file.problem
    if name.endswith(NOTEBOOK):
        try:
            if not problem:
                return _notebook(path, json.loads(file.content))  # json copes with a BOM
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            problem = "It is damaged, or is not a notebook. Save it again from JupyterLab."
        return Submission(path, next((each for each in SETS if each in name), ""), (problem,))
    if problem or "my_agent" not in name or "test_my_agent" in name:
        return Submission(path, "", (problem or "No notebook is known to use this script.",))
    ours = [(folder / AGENT_FILE).read_bytes().split() for folder in SOLUTIONS]
    is_copy = file.content.removeprefix(b"\xef\xbb\xbf").split() in ours
    return Submission(path, CAPSTONE, (), is_copy, modules={AGENT_FILE: file.content})


def _notebook(path: Path, notebook: dict[str, Any]) -> Submission:
    def label(part: dict[str, Any], key: str) -> str:
        return str((part.get("metadata") or {}).get("react_lite", {}).get(key) or "")

    text = "\n".join("".join(cell["source"]) for cell in notebook["cells"])
    # Some editors drop the metadata. The first cells say the same.
    exercise_set = label(notebook, "exercises") or "".join(FIRST_CELL.findall(text)[:1])
    if exercise_set not in SETS:
        return Submission(path, "", ("It holds no exercises that we know. Is it a lesson?",))
    cells = tuple(
        ("".join(cell["source"]) if IS_CODE[cell["cell_type"]] else "", label(cell, "exercise"))
        for cell in notebook["cells"]
    )
    is_copy = bool(label(notebook, "solutions") or SOLVED.match(text))
    return Submission(path, exercise_set, (), is_copy, cells)
