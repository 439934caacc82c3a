"""The "Your turn" cell of a lesson."""

# mypy: disable-error-code=no-untyped-call
from collections.abc import Callable

from IPython.display import DisplayHandle, Pretty

from ..i18n import joined, tr
from ..models import Sent, has_provider, watching


def your_turn(work: Callable[[], object], *, ask: bool) -> None:
    """Do work that needs the learner's model, if they ask for it. Run All alone costs nothing."""
    line, requests = DisplayHandle(), []

    def show_progress(sent: Sent) -> None:
        requests.append(sent)
        waiting = tr("Waiting for reply {number}…").format(number=len(requests))
        line.update(Pretty(joined(waiting, sent.notice)))

    if not has_provider():
        print(tr("This cell needs a real model. Choose one in the form in Start here."))
    elif not ask:
        print(tr("To ask your model, set `ask=True` and run this cell. A provider may charge."))
    else:
        line.display(Pretty(""))
        try:
            with watching(show_progress):
                work()
        finally:
            line.update(Pretty(tr("Requests made: {count}.").format(count=len(requests))))
