"""`--tools FILE.py`: make tools of the functions in a user's file."""

import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType

from ..tools import Tool, tool

MODULE = "user_tools"  # not the file's own name, which could be that of a real module


def load_tools(path: Path) -> list[Tool]:
    """The file's `@tool` objects or, if it has none, the public functions that it defines."""
    if not path.is_file():
        raise ValueError(f"There is no tools file at {path}.")
    module = sys.modules[MODULE] = ModuleType(MODULE)  # type hints are resolved through here
    filename = module.__file__ = str(path.resolve())
    sys.path.append(str(path.resolve().parent))  # so that it can import its neighbours
    try:
        names = vars(module)
        exec(compile(path.read_bytes(), filename, "exec"), names)
        found = [value for value in names.values() if isinstance(value, Tool)] or [
            value for name, value in names.items() if name[0] != "_" and _is_own_function(value)
        ]
        once_each = {id(value): value for value in found}  # an alias is not a second tool
        tools = [tool(value) for value in once_each.values()]
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == filename]
        raise ValueError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None
    if not tools:
        raise ValueError(f"{path} has no tools. Define a function whose name has no leading _.")
    return tools


def _is_own_function(value: object) -> bool:
    function = inspect.unwrap(value) if callable(value) else None  # through @cache and the like
    return inspect.isfunction(function) and function.__module__ == MODULE
