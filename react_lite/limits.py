"""The guards that keep a run finite and its calls approved. Each looks only at the events."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import pairwise

from .events import Action, Correction, Observation, Stopped
from .run import Run, Step

MAX_OBSERVATION = 20_000  # characters of one tool result that the model is shown
PATIENCE = 3  # useless steps in a row before the loop gives up
CUT_OFF = "\nThe last reply hit the length limit. Raise max_tokens, unless the model was looping."
REPEATED = "[You already made this call. Use its result, or try something else.]"

Approve = Callable[[Action], bool | str | Awaitable[bool | str]]


def check(**limits: int | None) -> None:
    for name, limit in limits.items():
        if limit is not None and limit < 1:
            raise ValueError(f"{name} must be at least 1, not {limit}.")


def check_running(run: Run) -> None:
    if not run.events:
        raise ValueError("This run never began, so it cannot go on. Ask the question again.")
    if run.status != "running":
        raise ValueError(f"This run is over: its status is {run.status!r}.")


def reason_to_stop(run: Run, max_steps: int, token_limit: int | None = None) -> Stopped | None:
    steps = run.steps
    recent, reply = steps[-PATIENCE:], run.events[-1].reply
    cut = CUT_OFF if reply and reply.finish_reason == "length" else ""
    if len(recent) == PATIENCE:
        results = [outcomes(step) for step in recent]
        if not any(results) and isinstance(last := recent[-1][-1], Correction):
            why = f"{PATIENCE} replies in a row could not be used. The last correction was: "
            return Stopped(why + last.text + cut, "stuck")
        if all(result == results[0] for result in results):
            why = f"The model made the same call {PATIENCE} times in a row, with the same result."
            return Stopped(why, "stuck")
    if token_limit is not None and (used := run.usage.total_tokens) >= token_limit:
        why = f"No answer within the token limit, after {used} tokens."
        return Stopped(why + cut, "token_limit")
    if len(steps) >= max_steps:
        return Stopped(f"No answer within the limit of max_steps={max_steps}.{cut}", "step_limit")
    return None


def refusal(verdict: object) -> Observation | None:
    """Only True lets a call run, since to Python even (False, "No.") is true."""
    return None if verdict is True else refused(verdict if isinstance(verdict, str) else "")


def refused(reason: str = "") -> Observation:
    reason = reason or "Find another way, or tell the user."
    return Observation(f"This call was refused, and did not run. {reason}", error=True)


def review(observation: Observation, run: Run, max_observation: int) -> Observation:
    """Cut a result that is too long, and warn a model that repeats itself."""
    if not isinstance(last := run.events[-1], Action):
        raise ValueError(f"No call is waiting for a result. The last event is {last!r:.200}.")
    observation = replace(observation, text=shorten(observation.text, max_observation))
    *earlier, now = map(outcomes, run.then(observation).steps[-2:])
    # After a new call in this reply, such as an edit, the same result is news.
    remark = REPEATED if earlier and all(each in earlier[0] for each in now) else ""
    return replace(observation, remark=remark)


def shorten(text: str, most: int) -> str:
    """The head and the tail. A log's verdict, or an error's cause, is at its end."""
    if (cut := len(text) - most) <= 0:
        return text
    head, tail = text[: most // 2], text[most // 2 + cut :]
    return f"{head}\n[{cut} characters are left out here. Narrow the call to see them.]\n{tail}"


def outcomes(step: Step) -> list[tuple[str, object, str]]:
    # The result counts too: a call whose result keeps changing is polling, not stuck.
    return [
        (action.tool, action.arguments, result.text)
        for action, result in pairwise(step)
        if isinstance(action, Action) and isinstance(result, Observation)
    ]
