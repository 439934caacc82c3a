"""Write to a terminal or a pipe, so that text from a model or a tool stays text."""

import io
import os
import re
import sys

from rich.console import Console
from rich.text import Text

from ..models import ModelError

MISTAKES = (ModelError, OSError, ValueError)  # these get their message, and no traceback
INTERRUPTED = 130  # the usual exit status after Ctrl-C

# What a terminal would obey: control codes but for tab and newline, the separators and
# direction marks of Unicode, and the lone surrogates that no encoding can write.
ACTIVE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def inert(text: str) -> str:
    """The text, with each control character spelt out as an escape."""
    return ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def use_utf8() -> None:
    """On Windows a pipe gets a code page such as cp1252, which cannot hold Chinese."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def console(stderr: bool = False) -> Console:
    plain = os.environ.get("NO_COLOR")  # by itself, rich would keep bold and dim
    return Console(stderr=stderr, color_system=None if plain else "auto", force_jupyter=False)


def say(*parts: str | tuple[str, str], stderr: bool = False) -> None:
    """Print one line. Each part is some text, or some text and its style."""
    line = Text()
    for part in parts:
        text, style = (part, "") if isinstance(part, str) else part
        line.append(inert(text), style)
    console(stderr).print(line, soft_wrap=True)


def remark(text: str) -> None:
    say((text, "dim"), stderr=True)


def complain(message: str) -> None:
    say(("react-lite: ", "bold red"), message, stderr=True)
