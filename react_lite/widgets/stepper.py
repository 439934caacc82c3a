"""A debugger for agents. This file lays out the controls, and `session.py` does the work."""

from collections.abc import Callable, Iterable
from functools import partial

import ipywidgets as W

from ..agent import Agent
from ..models import RecordingMiss
from ..run import Run
from ..views.style import BLUE, HAIRLINE
from . import panes
from .controls import Frame, Throttle, button, field, row, show
from .forms import ForkForm, PlayForm
from .session import Edit, Loop, Session
from .static import static_view

QUICK = 0.15  # seconds. A step this fast is drawn once, with no flash of "running".
INSIDE, FORK, PLAY, COMPARE = "Look inside", "Fork", "Play the model", "Compare"
TABS = {
    INSIDE: "The messages that were sent, and the raw reply",
    FORK: "Edit an action or an observation",
    PLAY: "Write the model's reply yourself",
    COMPARE: "The first run and a fork, side by side",
}
# Two panes side by side, or stacked on a narrow screen. Their size never depends on the run.
PANES = {
    "grid_template_columns": "repeat(auto-fit, minmax(min(340px, 100%), 1fr))",
    "grid_auto_rows": "minmax(0, 1fr)",
    "grid_gap": "8px 16px",
    "height": "460px",
}


class Stepper(Frame):
    """Step through a run, one event at a time.

    Stepper(agent, "question")         # look inside, fork, and play the model
    Stepper(run)                       # a saved run
    Stepper(lambda: my_loop("..."))    # any generator of events
    """

    def __init__(
        self,
        source: Agent | Run | Loop,
        question: str | Run | None = None,
        *,
        suggestions: Iterable[Edit] = (),
        ask_before: Iterable[str] = (),
    ) -> None:
        session = self.session = Session(source, question, ask_before)
        edits = list(suggestions)
        if edits and session.agent is None:
            raise ValueError("Suggestions are forks, and only an agent's run can be forked.")
        # Made here, because IPython would swallow an error raised while displaying.
        static = static_view(session, edits)

        self._tab = INSIDE
        self._seen_error: BaseException | None = None
        self._status = W.HTML()
        self._trace = _pane("react-lite-trace")
        children = [self._toolbar(), self._status, self._body(), *self._suggestions(edits)]
        super().__init__(children, static, "react-lite-stepper")
        session.on_change = Throttle(self._draw)
        self._draw()

    def _toolbar(self) -> W.Widget:
        session = self.session
        commands = {
            "Back": (session.back, "Hide the last event"),
            "Next": (session.next, "Show one more event"),
            "Run": (session.run, "Go on to the end"),
            "Stop": (session.stop, "Stop waiting for the model or the tool"),
            "Restart": (session.restart, "Begin again, and drop the forks"),
        }
        # Never disabled: a disabled button drops the keyboard's focus into the notebook.
        self.buttons = {
            label: button(label, hint, partial(self._do, command), main=label == "Next")
            for label, (command, hint) in commands.items()
        }
        self._branches = field(W.Dropdown, "Showing")
        self._branches.layout = {
            "flex": "0 1 250px",
            "width": "170px",
            "margin": "2px 2px 2px auto",
        }
        self._branches.observe(self._on_branch_chosen, "index")
        self._drawing = False
        return row(*self.buttons.values(), self._branches, flex_flow="row nowrap")

    def _body(self) -> W.Widget:
        self._pages = {INSIDE: _pane("react-lite-inside")}
        if self.session.agent:
            self._pages[FORK] = ForkForm(self.session, self._do)
            self._pages[PLAY] = PlayForm(self.session, self._do)
            self._pages[COMPARE] = _pane("react-lite-compare")
        for name in self._pages:
            tab = self.buttons[name] = button(name, TABS[name], partial(self._open, name))
            tab.style.button_color = "transparent"
            tab.layout.margin, tab.layout.padding = "2px 2px 0", "0 8px"
        tabs = row(*(self.buttons[name] for name in self._pages), border_bottom=HAIRLINE)
        self._side = W.VBox([tabs, *self._pages.values()], layout={"overflow": "hidden"})
        return W.GridBox([self._trace, self._side], layout=PANES)

    def _suggestions(self, edits: list[Edit]) -> list[W.Widget]:
        for edit in edits:
            command = partial(self._do, partial(self.session.suggest, edit))
            self.buttons[edit.label] = button(edit.label, "Fork with this edit", command)
        offers = [self.buttons[edit.label] for edit in edits]
        return [row(W.Label("Try a fork:"), *offers, margin="8px 0 0")] if edits else []

    def _do(self, command: Callable[[], object]) -> None:
        was_busy = self.session.busy
        command()
        if not was_busy:
            self.session.wait(QUICK)
        self._draw()

    def _open(self, tab: str) -> None:
        self._tab = tab
        self._draw()

    def _on_branch_chosen(self, change: dict[str, int]) -> None:
        with self.session.lock:
            if not self._drawing and change["new"] in range(len(self.session.branches)):
                self.session.switch(change["new"])
                self._draw()

    def _draw(self) -> None:
        with self.session.lock:
            self._drawing = True
            try:
                self._draw_toolbar()
                self._draw_tabs()
                self._status.value = panes.status(self.session)
                self._trace.children[0].value = panes.trace(self.session)
            finally:
                self._drawing = False

    def _draw_toolbar(self) -> None:
        session = self.session
        names = tuple((branch.name, index) for index, branch in enumerate(session.branches))
        if self._branches.options != names:
            self._branches.options = names
        self._branches.index = session.branches.index(session.branch)
        self._branches.layout.visibility = "visible" if len(names) > 1 else "hidden"
        can_go = not (session.busy or session.at_end)
        self.buttons["Next"].button_style = "primary" if can_go else ""
        useful = {"Back": not session.at_start, "Next": can_go, "Run": can_go, "Stop": session.busy}
        for label, is_useful in useful.items():
            faded = "var(--jp-ui-font-color3, #999)"
            self.buttons[label].style.text_color = None if is_useful else faded

    def _draw_tabs(self) -> None:
        error = self.session.branch.error
        if (
            error is not self._seen_error
            and isinstance(error, RecordingMiss)
            and self.session.agent
        ):
            self._tab = PLAY
        self._seen_error = error
        for name, content in self._pages.items():
            is_open, tab = name == self._tab, self.buttons[name]
            show(content, is_open)
            tab.layout.border_bottom = f"2px solid {BLUE if is_open else 'transparent'}"
        # Compare spreads over the place of the trace, which it repeats.
        show(self._trace, self._tab != COMPARE)
        content = self._pages[self._tab]
        if self._tab in (FORK, PLAY):
            content.refresh()
        else:
            draw = panes.inside if self._tab == INSIDE else panes.comparison
            content.children[0].value = draw(self.session)


def _pane(name: str) -> W.Box:
    html = W.HTML(layout={"flex": "1", "margin": "0"})
    return W.Box([html], layout={"flex": "1 1 0", "min_height": "0"}).add_class(name)
