"""A block of code is a helper with no model: its calls are a run that grows inside its parent's.

So the one loop checks, approves, shows, saves and resumes them, and each tool runs once.
"""

import ast
import json
import keyword
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import Any

from ..agent import Agent
from ..events import Action, Answer, Event, Observation, Stopped
from ..helpers import Helper
from ..limits import Approve
from ..models import Model, OnToken, ScriptedModel
from ..moves import Move, Show
from ..run import Run
from ..tools import Tool, ToolError, bind, find_tool, tool, toolbox
from ..tools.converting import convert
from ..tools.results import as_data, as_text
from ..waiting import in_thread
from .dialect import CODE, TOOL, write_call
from .replay import Limits, Result, replay, require_monty
from .stubs import result_schema, stubs

EMPTY = "The block is empty."
SILENT = "The code printed nothing. Use print to see a result."
TOO_MANY = "The code made too many calls, and was stopped. One block may make {}."
UNSTEADY = "The code did not repeat its earlier calls when it was carried on, so it was stopped."
CALLS_SHOWN, CALL_LENGTH = 5, 200


def code_agent(model: Model, tools: Iterable[Callable[..., Any]] = (), **options: Any) -> Agent:
    """An agent whose action is one Python block that calls the tools.

    `options` are those of `Agent`, and `max_seconds`, `max_memory`, `max_output` and `max_calls`.
    """
    if fixed := {"dialect", "template"} & options.keys():
        raise TypeError(f"A code agent takes no {min(fixed)}=. Use instructions= or examples=.")
    limits = {each.name: options.pop(each.name) for each in fields(Limits) if each.name in options}
    return CodeAgent(model, Block(tools, Limits(**limits)), **options)


def run_code(
    code: str,
    tools: Iterable[Callable[..., Any]] = (),
    *,
    approve: Approve | None = None,
    **limits: Any,
) -> Observation:
    """Run one block, with no model. The observation's `run` holds the calls that it made."""
    return _run_whole(Block(tools, Limits(**limits), approve), code)


class CodeAgent(Agent):
    """Its one tool is the sandbox. Its prompt describes the tools that are inside."""

    def __init__(self, model: Model, block: "Block", **options: Any) -> None:
        about = f"Runs a block of code, which can call:\n{stubs(block.tools.values())}"
        python = tool(Sandbox(block, parameter="code"), name=TOOL, description=about)
        super().__init__(model, [python], dialect=CODE, **options)
        self.prompt = replace(self.prompt, tools=block.tools)

    def observe(self, run: Run, result: Observation | Run) -> Run:
        if isinstance(result, Run) and result.status != "running":
            return super().observe(replace(run, helper=None), _report(result))
        return super().observe(run, result)


@dataclass(frozen=True)
class Sandbox(Helper):
    def __call__(self, code: str) -> str:
        result = _run_whole(self.agent, code)
        if result.error:
            raise ToolError(result.text)
        return result.text


def _run_whole(block: Agent, code: str) -> Observation:
    return _report(block.run(code)) if code.strip() else Observation(EMPTY, error=True)


def _report(run: Run) -> Observation:
    end: Any = run.events[-1]
    return Observation(end.text, error=isinstance(end, Stopped), run=run)


class Block(Agent):
    """The code is its question and the output is its answer. The code decides each action."""

    def __init__(
        self, tools: Iterable[Callable[..., Any]], limits: Limits, approve: Approve | None = None
    ) -> None:
        require_monty()
        self.limits = limits
        inner = map(_callable_from_code, toolbox(tools).values())
        super().__init__(ScriptedModel([]), inner, approve=approve)
        self.results = {name: result_schema(each) for name, each in self.tools.items()}

    def next_move(self, run: Run) -> Move:
        return Show(self._next_event(run)) if _is_codes_turn(run) else super().next_move(run)

    async def aadvance(self, run: Run, on_token: OnToken | None = None) -> Run:
        if _is_codes_turn(run):  # it can take seconds, which the event loop must not wait for
            further: Run = await in_thread(self.advance, run)
            return further
        return await super().aadvance(run, on_token)

    def observe(self, run: Run, result: Observation | Run) -> Run:
        if isinstance(result, Observation) and not run.helper:
            return run.then(result)  # no model reads it, so it is neither cut nor remarked on
        return super().observe(run, result)

    def _next_event(self, run: Run) -> Event:
        code: Any = run.events[0]
        made = [
            (action, result)
            for action, result in pairwise(run.events)
            if isinstance(action, Action) and isinstance(result, Observation)
        ]
        results = [self._result(action, result) for action, result in made]
        outcome = replay(code.text, list(self.tools), results, self.limits)
        output, error = outcome.output.strip("\n").rstrip(), outcome.error
        try:
            wanted = [
                Action(name, bind(find_tool(self.tools, name), positional, named))
                for name, positional, named in outcome.calls[: len(made) + 1]
            ]
            if any(str(now) != str(then) for now, (then, _) in zip(wanted, made, strict=False)):
                error = UNSTEADY
            elif len(wanted) > self.limits.max_calls:
                error = TOO_MANY.format(self.limits.max_calls)
            elif len(wanted) > len(made):
                return wanted[-1]
        except ToolError as fault:
            error = str(fault)
        if error:
            return Stopped("\n".join(filter(None, [output, error, _already_run(made)])), "stuck")
        return Answer(output or f"{SILENT}\n{_already_run(made)}".strip())

    def _result(self, action: Action, result: Observation) -> Result:
        """What the code gets: a value of the type that the stub says, or an error."""
        if result.error or not (called := self.tools.get(action.tool)):
            return True, result.text
        try:
            value = _value(result.text)
            if isinstance(called.function, Helper):
                kind = called.function.agent.answer_type
                value = as_data(kind.value_of(result.text)) if kind else result.text
            return False, convert(value, self.results[action.tool], False, "result")
        except ValueError as fault:
            return True, f"{action.tool} has run, but {fault}."


def _is_codes_turn(run: Run) -> bool:
    return run.status == "running" and not isinstance(run.events[-1], Action)


def _already_run(made: list[tuple[Action, Observation]]) -> str:
    """The next block should not send the same letter again, and can learn what a result is like."""
    lines = [f"{write_call(call)} gave {_value(it.text)!r}" for call, it in made if not it.error]
    shown = [line if len(line) <= CALL_LENGTH else f"{line[:CALL_LENGTH]}..." for line in lines]
    if len(shown) > CALLS_SHOWN:
        shown[CALLS_SHOWN:] = [f"and {len(lines) - CALLS_SHOWN} more"]
    return "\n".join(["These calls have run:", *shown]) if shown else ""


def _value(text: str) -> Any:
    """A result as the code gets it: JSON, Python's own notation for a list or a dict, or text."""
    for read in (json.loads, ast.literal_eval) if text[:1] in "[{" else (json.loads,):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return read(text)
    return text


def _for_code(result: Any) -> str:
    """A text that reads back as the result: a post code is no number, and a key may be one."""
    data = as_data(result)
    texts = (as_text(data), as_json := json.dumps(data, ensure_ascii=False), repr(data))
    return next((text for text in texts if _value(text) == data), as_json)


def _callable_from_code(given: Tool) -> Tool:
    name = given.name
    is_plain = name.isidentifier() and name == unicodedata.normalize("NFKC", name)
    if not is_plain or keyword.iskeyword(name) or name in (TOOL, "print") or name[:2] == "__":
        raise ValueError(f"Code cannot call a tool named {name!r}. Rename it with tool(name=...).")
    return replace(given, write_result=_for_code)
