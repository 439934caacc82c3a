"""The `react-lite grade` command."""

import argparse
import json
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from rich.console import Console
from rich.progress import track

from ...files import write_whole
from ...printing import printable
from . import gradebook
from .collecting import collect
from .grader import check_sandbox, grade

STDOUT = Path("-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, output = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("path", nargs="?", type=Path, metavar="PATH", help="a notebook, a folder or a zip")
    output("--json", action="store_true", help="one entry for each exercise")
    output("--csv", nargs="?", type=Path, const=STDOUT, metavar="FILE", help="a row per student")
    add("--timeout", type=float, default=30, metavar="SECONDS", help="for a cell or a check (30)")
    add("--zip-encoding", metavar="NAME", help="of the names in a zip, if they come out wrong")
    add("--trust", action="store_true", help="use no sandbox: the work can then read your files")


def main(args: argparse.Namespace) -> int:
    """0 once the notebooks are graded, whatever the marks. 2 if grading was not possible."""
    try:
        return _main(args)
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 2


def _main(args: argparse.Namespace) -> int:
    path, sheet = (args.path, args.csv) if args.path else (args.csv, STDOUT)  # grade --csv PATH
    to_file = sheet not in (None, STDOUT)
    if not find_spec("IPython"):
        raise ValueError("Grading needs Jupyter. Install react-lite with its [course] extra.")
    if not path or not (path := path.expanduser()).exists():  # Windows shells leave ~ as it is
        raise ValueError(f"There is no file or folder at {path or 'PATH'}. Name what to grade.")
    if to_file and (sheet.suffix.lower() != ".csv" or not sheet.parent.is_dir()):
        raise ValueError(f"--csv needs a name ending in .csv, in a folder that exists: {sheet}")
    if not 0 < args.timeout <= 86_400:
        raise ValueError("--timeout must be more than 0 seconds, and at most a day.")

    files, graded, errors = collect(path, args.zip_encoding), [], Console(stderr=True)
    if (has_work := any(each.exercise_set for each in files)) and not args.trust:
        check_sandbox()
    with suppress(KeyboardInterrupt):  # the marks so far are kept
        for each in track(files, "Grading", console=errors, disable=not errors.is_terminal):
            graded.append(grade(each, args.timeout, args.trust))
    for line in (f"{each.path}: {text}" for each in graded for text in gradebook.remarks(each)):
        print(printable(line), file=sys.stderr)
    if not has_work:
        raise ValueError(f"Found no exercise notebook at {path}.")
    if waiting := sorted({each.student for each in files[len(graded) :]}):
        print(printable(f"Interrupted. These have no row: {', '.join(waiting)}"), file=sys.stderr)
        sheet = sheet.with_suffix(".partial.csv") if to_file and sheet.exists() else sheet
    rows = gradebook.spreadsheet(graded + files[len(graded) :], without=waiting)

    if args.json:
        print(json.dumps(gradebook.entries(graded), indent=2))
    elif sheet == STDOUT:
        sys.stdout.buffer.write(rows)
    else:
        gradebook.print_table(graded)
    if to_file:
        write_whole(sheet, rows)
        print(f"Wrote {sheet}.", file=sys.stderr)
    return 130 if waiting else 0
