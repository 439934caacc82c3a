"""`react-lite model`: set up a real model on this computer, list them, remove one, or serve."""

import argparse
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import httpx2

from ...advice import command
from ...cli.screen import remark, say
from ...i18n import tr
from ...models.local import NAMES, base_url, home, installed, stopped
from .catalogue import MODELS, find_model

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
        for model in MODELS:
            state = ("set up", "green") if model.name in installed() else ("not set up", "dim")
            say((f"{model.name}: ", "bold"), state, f"\n  {model.purpose}\n  {model.sizes}")
        remark(f"They are kept in {home()}")
        return 0
    model = find_model(args.name or (installed() if args.serve and installed() else NAMES)[0])
    if missing := [name for name in LOCAL_EXTRA if find_spec(name) is None]:
        refusal = tr(
            "This needs {missing}, from the extra named local. In the project's folder, "
            'run `python course.py model`, or `pip install ".[local]"`.'
        )
        raise ValueError(refusal.format(missing=", ".join(missing)))
    from . import setup  # only now, since it imports the extra

    if args.serve:
        serve(model.name)
    elif args.remove:
        setup.remove(model)
        say(f"{model.name} is not on this computer now. See the others: {command('model --list')}")
    else:
        say((model.name, "bold"), f": {model.sizes}\n{home()}")
        setup.set_up(model, args.source and args.source.expanduser(), args.conda_mirror)
        try_out(model.name)
        say(tr("{name} is ready. Notebooks that are open need no restart.").format(name=model.name))
    return 0


def try_out(name: str) -> None:
    """Ask the server itself, and not `connect`, so that no setting can get in the way."""
    remark(tr("Trying it"))
    url = f"{base_url(name)}/chat/completions"
    hello = {"model": name, "messages": [{"role": "user", "content": "Hi."}], "max_tokens": 4}
    try:
        answer = httpx2.post(url, json=hello, trust_env=False, timeout=None).json()
    except (httpx2.HTTPError, ValueError) as error:
        raise stopped(type(error).__name__) from None
    if "error" in answer:
        raise stopped(answer["error"]["message"])


def serve(name: str) -> None:
    url = base_url(name)
    print(url, flush=True)
    remark(f"Use that base URL with the model {name}, and any key. Ctrl-C stops serving.")
    with suppress(KeyboardInterrupt):
        with suppress(httpx2.HTTPError):
            while True:  # the server stays for as long as somebody asks it something
                httpx2.get(f"{url}/models", trust_env=False, timeout=60)
                time.sleep(5)
        raise ValueError("The server has stopped. Run the same command again, for a new base URL.")
