"""The stepper's commands, with no widget in them: several runs, and a place in one of them."""

from collections.abc import Iterable
from contextlib import suppress

from ..agent import Agent
from ..events import Action, Observation, Question, Reply
from ..helpers import Helper
from ..i18n import tr
from ..memory import Buffer, Notes, Window
from ..models import ModelError, RecordingMiss, Sent
from ..run import Run
from .branches import Branch, Edit, Loop, before_last_step, events_of, innermost, place_of
from .engine import Engine

FREE_MEMORIES = (Buffer, Window, Notes)  # these recall without a request
FIRST = tr("First run")


class Session(Engine):
    """Commands return at once. While the worker is busy, those that would add work do nothing."""

    def __init__(
        self, source: Agent | Run | Loop, question: str | Run | None, ask_before: Iterable[str] = ()
    ) -> None:
        agent = source if isinstance(source, Agent) else None
        names = [ask_before] if isinstance(ask_before, str) else list(ask_before)
        _check(source, question, names)
        if agent and isinstance(question, str) and type(agent.memory) in FREE_MEMORIES:
            question = agent.start(question)  # now, before a later cell adds to the memory
        super().__init__(_first_branch(source, question), agent, question, names)
        self.source, self.branches = source, [self.branch]
        self.can_repeat = isinstance(source, (Agent, Run)) or callable(source)

    @property
    def at_start(self) -> bool:
        return self.branch.shown <= (1 if isinstance(self.source, (Agent, Run)) else 0)

    @property
    def can_answer_a_miss(self) -> bool:
        """A request that a loop or a tool makes by itself cannot be played."""
        return isinstance(self.branch.error, RecordingMiss) and self.is_models_turn(self.branch.run)

    def requests_so_far(self) -> list[Sent]:
        """Those that led to the events on screen, and one that is under way or has failed."""
        end = self.branch.shown + self.branch.shows_all
        return [sent for i, log in self.branch.logs.items() if i < end for sent in log.sent]

    def agent_at(self, run: Run) -> Agent:
        """The agent whose turn it is in this run, which may be a helper."""
        assert self.agent is not None
        agent = self.agent
        while run.helper:
            agent, run = agent.helper_for(run), run.helper
        return agent

    def route(self) -> Sent | None:
        """Where Next would send its request, if it would send one and the model can tell."""
        if self.branch.shows_all and self.is_models_turn(run := self.branch.run):
            agent = self.agent_at(run)
            route = getattr(agent.model, "route", None)
            with suppress(ModelError, ValueError):  # bad settings, which Next will show
                return route(agent.request(innermost(run))) if route else None
        return None

    def forget_misses(self) -> None:
        """With other settings, a request that failed may not fail again."""
        for branch in self.branches:
            if isinstance(branch.error, ModelError) and not branch.ended:
                branch.error = None

    def next(self) -> None:
        self._start(self._step)

    def run(self) -> None:
        self._start(self._step_while)

    def finish(self, branches: Iterable[Branch]) -> None:
        """Take each to its end. If one cannot get there, stay with it, to show why."""

        def run_each() -> None:
            for branch in [*(each for each in branches if each is not self.branch), self.branch]:
                with self._still_wanted():
                    self.branch = branch
                self._step_while()
                if not self.at_end:
                    return

        self._start(run_each)

    def decide(self, approved: bool) -> None:
        """Approve or refuse the action on screen. Changing an earlier decision makes a fork."""
        if self.busy or self.guarded is None:
            return
        place = place_of(self.visible)
        if not self.needs_approval and self.branch.approved.get(place, True) != approved:
            self.branch_off(self.visible)
        if not approved:
            self.branch.untouched = self.branch.untouched or self.visible
        self.branch.approved[place] = approved
        self.next()

    def back(self) -> None:
        self.stop()
        self.branch.shown -= not self.at_start

    def restart(self) -> None:
        """Begin again. A generator object cannot, so its events are shown again."""
        if self.can_repeat:
            self.branches = [_first_branch(self.source, self.question)]
        else:
            self.branch.shown = 0
        self.switch(self.branches[0])

    def switch(self, branch: Branch) -> None:
        self.stop()
        self.branch = branch

    def fork(self, index: int, event: Action | Observation) -> None:
        self.stop()
        self.branch_off(self.branch.run.fork(index, event))

    def branch_off(self, run: Run, name: str = "") -> None:
        self.branch = self.branch.fork(name or self._next_name(), run)
        self.branches.append(self.branch)

    def _next_name(self) -> str:
        return tr("Fork {number}").format(number=len(self.branches))

    def suggest(self, edit: Edit) -> None:
        """Take the model's own run as far as the edit, and fork there."""

        def reach_and_fork() -> None:
            with self._still_wanted():
                first = self.branch = self._models_own_run()
            self._step_while(lambda: edit.find(first.run) is None)
            if edit.find(first.run) is None and not self.at_end:
                return  # an error or an approval is in the way, and on screen
            self._step_while(self._is_replaying)  # it costs nothing, and Compare needs the end
            with self._still_wanted():
                self.branch_off(edit.apply(first.run), edit.label)

        made = [fork for fork in self.branches[1:] if fork.name == edit.label]
        self.switch(made[0]) if made else self._start(reach_and_fork)

    def _models_own_run(self) -> Branch:
        """An edit is written for the run that the model makes. One that you changed steps aside."""
        first = self.branches[0]
        if first.untouched:
            first.name = self._next_name()
            self.branches.append(first)
            first = self.branches[0] = first.fork(FIRST, first.untouched)
        first.shown, first.error = len(first.run.events), None
        return first

    def _is_replaying(self) -> bool:
        run = self.branch.run
        last = self.route() if self.is_models_turn(run) else next(reversed(run.replies), None)
        return last is not None and last.source == "recorded"

    def play(self, text: str) -> None:
        """Reply as the model. If it is not the model's turn, replace its last reply, in a fork."""
        self.stop()
        agent, branch, run = self.agent, self.branch, self.visible
        assert agent is not None
        if run.steps and not self.is_models_turn(run):
            run = before_last_step(run)

        def receive(run: Run) -> None:
            with suppress(ModelError):  # a memory that needs the model must not block playing it
                run = self._with_memory(run)
            with self._still_wanted():
                longer = _receive(agent, run, Reply(text, source="learner", model="you"))
                if len(run.events) < len(branch.run.events):
                    return self.branch_off(longer)
                branch.run, branch.shown, branch.error = longer, len(longer.events), None
                branch.untouched = branch.untouched or run

        self._start(lambda: receive(run))


def _first_branch(source: Agent | Run | Loop, question: str | Run | None) -> Branch:
    if isinstance(source, Run):
        return Branch(FIRST, source, min(1, len(source.events)), ended=True)
    if not isinstance(source, Agent):
        return Branch(FIRST, Run(()), 0, events_of(source))
    run = question if isinstance(question, Run) else Run((Question(str(question)),))
    return Branch(FIRST, run, 1)


def _receive(agent: Agent, run: Run, reply: Reply) -> Run:
    if run.helper:
        return agent.observe(run, _receive(agent.helper_for(run), run.helper, reply))
    return agent.receive(run, reply)


def _tool_names(agent: Agent) -> list[str]:
    """Its own, and those of its helpers."""
    helpers = [t.function.agent for t in agent.tools.values() if isinstance(t.function, Helper)]
    return [*agent.tools, *(name for helper in helpers for name in _tool_names(helper))]


def _check(source: object, question: str | Run | None, ask_before: list[str]) -> None:
    if isinstance(source, Agent):
        if unknown := set(ask_before) - set(_tool_names(source)):  # or the tool would run unasked
            tools = ", ".join(_tool_names(source))
            raise ValueError(f"ask_before names {min(unknown)!r}, but the tools are: {tools}.")
        if not (question.events if isinstance(question, Run) else (question or "").strip()):
            raise ValueError('An agent needs a question: Stepper(agent, "...").')
    elif question is not None:
        raise TypeError('Only an agent takes a question. Try Stepper(lambda: my_loop("...")).')
    elif isinstance(source, str) or not (isinstance(source, (Run, Iterable)) or callable(source)):
        raise TypeError(f"A stepper takes an agent, a Run or a generator, not {source!r:.80}.")
