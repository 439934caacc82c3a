"""Dialects: the ways to ask a model for a step and to read the step back."""

from collections.abc import Callable, Iterable
from typing import Any

from ..events import Reply
from ..tools import toolbox
from .base import Dialect, Message, Part, Prompt
from .calls import Step
from .formats import JSON_ACTION, PAPER, REACT, STRUCTURED
from .labels import ParseError
from .native import NATIVE, with_aliases
from .reader import read_plain, read_step
from .template import TemplateDialect
from .text import TextDialect

__all__ = ["DIALECTS", "NATIVE", "Dialect", "Message", "ParseError", "Part", "Prompt", "parse"]

DIALECTS = {dialect.name: dialect for dialect in (REACT, STRUCTURED, JSON_ACTION, PAPER, NATIVE)}


def parse(reply: str, tools: Iterable[Callable[..., Any]], dialect: str = "react") -> Step:
    """The first action or answer in a model's reply. Raises ParseError if there is none."""
    if choose_dialect(dialect) is NATIVE:
        return read_plain(Reply(reply), with_aliases(toolbox(tools))).event
    return read_step(reply, toolbox(tools)).event


def choose_dialect(dialect: str | Dialect, template: str | None = None) -> Dialect:
    if isinstance(dialect, str):
        if dialect not in DIALECTS:
            raise ValueError(f"Unknown dialect {dialect!r}. Choose from: {', '.join(DIALECTS)}.")
        dialect = DIALECTS[dialect]
    if template is None:
        return dialect
    if not isinstance(dialect, TextDialect):
        raise ValueError(f"The {dialect.name} dialect takes no template. Use instructions=.")
    return TemplateDialect(**{**vars(dialect), "template": template})
