"""The terminal. Each command is a module with `add_arguments(parser)` and `main(args)`."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module

from ..models import ModelError
from .screen import complain, use_utf8


def run(commands: Mapping[str, tuple[str, str]], argv: Sequence[str] | None) -> int:
    """`commands` gives each one's module and summary. Only the one that is run is imported."""
    use_utf8()
    words = (sys.argv[1:] if argv is None else argv) or ["--help"]
    parser = argparse.ArgumentParser(
        prog="react-lite",
        description="A small ReAct agent, and the course that builds it.",
        epilog='Try: react-lite ask "How much are 5 oranges?"',
    )
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, summary) in commands.items():
        flags = choices.add_parser(name, help=summary, description=summary)
        if name == words[0]:
            command = import_module(f"react_lite.{module}")
            command.add_arguments(flags)
    args = parser.parse_args(words)
    try:
        return int(command.main(args))
    except (ModelError, OSError, ValueError) as error:  # a mistake gets no traceback
        complain(str(error))
        return 1
    except KeyboardInterrupt:
        complain("Interrupted.")
        return 130  # the usual exit status after Ctrl-C
