"""Memory: what an agent takes from earlier questions into the next one."""

from ..context import Memory
from .notes import Notes
from .turns import Buffer, Summary, Window

__all__ = ["Buffer", "Memory", "Notes", "Summary", "Window"]
