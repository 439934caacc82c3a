"""The widgets that only the course needs. Notebooks import them from `react_lite.widgets`."""

from .go_live import GoLive
from .my_work import MyWork

__all__ = ["GoLive", "MyWork"]
