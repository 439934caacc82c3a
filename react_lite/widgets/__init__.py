"""The course's widgets and pictures, for Jupyter."""

from typing import Any

from ..views.charts import prompt_growth, score_bars
from ..views.diagrams import agent_diagram, loop_diagram
from ..views.messages import show_messages, show_parts
from ..views.runs import side_by_side
from .branches import Edit
from .regex_lab import RegexLab
from .stepper import Stepper

__all__ = [
    "Edit",
    "GoLive",
    "MyWork",
    "RegexLab",
    "Stepper",
    "agent_diagram",
    "loop_diagram",
    "prompt_growth",
    "score_bars",
    "show_messages",
    "show_parts",
    "side_by_side",
]


def __getattr__(name: str) -> Any:
    """The course's two widgets are built on this package, so they are imported after it."""
    if name not in ("GoLive", "MyWork"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ..course import widgets

    return getattr(widgets, name)
