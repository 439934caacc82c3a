"""Make a branch one event longer, on a worker thread, so that the buttons keep answering."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace

from ..agent import Agent
from ..events import Action
from ..moves import Ask
from ..run import Run
from .branches import Branch, innermost, is_in_code, place_of
from .logs import Log

MAX_EVENTS_AT_ONCE = 2000  # Run pauses here, since a learner's loop may never end


class Abandoned(Exception):
    """Raised in a worker that Stop has given up on, to close its stream."""


class Engine:
    """Python cannot end a thread, so `stop` forgets the worker, which ends at its next check."""

    def __init__(
        self, branch: Branch, agent: Agent | None, question: str | Run | None, ask_before: list[str]
    ) -> None:
        self.branch, self.agent, self.question = branch, agent, question
        self.ask_before = ask_before
        self.lock = threading.RLock()  # held for a command, and for a drawing
        self.on_change: Callable[[], None] = lambda: None
        self.streamed = ""  # the reply that is arriving
        self._worker: threading.Thread | None = None

    # Where things stand

    @property
    def visible(self) -> Run:
        run, shown = self.branch.run, self.branch.shown
        return run if self.branch.shows_all else Run(run.events[:shown], run.recalled)

    @property
    def busy(self) -> bool:
        return self._worker is not None

    @property
    def at_end(self) -> bool:
        branch = self.branch
        return branch.shows_all and (branch.run.status != "running" if self.agent else branch.ended)

    @property
    def guarded(self) -> Action | None:
        """The action on screen, if its tool is one to ask before."""
        match innermost(self.visible).events[-1:]:
            case [Action() as action] if action.tool in self.ask_before:
                return action
        return None

    @property
    def needs_approval(self) -> bool:
        branch = self.branch
        is_decided = place_of(branch.run) in branch.approved
        return branch.shows_all and self.guarded is not None and not is_decided

    def is_models_turn(self, run: Run) -> bool:
        """Whether the next move of this run is a request."""
        if self.agent is None or run.status != "running" or is_in_code(run):
            return False
        try:
            return isinstance(self.agent.next_move(run), Ask)
        except Exception:  # such as a fault in the agent's `view`, which Next will show
            return False

    # The worker

    def wait(self, seconds: float | None = None) -> None:
        if worker := self._worker:
            worker.join(seconds)

    def stop(self) -> None:
        self._worker, self.streamed = None, ""

    def _start(self, task: Callable[[], object]) -> None:
        def work() -> None:
            failure = None
            try:
                task()
            except BaseException as error:  # a thread has nobody to raise to
                failure = error
            with suppress(Abandoned), self._still_wanted():
                self.branch.error = failure or self.branch.error
                self.stop()
            self.on_change()

        if not self.busy:
            self._worker = threading.Thread(target=work, daemon=True)
            self._worker.start()

    @contextmanager
    def _still_wanted(self) -> Iterator[None]:
        """Hold the lock, unless this worker has been given up on."""
        with self.lock:
            if self._worker is not threading.current_thread():
                raise Abandoned
            yield

    # One step

    def _step_while(self, condition: Callable[[], bool] = lambda: True) -> None:
        for _ in range(MAX_EVENTS_AT_ONCE):
            if not (condition() and self._step()):
                break
            self.on_change()

    def _step(self) -> bool:
        """Show one more event, making it first if need be. False if there is none."""
        with self._still_wanted():
            branch, run = self.branch, self.branch.run
            if self.needs_approval:
                return False
            if is_new := branch.shows_all and not self.at_end:
                branch.error = None
        if is_new and self.is_models_turn(run):
            self._ask_model(branch, run)
        elif is_new:
            self._do_once(branch, run)
        with self._still_wanted():
            before, branch.shown = branch.shown, min(branch.shown + 1, len(branch.run.events))
            return branch.shown > before or branch.run is not run  # a helper's move adds no event

    def _ask_model(self, branch: Branch, run: Run) -> None:
        """A request changes nothing in the world, so after Stop its reply is simply dropped."""
        assert self.agent is not None
        with self._listening(branch):
            run = self._with_memory(run)
            with self._still_wanted():
                branch.run = run
            longer = self.agent.advance(run, self._on_token)
        with self._still_wanted():
            branch.run, self.streamed = longer, ""

    def _on_token(self, text: str) -> None:
        with self._still_wanted():
            self.streamed += text
        self.on_change()

    def _with_memory(self, run: Run) -> Run:
        """Recall can cost a request, so it waits for the first step."""
        if self.agent and isinstance(self.question, str) and not (run.steps or run.recalled):
            return replace(run, recalled=self.agent.start(self.question).recalled)
        return run

    def _do_once(self, branch: Branch, run: Run) -> None:
        """A tool or a generator cannot be called back. Its result is kept even after Stop."""
        with branch.working, self._listening(branch):
            with self._still_wanted():
                if branch.run is not run or branch.ended:  # a stopped worker got there first
                    return
            if self.agent is None:
                _pull(branch)
            elif branch.approved.get(place_of(run), True):
                branch.run = self.agent.advance(run)
            else:
                branch.run = self.agent.refuse(run)

    def _listening(self, branch: Branch) -> AbstractContextManager[None]:
        with self.lock:
            return branch.logs.setdefault(len(branch.run.events), Log()).listening(self.on_change)


def _pull(branch: Branch) -> None:
    """Take a generator's next event. One that has raised cannot go on."""
    try:
        branch.run = branch.run.then(next(branch.events))
    except BaseException as error:
        branch.ended = True
        branch.error = None if isinstance(error, StopIteration) else error
