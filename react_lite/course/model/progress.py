"""Show how far a long stage of the set-up has come."""

from collections.abc import Iterable
from itertools import groupby

from rich.progress import Progress

from ...cli.screen import console, remark


def follow(title: str, done: Iterable[int], size: int) -> None:
    """`done` does the work, and counts its bytes. A terminal gets a bar, and a pipe gets lines."""
    percents = (min(100 * each / size, 99) for each in done)  # a check follows the last byte
    screen = console(stderr=True)
    remark(title)
    if screen.is_interactive:
        with Progress(console=screen, transient=True) as bar:
            task = bar.add_task("", total=100)
            for percent in percents:
                bar.update(task, completed=percent)
    else:
        for percent, _ in groupby(percents, int):
            remark(f"{title}: {percent}%")
