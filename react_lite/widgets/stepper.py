"""A debugger for agents. This file lays out the controls, and `session.py` does the work."""

import threading
from collections.abc import Callable, Iterable
from functools import partial

import ipywidgets as W

from ..agent import Agent
from ..i18n import tr
from ..run import Run
from . import panes
from .branches import Edit, Loop
from .controls import Frame, IntoView, Menu, button, row, set_class, show, styled
from .forms import CompareForm, ForkForm, PlayForm
from .inside import inside
from .session import Session
from .static import SteppedPicture, is_whole, static_view

QUICK = 0.15  # seconds. A step this fast is drawn once, with no flash of "running".
SECONDS_BETWEEN_DRAWINGS = 0.05  # Jupyter drops messages that come much faster
INSIDE, FORK, PLAY, COMPARE = tr("Look inside"), tr("Fork"), tr("Play the model"), tr("Compare")
FORMS = {FORK: ForkForm, PLAY: PlayForm, COMPARE: CompareForm}


class Stepper(Frame):
    """Step through a run, one event at a time.

    Stepper(agent, "question")         # look inside, fork, and play the model
    Stepper(run)                       # a saved run
    Stepper(lambda: my_loop("..."))    # any generator of events

    Each of `suggestions` is a button that makes a fork. A call of a tool that is named in
    `ask_before` waits for Approve or Refuse.
    """

    def __init__(
        self,
        source: Agent | Run | Loop,
        question: str | Run | None = None,
        *,
        suggestions: Iterable[Edit] = (),
        ask_before: Iterable[str] = (),
    ) -> None:
        session = self._session = Session(source, question, ask_before)
        edits = list(suggestions)
        if session.agent is None and (edits or session.ask_before):
            raise ValueError("Only an agent's run can be forked, or wait for approval.")
        # Made here, because IPython would swallow an error raised while displaying.
        static = static_view(session, edits)

        self._tab, self._stepped = INSIDE, SteppedPicture(session)
        self._seen_error: BaseException | None = None
        self._drawing_is_due = threading.Lock()
        self._status, self._trace = W.HTML(), styled(W.HTML(), "pane trace")
        self._left = styled(W.VBox([self._trace]), "half")
        body = styled(W.HBox([self._left, self._tabs_half()]), "body")
        hint = tr("Fork with this edit")
        forks = [self._button(e.label, hint, partial(session.suggest, e)) for e in edits]
        offers = [row(W.Label(tr("Try a fork:")), *forks, classes="offers")] if forks else []
        children = [self._toolbar(), self._status, body, *offers, IntoView()]
        super().__init__(children, static, "react-lite-stepper")
        session.on_change = self._draw_soon
        self._draw()

    def _ipython_display_(self) -> None:
        if is_whole(self._session):
            raise NotImplementedError  # which tells IPython to display it in the usual way
        self._stepped.display_after(self.add_class("pictured")._repr_mimebundle_())

    # Layout

    def _toolbar(self) -> W.Widget:
        session = self._session
        # Never disabled: a disabled button drops the keyboard's focus into the notebook.
        self._back = self._button(tr("Back"), tr("Hide the last event"), session.back)
        self._next = self._button(tr("Next"), tr("Show one more event"), session.next)
        self._run = self._button(tr("Run"), tr("Go on to the end"), session.run)
        self._stop = self._button(tr("Stop"), tr("Stop waiting for this step"), session.stop)
        again = self._button(tr("Restart"), tr("Begin again, and drop the forks"), session.restart)
        approve = button(tr("Approve"), tr("Let this call run"), partial(self._decide, True))
        refuse = button(tr("Refuse"), tr("Do not let it run"), partial(self._decide, False))
        self._approval = row(approve, refuse, classes="approval")
        self._runs = Menu(tr("Showing"), "branches", lambda b: self._do(lambda: session.switch(b)))
        moves = (self._back, self._next, self._run, self._stop, again)
        return row(*moves, self._approval, self._runs)

    def _tabs_half(self) -> W.Widget:
        self._pages = {INSIDE: styled(W.HTML(), "pane inside")}
        for tab, form in FORMS.items() if self._session.agent else ():
            self._pages[tab] = styled(form(self._session, self._do), "form")
        self._tabs = {tab: button(tab, "", partial(self._open, tab)) for tab in self._pages}
        tabs = row(*self._tabs.values(), classes="tabs")
        return styled(W.VBox([tabs, *self._pages.values()]), "half")

    def _button(self, label: str, hint: str, command: Callable[[], object]) -> W.Widget:
        return button(label, hint, partial(self._do, command))

    # Clicks

    def _do(self, command: Callable[[], object]) -> None:
        with self._session.lock:
            was_busy = self._session.busy
            command()
        if not was_busy:
            self._session.wait(QUICK)
        self._draw()

    def _decide(self, approved: bool) -> None:
        self._do(partial(self._session.decide, approved))
        self._next.focus()  # the button that was pressed has gone

    def _open(self, tab: str) -> None:
        self._tab = tab
        self._draw()

    def on_new_settings(self) -> None:
        self._do(self._session.forget_misses)

    # Drawing

    def _draw_soon(self) -> None:
        """Draw once for a whole burst of changes."""

        def draw() -> None:
            self._drawing_is_due.release()
            self._draw()

        if self._drawing_is_due.acquire(blocking=False):
            threading.Timer(SECONDS_BETWEEN_DRAWINGS, draw).start()

    def _draw(self) -> None:
        session = self._session
        with session.lock:
            self._runs.offer([(each.name, each) for each in session.branches], session.branch)
            self._runs.layout.visibility = "visible" if session.branches[1:] else "hidden"
            can_go = not (session.busy or session.at_end or session.needs_approval)
            set_class(self._back, "idle", session.at_start)
            set_class(self._next, "main", can_go)
            set_class(self._next, "idle", not can_go)
            set_class(self._run, "idle", not can_go)
            set_class(self._stop, "idle", not session.busy)
            show(self._approval, session.guarded is not None and not session.busy)
            self._draw_tabs()
            self._trace.value = panes.trace(session)
            self._status.value = panes.status(session)
            self._stepped.update()

    def _draw_tabs(self) -> None:
        session, error = self._session, self._session.branch.error
        is_news, self._seen_error = error is not self._seen_error, error
        if is_news and session.can_answer_a_miss:
            self._tab = PLAY
        elif self._tab == COMPARE and (session.needs_approval or (is_news and error)):
            self._tab = INSIDE
        for name, content in self._pages.items():
            show(content, name == self._tab)
            set_class(self._tabs[name], "open", name == self._tab)
        # A comparison spreads over the trace, which it repeats.
        show(self._left, self._tab != COMPARE or len(session.branches) == 1)
        if self._tab == INSIDE:
            self._pages[INSIDE].value = inside(session)
        else:
            self._pages[self._tab].refresh()
