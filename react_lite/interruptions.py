"""A call that began and gave no result may have acted, so it is never made a second time."""

from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from .events import Action, Event, Observation
from .run import Run

INTERRUPTED = Observation(
    "This call was interrupted, and it may have acted. Check that before you make it again.",
    error=True,
)

_interrupted: WeakValueDictionary[int, Action] = WeakValueDictionary()  # an equal call is another


@contextmanager
def watching(action: Action) -> Iterator[None]:
    try:
        yield
    except BaseException:  # Ctrl-C, a cancel, or a ModelError from inside the tool
        _interrupted[id(action)] = action
        raise


def result_of(event: Event) -> Observation | None:
    """What to tell the model, if this is a call that was interrupted."""
    return INTERRUPTED if id(event) in _interrupted else None


def result_in(run: Run) -> Observation | None:
    """The same, for the call that a run is waiting for. That may be a helper's."""
    if run.helper:
        return result_in(run.helper)
    return result_of(run.events[-1]) if run.events else None
