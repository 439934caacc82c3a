"""The two ways to step in: edit an event, or write the model's reply."""

from collections.abc import Callable

import ipywidgets as W

from ..agent import Agent
from ..events import Action, Observation
from ..literals import read_literal
from ..views import runs, style
from ..views.style import escape, page, sendable
from . import panes
from .controls import button, field, row
from .session import Session

Do = Callable[[Callable[[], object]], None]  # runs a command, and then redraws the stepper


class ForkForm(W.VBox):  # type: ignore[misc]
    def __init__(self, session: Session, do: Do) -> None:
        self._session = session
        self._editable: dict[int, Action | Observation] = {}
        self.choice = field(W.Dropdown, "Event")
        self.text = field(W.Textarea, "Change it to", "stacked code", rows=4)
        self.submit = button(
            "Fork from here", "Go on from this edit", lambda: do(self._fork), "main"
        )
        self._message = W.HTML()
        self.choice.observe(lambda _: self._load(), "value")
        super().__init__([self._message, self.choice, self.text, row(self.submit)])
        self.add_class("form")
        self._load()

    def refresh(self) -> None:
        events = enumerate(self._session.visible.events)
        editable = {i: event for i, event in events if isinstance(event, (Action, Observation))}
        changed, self._editable = editable != self._editable, editable
        if changed:  # otherwise, leave what the learner is typing alone
            self.choice.options = [
                (sendable(f"{i}. {editable[i]!s:.70}"), i) for i in reversed(editable)
            ]
            self.choice.value = max(editable, default=None)
            self._load()

    def _load(self) -> None:
        event = self._editable.get(self.choice.value)
        self.submit.disabled = self.text.disabled = self.choice.disabled = event is None
        if event is None:
            text, advice = "", "Step to an Action or an Observation, and edit it here."
        elif isinstance(event, Action):
            text, advice = runs.arguments_text(event), "Change the call's arguments."
        else:
            text, advice = event.text, "Change what the tool returned."
        self.text.value = sendable(text)
        self._message.value = page(f"{advice} The first run is kept.", "margin:8px 0")

    def _fork(self) -> None:
        if (event := self._editable.get(self.choice.value)) is None:
            return
        try:
            edited = _edited(event, self.text.value)
            if edited != event or not event.edited:  # or else this is half of a double click
                self._session.fork(self.choice.value, edited)
        except ValueError as error:
            self._message.value = page(runs.labelled_card("No fork", style.RED, escape(error)))


def _edited(event: Action | Observation, text: str) -> Action | Observation:
    if isinstance(event, Observation):
        return Observation(text)
    arguments = read_literal(text)
    if not isinstance(arguments, dict):
        raise ValueError('The arguments must be a JSON object, such as {"name": "value"}.')
    return Action(event.tool, arguments)


class PlayForm(W.VBox):  # type: ignore[misc]
    def __init__(self, session: Session, agent: Agent, do: Do) -> None:
        self._session = session
        self._help = W.HTML()
        self.text = field(W.Textarea, "Your reply", "stacked code", rows=4)
        self.submit = button(
            "Send as the model", "Parse this reply", lambda: do(self._play), "main"
        )
        super().__init__(
            [self._help, self.text, row(self.submit), W.HTML(panes.reply_format(agent))]
        )
        self.add_class("form")

    def refresh(self) -> None:
        self._help.value = panes.play_help(self._session)

    def _play(self) -> None:
        if self.text.value.strip():  # the second half of a double click finds it empty
            self._session.play(self.text.value)
            self.text.value = ""
