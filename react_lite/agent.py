"""The loop. `next_move` decides, `advance` does it, and `run` repeats that until the end."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from . import async_loop, context, helpers, interruptions, limits
from .dialects import NATIVE, Dialect, Message, Prompt, choose_dialect
from .dialects.built_in_example import choose_language
from .events import Action, Correction, Event, Observation, Question, Reply, Thought
from .last_run import LastRun
from .models import Model, OnToken
from .moves import Ask, Call, Move, Show
from .run import Run
from .tools import Tool, call_tool, toolbox
from .typed_answers import AnswerType
from .waiting import wait


class Agent:
    """A model, some tools, and the loop between them. docs/api.md explains each argument."""

    last_run = LastRun()  # what is left to look at after an error or Ctrl-C

    def __init__(
        self,
        model: Model,
        tools: Iterable[Callable[..., Any]] = (),
        *,
        dialect: str | Dialect = "react",
        instructions: str = "",
        examples: Sequence[Sequence[Event]] | None = None,
        template: str | None = None,
        language: str | None = None,
        answer: Any = None,
        memory: context.Memory | None = None,
        view: context.View | None = None,
        approve: limits.Approve | None = None,
        max_steps: int = 10,
        max_observation: int = limits.MAX_OBSERVATION,
        token_limit: int | None = None,
    ) -> None:
        limits.check(max_steps=max_steps, max_observation=max_observation, token_limit=token_limit)
        self.model = model
        self.tools = toolbox(tools)
        self.dialect = choose_dialect(dialect, template)
        self.answer_type = None if answer is None else AnswerType(answer)
        if self.answer_type:
            instructions = f"{instructions}\n\n{self.answer_type.rule}".lstrip()
        is_fixed = language or examples is not None or template  # your own prompt stays as it is
        spoken = choose_language(language or "en") if is_fixed else None
        self.prompt = Prompt(self.tools, instructions, examples, spoken)
        self.memory = memory
        self.view = view
        self.approve = approve
        self.max_steps = max_steps
        self.max_observation = max_observation
        self.token_limit = token_limit

    # The loop

    def run(self, question: str | Run, on_token: OnToken | None = None) -> Run:
        """Answer a question, or carry on with an unfinished run."""
        run = self._begin(question)
        while run.status == "running":
            run = self.advance(run, on_token)
            self._keep(run)
        return run

    def advance(self, run: Run, on_token: OnToken | None = None) -> Run:
        """Make one move, which adds one event."""
        if run.helper:  # another agent is working for this one, so the move is its own
            helper = self.helper_for(run)
            helper.remember(further := helper.advance(run.helper, on_token))
            return self.observe(run, further)
        match self.next_move(run):
            case Show(event):
                return run.then(event)
            case Ask(request):
                return self.receive(run, self.model.reply(request, on_token))
            case Call(action):
                return self.observe(run, self.call(action))

    def next_move(self, run: Run) -> Move:
        """Decide what comes next, from the events alone. This asks no model and runs no tool."""
        limits.check_running(run)
        if run.helper:
            return self.helper_for(run).next_move(run.helper)
        if isinstance(action := run.events[-1], Action):
            return Call(action)
        if event := self._rest_of_reply(run):
            return Show(event)
        if stopped := limits.reason_to_stop(run, self.max_steps, self.token_limit):
            return Show(stopped)
        return Ask(self.request(run))

    # The start and the end

    def start(self, question: str) -> Run:
        """A new run: the question, and what memory recalls."""
        if not question.strip():
            raise ValueError("The question is empty.")
        recalled = self.memory.recall(question) if self.memory is not None else ()
        return Run((Question(question),), tuple(recalled))

    def remember(self, run: Run) -> None:
        """Give the run to memory, if it is over."""
        if run.status != "running" and self.memory is not None:
            self.memory.remember(run)

    def _begin(self, question: str | Run) -> Run:
        self.last_run = Run(())  # if `start` fails, a retry must not find the run before this one
        self.last_run = question if isinstance(question, Run) else self.start(question)
        return self.last_run

    def _keep(self, run: Run) -> None:
        self.last_run = run
        self.remember(run)

    # The model's turn

    def request(self, run: Run) -> dict[str, Any]:
        """What the model would be sent next."""
        return self.dialect.request(self.prompt.for_run(run), self.seen(run))

    def messages(self, run: Run) -> list[Message]:
        """The messages of that request, with the author of each part."""
        return self.dialect.messages(self.prompt.for_run(run), self.seen(run))

    def seen(self, run: Run) -> Run:
        """The run as the model sees it, through the view."""
        return context.seen(run, self.view, partial(self.dialect.request, self.prompt.for_run(run)))

    def receive(self, run: Run, reply: Reply) -> Run:
        """The run, with the first event of this reply. Call it yourself to play the model."""
        event = self._read(reply)[0]
        if isinstance(event, Correction) and isinstance(run.events[-1], Correction):
            event = replace(event, text=self.dialect.insist(event, self.prompt.tools))
        return run.then(event)

    def _read(self, reply: Reply) -> list[Event]:
        dialect = NATIVE if reply.source == "transcript" else self.dialect
        if self.answer_type:
            return self.answer_type.read(reply, dialect, self.tools)
        return dialect.read(reply, self.tools)

    def _rest_of_reply(self, run: Run) -> Event | None:
        """One reply can hold several events, such as a thought and then an action."""
        shown = [event for event in run.last_step if not isinstance(event, Observation)]
        events = self._read(shown[0].reply) if shown and shown[0].reply else []
        if events and any(it.reply and it.reply.calls for it in shown):  # only the calls count
            shown, events = ([e for e in it if type(e) is not Thought] for it in (shown, events))
        return events[len(shown)] if len(events) > len(shown) else None

    # The tool's turn

    def call(self, action: Action) -> Observation | Run:
        """Run the tool, if that is approved. A helper gives the start of a run of its own."""
        if result := interruptions.result_of(action):
            return result
        if self.approve is not None and (refusal := limits.refusal(wait(self.approve(action)))):
            return refusal
        if started := helpers.start(self.tools, action):
            return started
        with interruptions.watching(action):
            return call_tool(self.tools, action)

    def observe(self, run: Run, result: Observation | Run) -> Run:
        """The run, with what came of the call that is next. Call it yourself to play the tool."""
        if run.helper and isinstance(result, Observation):
            result = self.helper_for(run).observe(run.helper, result)
        if isinstance(result, Run):
            if result.status == "running":
                return Run(run.events, run.recalled, helper=result)
            result = helpers.report(result)
        return run.then(limits.review(result, run, self.max_observation))

    def refuse(self, run: Run, reason: str = "") -> Run:
        """The run, with the call that is next refused, as if `approve` had said no."""
        return self.observe(run, limits.refused(reason))

    # Other ways to use the same loop

    def steps(self, question: str | Run, on_token: OnToken | None = None) -> Iterator[Event]:
        """Like `run`, one event at a time. Nothing happens until its event is asked for."""
        run = self._begin(question)
        yield from run.events[-1:]
        while run.status == "running":
            self.last_run = run  # while we waited, this thread may have served someone else
            run = self.advance(run, on_token)
            self._keep(run)
            if not run.helper:
                yield run.events[-1]

    def arun(
        self, question: str | Run, on_token: OnToken | None = None
    ) -> Coroutine[Any, Any, Run]:
        """`run`, for async code: `await agent.arun(question)`."""
        return async_loop.run(self, question, on_token)

    def asteps(self, question: str | Run, on_token: OnToken | None = None) -> AsyncIterator[Event]:
        """`steps`, for async code: `async for event in agent.asteps(question)`."""
        return async_loop.steps(self, question, on_token)

    async def aadvance(self, run: Run, on_token: OnToken | None = None) -> Run:
        """`advance`, for async code."""
        return await async_loop.advance(self, run, on_token)

    def as_tool(self, name: str, description: str) -> Tool:
        """This agent as a helper: a tool that takes a question and gives the answer."""
        return helpers.as_tool(self, name, description)

    def helper_for(self, run: Run) -> "Agent":
        """The helper that the run's last action calls, under this agent's approval and limit."""
        return helpers.supervised(self, run)
