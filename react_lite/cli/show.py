"""`react-lite show`: a trace as one page."""

import argparse
import tempfile
import webbrowser
from pathlib import Path

from ..files import write_whole
from ..traces import read
from ..views.page import page_of
from .screen import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trace", type=Path, help="a saved run, or another framework's trace")
    parser.add_argument("--output", type=Path, help="write the page here, and do not open it")


def main(args: argparse.Namespace) -> int:
    page = page_of(read(args.trace))
    path = args.output or Path(tempfile.mkdtemp(prefix="react-lite-"), f"{args.trace.stem}.html")
    if path.exists() and path.samefile(args.trace):
        raise ValueError(f"{path} is the trace itself. Give the page another name.")
    write_whole(path, page.encode())
    say(str(path))
    if not args.output:
        webbrowser.open(path.as_uri())
    return 0
