"""What a stepper leaves in a saved notebook."""

import os
from collections.abc import Sequence

import ipywidgets as W
from IPython.display import DisplayHandle, display

from ..i18n import joined, tr
from ..models import ModelError
from ..run import Run
from ..views import runs, style
from ..views.style import Picture, div, escape, page
from .branches import Edit
from .panes import approval_card, error_card, last_cards
from .session import Session

INVITATION = tr("run this cell in JupyterLab to step through it, one event at a time")


class SteppedPicture:
    """The events that were stepped, as a second output: to update the stepper's own would rebuild
    it at every click. For as long as there is a kernel, a blank widget shows in its place."""

    def __init__(self, session: Session) -> None:
        self._session, self._start, self._handle = session, session.branch.shown, DisplayHandle()
        self._bundle: dict[str, object] = {}

    def display_after(self, stepper: dict[str, object]) -> None:
        self._bundle = {**W.Box()._repr_mimebundle_(), "text/plain": "", "text/html": page("")}
        display(stepper, raw=True)
        self._handle.display(self._bundle, raw=True)
        self.update()

    def update(self) -> None:
        html = page(last_cards(self._session.visible, self._start))
        if self._bundle and self._bundle["text/html"] != html:
            self._bundle = self._bundle | {"text/html": html}
            self._handle.update(self._bundle, raw=True)


def is_whole(session: Session) -> bool:
    """Whether the picture holds the whole run from the start."""
    is_recording = os.environ.get("REACT_LITE_STATIC", "") not in ("", "0")
    return is_recording or isinstance(session.source, Run)


def static_view(session: Session, edits: Sequence[Edit]) -> Picture:
    """The whole run under REACT_LITE_STATIC. Otherwise only what is known with nothing run."""
    if isinstance(session.source, Run):
        parts = [runs.show_run(session.source)]
    elif not is_whole(session):
        parts = [Picture(runs.cards(session.visible), str(session.visible))]
    else:
        parts = _whole_run(session, edits)
    html = style.heading(tr("Stepper"), INVITATION) + "".join(part.html for part in parts)
    return Picture(html, "\n".join(part.words for part in parts) or tr("Stepper"))


def _whole_run(session: Session, edits: Sequence[Edit]) -> list[Picture]:
    # A generator object runs only once, so the buttons' session keeps what it yields.
    own = Session(session.source, session.question, session.ask_before)
    own = own if session.can_repeat else session
    parts = _from_here(own, 0)
    if error := own.branch.error:
        parts.append(Picture(error_card(error, own), f"{type(error).__name__}: {error}"))
    first = own.branch
    for edit in edits:
        own.branch = first
        own.branch_off(edit.apply(first.run))  # an edit that does not fit fails the cell
        parts.append(_folded_fork(edit.label, _from_here(own, own.branch.shown - 1)))
    own.restart()
    return parts


def _from_here(session: Session, start: int) -> list[Picture]:
    """The run from event `start` to its end or, if it waits for approval, to both of its ends."""
    run = _finish(session)
    if not (session.needs_approval and (action := session.guarded)):
        return [runs.show_run(run, start)]
    before = runs.cards(run, start) + approval_card(action)
    outcomes: dict[str, Picture] = {}
    # Refusing comes first, because an approved tool may change what the other tools return.
    for title, approved in ((tr("If you refuse"), False), (tr("If you approve"), True)):
        if outcomes:
            session.branch_off(run)
        while (ending := _finish(session)).status == "running":
            session.decide(approved)
        outcomes[title] = runs.show_run(ending, len(run.events))
    return [Picture(before, "\n".join(map(str, run.events[start:]))), runs.side_by_side(outcomes)]


def _finish(session: Session) -> Run:
    session.wait()
    session.run()
    session.wait()
    error = session.branch.error
    if error and (session.agent or isinstance(error, ModelError)):
        raise error
    return session.branch.run


def _folded_fork(label: str, parts: list[Picture]) -> Picture:
    content = div("margin-left:16px", *(part.html for part in parts))
    fork = tr("Fork:")
    html = div("margin-top:6px", style.details(joined(f"<b>{fork}</b>", escape(label)), content))
    return Picture(html, "\n".join([f"\n{fork} {label}", *(part.words for part in parts)]))
