"""The checks, one module for each exercise notebook.

A check takes the learner's answer. It raises `Wrong` or `NotAttempted`, or says what it tried.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..verdict import NotAttempted, Verdict, Wrong

Check = Callable[[Any], str]
SETS = (
    "01_raw_prompting",
    "02_regex_parsing",
    "03_the_loop",
    "04_memory",
    "05_function_calling",
    "capstone",
)
AGENT_FILE = "my_agent.py"  # the capstone's answer. Every other answer is a function.


def checks_of(exercise_set: str) -> dict[str, Check]:
    if exercise_set not in SETS:
        raise ValueError(f"There are no exercises for {exercise_set!r}. Try: {', '.join(SETS)}.")
    return dict(import_module(f".{exercise_set.lstrip('0123456789_')}", __name__).CHECKS)


def judge(exercise_set: str, name: str, answer: object) -> Verdict:
    check = checks_of(exercise_set)[name]
    if exercise_set != "capstone" and not callable(answer):
        message = f"Pass the function itself, with no brackets after it: `check({name})`."
        return Verdict(name, "failed", message)
    try:
        return Verdict(name, "passed", check(answer))
    except NotAttempted as stub:
        return Verdict(name, "not_attempted", str(stub))
    except Wrong as wrong:
        return Verdict(name, "failed", wrong.cause, wrong.rows, wrong.trace)
