"""Which models are set up on this computer, and the way to the one server that runs them."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from ..advice import command, how_to_get
from ..i18n import joined, tr
from .errors import ModelError

NAMES = ("SmolLM2-1.7B-Instruct", "SmolLM3-3B", "SmolLM2-360M-Instruct")  # as we prefer them
SECONDS_TO_START = 120


def full_name(part: str) -> str:
    """One part of a model's name will do, such as `360M`."""
    wanted = f"-{part.strip().lower().removeprefix('huggingfacetb/')}-"
    found = [name for name in NAMES if wanted in f"-{name.lower()}-"]
    if len(found) != 1:
        refusal = tr("That is not the name of a local model. Choose from: {names}.")
        raise ValueError(refusal.format(names=", ".join(NAMES)))
    return found[0]


def home() -> Path:
    """A folder that holds our files and nothing else, so that removing them is safe."""
    chosen = os.environ.get("REACT_LITE_HOME", "").strip()
    cache = Path(chosen).expanduser() if chosen else user_cache_path("react-lite", appauthor=False)
    return cache.absolute() / "react-lite-local"


def installed() -> list[str]:
    """The set-up writes a model's receipt last, so a model that has one is whole."""
    return [name for name in NAMES if os.path.isfile(home() / f"{name}.json")]


def not_here(name: str) -> str:
    return joined(tr("{name} is not on this computer.").format(name=name), how_to_get(name))


def stopped(how: str) -> ModelError:
    message = tr(
        "The model on this computer stopped: {how}. Try again, which starts it again. If memory "
        "is short, close other programs. To check and repair the set-up, run: {command}\n"
        "Its log is {log}"
    )
    return ModelError(message.format(how=how, command=command("model"), log=home() / "server.log"))


def base_url(name: str) -> str:
    """Ask before each request: this starts the server, which leaves again when it is idle."""
    from filelock import FileLock  # slow to import

    if name not in installed():
        raise ModelError(not_here(name), "settings")
    with FileLock(home() / "start.lock"):
        process, end = None, time.monotonic() + SECONDS_TO_START
        while time.monotonic() < end and not (process and process.poll() is not None):
            if is_running():
                with suppress(FileNotFoundError):  # it writes this once it is listening
                    return (home() / "server.url").read_text(encoding="ascii")
            else:
                process = process or _start()
            time.sleep(0.05)
    raise stopped(tr("its server did not start"))


def is_running() -> bool:
    """The server holds a lock while it lives. Unlike a process id, a lock cannot go stale."""
    from filelock import FileLock, Timeout

    with suppress(Timeout), FileLock(home() / "server.lock", timeout=0):
        return False
    return True


def _start() -> subprocess.Popen[bytes]:
    (home() / "server.url").unlink(missing_ok=True)
    # On its own, so that neither Ctrl-C nor a kernel's restart takes it from the other kernels.
    apart = ("CREATE_NEW_PROCESS_GROUP", "CREATE_NO_WINDOW")  # on Windows
    with (home() / "server.log").open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "react_lite.local.server", home().parent],
            cwd=home(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in apart),
        )
