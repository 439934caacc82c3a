"""What a stepper leaves in a saved notebook."""

import os
from collections.abc import Sequence

from ..agent import Agent
from ..models import ModelError
from ..run import Run
from ..views import runs, style
from ..views.style import QUIET, Picture, div, escape
from .panes import error_card
from .session import Edit, Loop, Session

INVITATION = "Run this cell in JupyterLab to step through it, one event at a time."


def static_view(
    session: Session, source: Agent | Run | Loop, question: str | Run | None, edits: Sequence[Edit]
) -> Picture:
    """The whole run under REACT_LITE_STATIC. Otherwise only what is known with nothing run."""
    if isinstance(source, Run):
        return _picture(runs.show_run(source))
    if os.environ.get("REACT_LITE_STATIC", "") in ("", "0"):
        return _picture(Picture(runs.cards(session.visible), str(session.visible)))
    # A generator object runs only once, so the buttons' session keeps what it yields.
    own = Session(source, question) if session.agent or callable(source) else session
    parts = [runs.show_run(_finish(own))]
    if error := own.branch.error:
        parts.append(Picture(error_card(error), f"{type(error).__name__}: {error}"))
    first = own.branch.run
    for edit in edits:
        edit.apply(first)  # a wrong index must fail the cell
        own.switch(0)
        own.fork(edit.index, edit.event)
        parts.append(_fork(edit, own.branch.shown - 1, _finish(own)))
    own.restart()
    return _picture(*parts)


def _finish(session: Session) -> Run:
    session.run()
    session.wait()
    error = session.branch.error
    if error and (session.agent or isinstance(error, ModelError)):
        raise error
    return session.branch.run


def _fork(edit: Edit, start: int, run: Run) -> Picture:
    content = runs.cards(run, start) + div(QUIET, escape(runs.summary(run)))
    title = f"<b>Fork:</b> {escape(edit.label)}"
    html = div("margin-top:8px", style.details(title, div("margin-left:16px", content)))
    return Picture(html, "\n".join([f"\nFork: {edit.label}", *map(str, run.events[start:])]))


def _picture(*parts: Picture) -> Picture:
    html = style.heading("Stepper", INVITATION) + "".join(part.html for part in parts)
    return Picture(html, "\n".join(part.words for part in parts) or "Stepper")
