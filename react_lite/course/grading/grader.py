"""Grade one hand-in, in a process of its own."""

import json
import pickle
from dataclasses import replace

from pydantic import TypeAdapter

from ..checking.sets import AGENT_FILE, CAPSTONE, checks_of
from .isolation import run_python
from .submissions import Mark, Submission

MAX_RESTARTS, START_SECONDS = 5, 120
STATE = TypeAdapter(tuple[str, dict[str, Mark]])  # the step that a worker began, and its marks
IMPORT = f"from {__package__}.worker import main"
NO_SANDBOX = """Hand-ins run in a sandbox, and there is no working one here: {why}.
On Linux or WSL 2, install bubblewrap (sudo apt install bubblewrap) and allow user namespaces.
Or add --trust for work that you trust, such as your own. It can then read your files."""


def check_sandbox() -> None:
    """A sandbox that does not work must not look like a class that failed."""
    try:
        said = run_python(f"{IMPORT}; print('ready')", b"", START_SECONDS, trust=False)
    except OSError as error:
        said = str(error)
    if said != "ready":
        raise OSError(NO_SANDBOX.format(why=said))


def grade(work: Submission, seconds: float, trust: bool) -> Submission:
    """Whatever hangs or ends the process is left out, and the rest runs again in a new one."""
    names = checks_of(work.exercise_set) if work.exercise_set else {}
    limit = START_SECONDS + 2 * seconds * (len(work.cells) + len(names))  # the worker times a step
    marks: dict[str, Mark] = {}
    lost: dict[str, str] = {}
    while not work.problems and len(lost) <= MAX_RESTARTS:
        job = pickle.dumps((work.exercise_set, work.cells, work.modules, seconds, lost))
        said = run_python(f"{IMPORT}; main()", job, limit, trust)
        try:
            step, marks = STATE.validate_python(json.loads(said))
        except (ValueError, RecursionError):
            step = f"The grader's own code ({said[:200]})"
        if not step or step in lost:
            break
        lost[step] = f"{step} ended Python, or was still running after {seconds:g} seconds."
    problems = (*work.problems, *lost.values())
    unreached: Mark = ("failed", problems[-1] if problems else "It was not reached.")
    if work.exercise_set == CAPSTONE and AGENT_FILE not in work.modules:
        problems += (f"There is no {AGENT_FILE} of this student's beside it.",)
    return replace(work, marks={n: marks.get(n, unreached) for n in names}, problems=problems)
