"""Advice that works where it is shown: in a notebook, in a clone, or after `pip install`."""

import shutil
import sys
from pathlib import Path

from .i18n import tr

FORM = tr("the form in Start here (react_lite.widgets.GoLive)")


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def launcher() -> Path | None:
    """The `course.py` that set this Python up, if one did."""
    path = Path(sys.prefix).parent / "course.py"
    return path if path.is_file() and Path(sys.prefix).name == ".venv" else None


def command(words: str) -> str:
    """A `react-lite` command, as this user has to type it. A clone puts nothing on the PATH."""
    if path := launcher():
        return f"python {_quoted('course.py' if path.parent == Path.cwd() else str(path))} {words}"
    by_python = f"{_quoted(sys.executable)} -m react_lite"
    return f"{'react-lite' if shutil.which('react-lite') else by_python} {words}"


def _quoted(path: str) -> str:
    return f'"{path}"' if " " in path else path


def how_to_get(model: str) -> str:
    """The way to a real reply, from the model of this name on this computer."""
    chosen = tr('choose "This computer" in {form}.').format(form=FORM)
    typed = command(f"model {model}") + "\n     " + tr("(or set REACT_LITE_PROVIDER and its key)")
    return tr("Get a real reply with no key: ") + (chosen if in_notebook() else typed)
