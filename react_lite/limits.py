"""The guards that keep a run finite. Each looks only at the events so far."""

from dataclasses import replace
from itertools import pairwise

from .events import Action, Correction, Observation, Stopped
from .run import Run, Step

MAX_OBSERVATION = 20_000  # characters of one tool result that the model is shown
PATIENCE = 3  # useless steps in a row before the loop gives up


def reason_to_stop(run: Run, max_steps: int) -> Stopped | None:
    recent = run.steps[-PATIENCE:]
    if len(recent) == PATIENCE:
        outcomes = [_outcomes(step) for step in recent]
        if not any(outcomes) and isinstance(last := recent[-1][-1], Correction):
            why = f"{PATIENCE} replies in a row could not be used. The last correction was: "
            return Stopped(why + last.text, "stuck")
        if all(outcome == outcomes[0] for outcome in outcomes):
            why = f"The model made the same call {PATIENCE} times in a row, with the same result."
            return Stopped(why, "stuck")
    if len(run.steps) >= max_steps:
        return Stopped(f"No answer within the limit of max_steps={max_steps}.", "step_limit")
    return None


def review(observation: Observation, action: Action, run: Run) -> Observation:
    """Cut a result that is too long, and warn a model that repeats itself."""
    text, remarks = observation.text[:MAX_OBSERVATION], []
    if cut := len(observation.text) - len(text):
        remarks.append(f"[{cut} more characters were cut. Narrow the call to see them.]")
    if len(run.steps) > 1 and (action.tool, action.arguments, text) in _outcomes(run.steps[-2]):
        remarks.append("[You already made this call. Use its result, or try something else.]")
    return replace(observation, text=text, remark=" ".join(remarks))


def _outcomes(step: Step) -> list[tuple[str, object, str]]:
    # The result counts too: a call whose result keeps changing is polling, not stuck.
    return [
        (action.tool, action.arguments, result.text)
        for action, result in pairwise(step)
        if isinstance(action, Action) and isinstance(result, Observation)
    ]
