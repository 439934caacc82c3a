"""Write to a terminal or a pipe, so that text from a model or a tool stays text."""

import io
import os
import sys

from rich.console import Console
from rich.text import Text

from ..printing import inert


def use_utf8() -> None:
    """On Windows a pipe gets a code page such as cp1252, which cannot hold Chinese."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def console(stderr: bool = False) -> Console:
    plain = os.environ.get("NO_COLOR")  # by itself, rich would keep bold and dim
    return Console(
        stderr=stderr,
        color_system=None if plain else "auto",
        # A pipe is a pipe, although Jupyter sets FORCE_COLOR for all that it starts.
        force_terminal=(sys.stderr if stderr else sys.stdout).isatty(),
        force_jupyter=False,
    )


def say(*parts: str | tuple[str, str], stderr: bool = False) -> None:
    """Print one line. Each part is some text, or some text and its style."""
    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    line = Text.assemble(*((inert(text), style) for text, style in styled))
    console(stderr).print(line, soft_wrap=True)


def remark(text: str) -> None:
    say((text, "dim"), stderr=True)


def complain(message: str) -> None:
    say(("react-lite: ", "bold red"), message, stderr=True)
