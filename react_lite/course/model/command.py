"""`react-lite model`: set up a real model on this computer, list them, remove one, or serve."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from rich.markup import escape
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ...advice import command
from ...cli.screen import complain, console, remark, say
from ...models import connect
from ...models.local import NAMES, base_url, home, installed
from .catalogue import MODELS, LocalModel, find_model

if TYPE_CHECKING:
    from .setup import Stages

LOCAL_EXTRA = ("gguf", "psutil", "rattler", "yaml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help=f"default: {NAMES[0]}")
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--list", action="store_true", help="show the models, and which are here")
    job.add_argument("--remove", action="store_true", help="delete this model")
    job.add_argument("--serve", action="store_true", help="print a base URL, and serve it")
    job.add_argument(
        "--from", dest="source", metavar="FOLDER", type=Path, help="use weights that you have"
    )
    parser.add_argument("--conda-mirror", metavar="URL", help="a mirror of conda-forge")


def main(args: argparse.Namespace) -> int:
    if args.list:
        list_models()
        return 0
    only_here = installed()[0] if args.serve and installed() else NAMES[0]
    model = find_model(args.name or only_here)
    if missing := [name for name in LOCAL_EXTRA if find_spec(name) is None]:
        raise ValueError(
            f"This needs {', '.join(missing)}, from the extra named local. In the project's "
            'folder, run `python course.py model`, or `pip install ".[local]"`.'
        )
    try:
        if args.serve:
            serve(model)
        elif args.remove:
            remove(model)
        else:
            set_up(model, args.source and args.source.expanduser(), args.conda_mirror)
    except KeyboardInterrupt:
        complain("Interrupted. The same command carries on from here.")
        return 130
    return 0


def list_models() -> None:
    for model in MODELS:
        state = ("set up", "green") if model.name in installed() else ("not set up", "dim")
        say((f"{model.name}: ", "bold"), state, f"\n  {model.purpose}\n  {model.sizes}")
    remark(f"They are kept in {home()}")


def set_up(model: LocalModel, source: Path | None, mirror: str | None) -> None:
    from . import setup

    say((model.name, "bold"), f": {model.sizes}.\nIt goes in {home()}")
    with stages() as stage:
        setup.set_up(model, source, mirror, stage)
        stage("Trying it")
        hello = {"messages": [{"role": "user", "content": "Say hello."}]}
        connect("local", model=model.name, max_tokens=4).reply(hello)
    say((f"{model.name} is ready.", "bold green"), " Notebooks that are open need no restart.")


def remove(model: LocalModel) -> None:
    from . import setup

    was_here = model.name in installed()
    with stages() as stage:
        setup.remove(model, stage)
    say(f"{model.name} {'is removed' if was_here else 'was not set up'}.")
    if others := installed():
        say(f"Still here: {', '.join(others)}. To remove one: {command('model --remove NAME')}")


def serve(model: LocalModel) -> None:
    import httpx2

    url = base_url(model.name)
    print(url, flush=True)
    remark(f"Use that base URL with the model {model.name}, and any key. Ctrl-C stops serving.")
    with suppress(KeyboardInterrupt):
        with suppress(httpx2.HTTPError):
            while True:  # the server stays for as long as somebody asks it something
                httpx2.get(f"{url}/models", trust_env=False, timeout=60)
                time.sleep(5)
        raise ValueError("The server has stopped. Run the same command again, for a new base URL.")


@contextmanager
def stages() -> Iterator["Stages"]:
    """A bar for each stage on a terminal. Anywhere else, a line for each tenth."""
    screen = console(stderr=True)
    columns = (
        TextColumn("{task.description}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=screen, disable=not screen.is_terminal) as bars:

        def finish_all() -> None:
            for task in bars.task_ids:
                bars.update(task, total=1, completed=1)

        def stage(title: str, size: int = 0) -> Callable[[int], None]:
            finish_all()
            task, tenths = bars.add_task(escape(title), total=size or None), set[int]()

            def show(done: int) -> None:
                bars.update(task, completed=done)
                tenth = 10 * done // size if size > 10**8 else 0
                if bars.disable and tenth not in tenths:
                    tenths.add(tenth)
                    print(f"{title}: {tenth}0%" if tenth else title, file=sys.stderr, flush=True)

            show(0)
            return show

        yield stage
        finish_all()
