"""The checks. `set_NAME.py` holds those of the notebook NAME.ipynb, in the notebook's order.

A check takes the learner's answer. It raises `Wrong` or `NotAttempted`, or says what it tried.
It is named for its exercise: `check_dispatch` judges `dispatch`.
"""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from ....i18n import tr
from ..verdict import NotAttempted, Verdict, Wrong

Check = Callable[[Any], str]
SETS = tuple(
    sorted(each.name[4:] for each in iter_modules(__path__) if each.name.startswith("set_"))
)
CAPSTONE = "capstone"
AGENT_FILE = "my_agent.py"  # the capstone's answer. Every other answer is a function.


def checks_of(exercise_set: str) -> dict[str, Check]:
    if exercise_set not in SETS:
        message = tr("There are no exercises for {name!r}. Try: {names}.")
        raise ValueError(message.format(name=exercise_set, names=", ".join(SETS)))
    names = vars(import_module(f".set_{exercise_set}", __name__))
    return {name.removeprefix("check_"): names[name] for name in names if name.startswith("check_")}


def judge(exercise_set: str, name: str, answer: object) -> Verdict:
    check = checks_of(exercise_set)[name]
    if exercise_set != CAPSTONE and not callable(answer):
        message = tr("Pass the function itself, with no parentheses after it: `check({name})`.")
        return Verdict(name, "failed", message.format(name=name))
    try:
        return Verdict(name, "passed", check(answer))
    except NotAttempted as stub:
        return Verdict(name, "not_attempted", str(stub))
    except Wrong as wrong:
        return Verdict(name, "failed", wrong.cause, wrong.rows, wrong.trace)
