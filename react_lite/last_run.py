"""`agent.last_run`. Each thread or task has its own, so one agent can serve many people.

A script or a notebook is one caller, though, even when some of its code runs in a task. So the
code after `asyncio.run`, and the cell after one with `await`, get the main thread's latest run.
"""

import asyncio
import sys
import threading
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from . import interruptions
from .advice import in_notebook
from .run import Run

if TYPE_CHECKING:
    from .agent import Agent


def _caller() -> object:
    try:
        return asyncio.current_task() or asyncio.get_running_loop()
    except RuntimeError:
        return threading.current_thread()


@dataclass
class Place:
    run: Run
    owner: object = field(default_factory=_caller)  # a new task inherits places, but owns none


_places: ContextVar[Mapping[object, Place]] = ContextVar("last runs")
_latest: WeakKeyDictionary[object, Place] = WeakKeyDictionary()  # on the main thread


def reserve(agent: object) -> Place:
    """A new place for this caller's last run."""
    places, place = _places.get({}), Place(Run(()))
    if agent in places:
        places[agent].run = Run(())  # its owner, who may have started us, has a later run now
    _places.set(WeakKeyDictionary({**places, agent: place}))
    if threading.current_thread() is threading.main_thread():
        if in_notebook() and agent not in _latest:
            sys.modules["IPython"].get_ipython().events.register("pre_run_cell", _begin_cell)
        _latest[agent] = place
    return place


def _begin_cell(cell: object) -> None:
    _places.set(WeakKeyDictionary({agent: Place(each.run) for agent, each in _latest.items()}))


class LastRun:
    def __get__(self, agent: "Agent", owner: type | None = None) -> Run:
        is_the_script = _caller() is threading.main_thread()
        place = (_latest if is_the_script else _places.get({})).get(agent) if agent else None
        if place is None or not (is_the_script or place.owner is _caller()):
            return Run(())
        # So that a run which is saved, and continued elsewhere, does not repeat the call either.
        result = interruptions.result_in(place.run)
        return agent.observe(place.run, result) if result else place.run

    def __set__(self, agent: object, run: Run) -> None:
        reserve(agent).run = run
