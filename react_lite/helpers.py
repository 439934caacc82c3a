"""An agent as another agent's tool. Its run grows inside its parent's, as `run.helper`.

So there is no second loop: a helper can be stepped, paused, saved and carried on like the rest.
"""

import copy
import inspect
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .events import Action, Observation
from .limits import Approve, refusal
from .run import Run
from .tools import Tool, Toolbox, ToolError, bind, tool
from .waiting import in_thread

if TYPE_CHECKING:
    from .agent import Agent


@dataclass(frozen=True)
class Helper:
    agent: "Agent"
    parameter: str = "question"

    def __call__(self, question: str) -> str:
        """For a call from your own code. A parent's loop makes the helper's moves itself."""
        result = report(self.agent.run(question))
        if result.error:
            raise ToolError(result.text)
        return result.text


def as_tool(agent: "Agent", name: str, description: str) -> Tool:
    return tool(Helper(agent), name=name, description=description)


def start(tools: Toolbox, action: Action) -> Run | None:
    """The helper's new run. None if this is no sound call to a helper: `call_tool` takes those."""
    if helper := _called(tools, action):
        with suppress(ToolError):
            called: Any = tools[action.tool].function
            question = bind(tools[action.tool], (), action.arguments).get(called.parameter, "")
            return helper.start(question) if question.strip() else None
    return None


def report(run: Run) -> Observation:
    """What the parent's model is told of a helper's finished run."""
    if run.answer is None:
        return Observation(f"The helper gave no answer. {run.events[-1]}", error=True, run=run)
    return Observation(run.answer, run=run)


def supervised(parent: "Agent", run: Run) -> "Agent":
    action = run.events[-1]
    if not isinstance(action, Action) or not (helper := _called(parent.tools, action)):
        raise ValueError(f"This agent has no helper for the run's last event, {action!r}.")
    helper = copy.copy(helper)
    if (first := parent.approve) is not None:
        helper.approve = first if helper.approve is None else _both(first, helper.approve)
    if parent.token_limit is not None:
        left = parent.token_limit - Run(run.events).usage.total_tokens
        helper.token_limit = left if helper.token_limit is None else min(left, helper.token_limit)
    return helper


def _called(tools: Toolbox, action: Action) -> "Agent | None":
    function = tools[action.tool].function if action.tool in tools else None
    return function.agent if isinstance(function, Helper) else None


def _both(first: Approve, second: Approve) -> Approve:
    def approve(action: Action) -> Any:
        if inspect.isawaitable(verdict := first(action)):
            return approve_later(verdict, action)
        return verdict if refusal(verdict) else second(action)

    async def approve_later(pending: Awaitable[bool | str], action: Action) -> Any:
        return verdict if refusal(verdict := await pending) else await in_thread(second, action)

    return approve
