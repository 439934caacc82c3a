"""The loop. The next event depends only on the events so far."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from . import limits
from .dialects import Dialect, Message, Prompt, choose_dialect
from .events import Action, Event, Observation, Question, Reply
from .memory import Memory
from .models import Model, OnToken
from .run import Run
from .tools import call_tool, toolbox


class Agent:
    """A model, some tools, and the loop between them.

    `examples` are worked runs, written as events. By default, a text dialect shows its own.
    `approve` sees each action before its tool runs. It returns True to let it run, and
    False, or the reason as text, to refuse it.
    """

    def __init__(
        self,
        model: Model,
        tools: Iterable[Callable[..., Any]] = (),
        *,
        dialect: str | Dialect = "react",
        instructions: str = "",
        examples: Sequence[Sequence[Event]] | None = None,
        template: str | None = None,
        memory: Memory | None = None,
        max_steps: int = 10,
        approve: Callable[[Action], bool | str] | None = None,
    ) -> None:
        if max_steps < 1:
            raise ValueError(f"max_steps must be at least 1, not {max_steps}.")
        self.model = model
        self.tools = toolbox(tools)
        self.dialect = choose_dialect(dialect, template)
        self.prompt = Prompt(self.tools, instructions, examples)
        self.memory = memory
        self.max_steps = max_steps
        self.approve = approve
        self.last_run = Run(())  # what is left to look at after an error or Ctrl-C
        self._last_read: tuple[Reply | None, list[Event]] = (None, [])  # saves parsing it again

    def run(self, question: str | Run, on_token: OnToken | None = None) -> Run:
        """Answer a question, or carry on with an unfinished run."""
        return deque(self._runs(question, on_token), maxlen=1).pop()  # only the last is kept

    def steps(self, question: str | Run, on_token: OnToken | None = None) -> Iterator[Event]:
        """Like `run`, one event at a time. Nothing happens until its event is asked for."""
        for run in self._runs(question, on_token):
            yield run.events[-1]

    def start(self, question: str) -> Run:
        if not question.strip():
            raise ValueError("The question is empty.")
        recalled = self.memory.recall(question) if self.memory is not None else ()
        return Run((Question(question),), tuple(recalled))

    def advance(self, run: Run, on_token: OnToken | None = None) -> Run:
        """The run, one event longer, for at most one request or one tool call."""
        if run.status != "running":
            raise ValueError(f"This run is over: its status is {run.status!r}.")
        if isinstance(action := run.events[-1], Action):
            return run.then(limits.review(self._observe(action), action, run))
        if event := self._rest_of_reply(run) or limits.reason_to_stop(run, self.max_steps):
            return run.then(event)
        request = self.dialect.request(self.prompt, run)
        return self.receive(run, self.model.reply(request, on_token))

    def receive(self, run: Run, reply: Reply) -> Run:
        """The run, with the first event of this reply. Call it yourself to play the model."""
        events = self.dialect.read(reply, self.tools)
        self._last_read = (reply, events)
        return run.then(events[0])

    def messages(self, run: Run) -> list[Message]:
        """The conversation that the model would be sent next, with the author of each part."""
        return self.dialect.messages(self.prompt, run)

    def _rest_of_reply(self, run: Run) -> Event | None:
        """One reply can hold several events, such as a thought and then an action."""
        step = run.steps[-1] if run.steps else []
        if not step or step[0].reply is None:
            return None
        reply, events = self._last_read
        if reply is not step[0].reply:
            events = self.dialect.read(step[0].reply, self.tools)
        shown = sum(not isinstance(event, Observation) for event in step)
        return events[shown] if shown < len(events) else None

    def _observe(self, action: Action) -> Observation:
        verdict = self.approve(action) if self.approve else True
        if isinstance(verdict, str) or not verdict:
            reason = verdict or "Find another way, or tell the user."
            return Observation(f"This call was refused, and did not run. {reason}", error=True)
        return call_tool(self.tools, action)

    def _runs(self, question: str | Run, on_token: OnToken | None) -> Iterator[Run]:
        run = self.last_run = question if isinstance(question, Run) else self.start(question)
        yield run
        while run.status == "running":
            run = self.last_run = self.advance(run, on_token)
            if run.status != "running" and self.memory is not None:
                self.memory.remember(run)
            yield run
