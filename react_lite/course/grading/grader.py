"""Grade one hand-in in a process of its own, with an empty home and a few variables."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from ..checking.sets import AGENT_FILE, CAPSTONE, checks_of
from .submissions import Mark, Submission

MAX_RESTARTS, START_SECONDS, MAX_LOG = 5, 120, 10_000_000
STATE = TypeAdapter(tuple[str, dict[str, Mark]])  # the step that a worker began, and its marks
PACKAGE = Path(__file__).resolve().parents[2]
LIBRARIES = [Path(each) for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # without which some Pythons do not start
WORKER = [sys.executable, "-P", "-c", f"from {__package__}.worker import main; main()"]


def grade(work: Submission, seconds: float) -> Submission:
    """Whatever hangs or ends the process is left out, and the rest runs again in a new one."""
    if not work.exercise_set:
        return work
    marks: dict[str, Mark] = {}
    lost: dict[str, str] = {}
    while not work.problems and len(lost) <= MAX_RESTARTS:
        step, marks = _attempt(work, seconds, lost)
        if not step or step in lost:
            break
        lost[step] = f"{step} ended Python, or was still running after {seconds:g} seconds."
    problems = (*work.problems, *lost.values())
    unreached: Mark = ("failed", problems[-1] if problems else "It was not reached.")
    if work.exercise_set == CAPSTONE and AGENT_FILE not in work.modules:
        problems += (f"There is no {AGENT_FILE} of this student's beside it.",)
    marks = {name: marks.get(name, unreached) for name in checks_of(work.exercise_set)}
    return replace(work, marks=marks, problems=problems)


def _attempt(work: Submission, seconds: float, lost: dict[str, str]) -> tuple[str, dict[str, Mark]]:
    job = pickle.dumps((work.exercise_set, work.cells, seconds, lost))
    limit = START_SECONDS + 2 * seconds * (len(work.cells) + len(checks_of(work.exercise_set)))
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as log,
    ):
        for name, content in work.modules.items():
            Path(folder, name).write_bytes(content)
        with suppress(subprocess.TimeoutExpired):  # the worker times each step, if it is let
            subprocess.run(
                WORKER,
                input=job,
                stdout=log,
                stderr=log,
                cwd=folder,
                env=_environment(folder),
                timeout=limit,
            )
        log.seek(0)
        last = b"".join(log.read(MAX_LOG).splitlines()[-1:]).decode(errors="replace")
    try:
        return STATE.validate_python(json.loads(last))
    except (ValueError, RecursionError):
        return f"The grader's own process ({last[:200]})", {}


def _environment(folder: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], folder),
        **dict.fromkeys(["REACT_LITE_OFFLINE", "REACT_LITE_GRADING", "PYTHONUTF8"], "1"),
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, *LIBRARIES])),
    }
