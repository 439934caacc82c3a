"""The tabs with controls: edit an event, write the model's reply, and compare two runs."""

from collections.abc import Callable

import ipywidgets as W

from ..events import Action, Event, Observation
from ..i18n import tr
from ..literals import read_literal
from ..views import runs, style
from ..views.style import escape, page, sendable
from . import panes
from .controls import Menu, button, field, row, show, styled
from .session import Session

Do = Callable[[Callable[[], object]], None]  # runs a command, and then redraws the stepper
HOW_TO_PLAY = tr("Write the model's reply. Out of turn, it replaces the last reply, in a fork.")


class ForkForm(W.VBox):  # type: ignore[misc]
    def __init__(self, session: Session, do: Do) -> None:
        self._session, self._message = session, W.HTML()
        self._event: Event | None = None  # the one that is being edited
        self.choice = Menu(tr("Event"), "stacked", lambda _: self._load())
        self.text = field(W.Textarea, tr("Change it to"), "stacked code", rows=4)
        hint = tr("Go on from this edit")
        self.submit = button(tr("Fork from here"), hint, lambda: do(self._fork), "main")
        super().__init__([self._message, self.choice, self.text, row(self.submit)])
        self._load()

    def refresh(self) -> None:
        """Offer the events on screen. One with a draft stays chosen, even after Back."""
        branch, chosen = self._session.branch, self.choice.value
        has_draft = self.text.value != _text_of(self._event)
        is_kept = has_draft and any(event is self._event for event in branch.run.events)
        options = [
            (sendable(f"{index}. {event!s:.70}"), index)
            for index, event in reversed(list(enumerate(branch.run.events)))
            if isinstance(event, (Action, Observation))
            and (index < branch.shown or (is_kept and index == chosen))
        ]
        if not is_kept and tuple(options) != self.choice.options:
            chosen = options[0][1] if options else None
        self.choice.offer(options, chosen)
        if not is_kept:
            self._load()

    def _load(self) -> None:
        index = self.choice.value
        self._event = None if index is None else self._session.branch.run.events[index]
        self.submit.disabled = self.text.disabled = self.choice.disabled = index is None
        self.text.value = _text_of(self._event)
        advice = tr("Step to an Action or an Observation, and edit it here. The first run is kept.")
        self._message.value = page(advice, "margin:8px 0")

    def _fork(self) -> None:
        try:
            edited = _edited(self._event, self.text.value)
        except ValueError as error:
            self._message.value = page(runs.labelled_card(tr("No fork"), style.RED, escape(error)))
            return
        if self._event and not (edited == self._event and self._event.edited):  # a double click
            self._session.fork(self.choice.value, edited)


def _text_of(event: object) -> str:
    text = runs.arguments_text(event) if isinstance(event, Action) else getattr(event, "text", "")
    return sendable(text)


def _edited(event: object, text: str) -> Action | Observation:
    if not isinstance(event, Action):
        return Observation(text)
    if not isinstance(arguments := read_literal(text), dict):
        raise ValueError(tr('The arguments must be a JSON object, such as {"name": "value"}.'))
    return Action(event.tool, arguments)


class PlayForm(W.VBox):  # type: ignore[misc]
    def __init__(self, session: Session, do: Do) -> None:
        self._session, self._format = session, W.HTML()
        self.text = field(W.Textarea, tr("Your reply"), "stacked code", rows=4)
        hint = tr("Parse this reply")
        submit = button(tr("Send as the model"), hint, lambda: do(self._play), "main")
        how = W.HTML(page(HOW_TO_PLAY, "margin:8px 0"))
        super().__init__([how, self.text, row(submit), self._format])

    def refresh(self) -> None:
        self._format.value = panes.reply_format(self._session)

    def _play(self) -> None:
        if self.text.value.strip():  # the second half of a double click finds it empty
            self._session.play(self.text.value)
            self.text.value = ""


class CompareForm(W.VBox):  # type: ignore[misc]
    """The run that is showing, beside another of the learner's choice."""

    def __init__(self, session: Session, do: Do) -> None:
        self._session, self._pair = session, [session.branch]
        self._other = Menu(tr("Compare with"), "", lambda _: self.refresh())
        finish = tr("Finish both"), tr("Run each to its end")
        self._finish = button(*finish, lambda: do(lambda: session.finish(self._pair)))
        self._controls = row(self._other, self._finish, classes="offers")
        self._view = styled(W.HTML(), "pane compare")
        super().__init__([self._controls, self._view])

    def refresh(self) -> None:
        session, chosen = self._session, self._other.value
        if not session.busy:  # or else the pair would change while each is being finished
            others = [each for each in session.branches if each is not session.branch]
            usual = others[-1:] if session.branch is session.branches[0] else others[:1]
            chosen = chosen if chosen in others else next(iter(usual), None)
            self._other.offer([(each.name, each) for each in others], chosen)
            self._pair = [each for each in session.branches if each in (session.branch, chosen)]
        show(self._controls, len(self._pair) == 2)
        show(self._finish, any(each.run.status == "running" for each in self._pair))
        self._view.value = panes.comparison(session, self._pair)
