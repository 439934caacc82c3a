"""`--tools FILE.py`: make tools of the functions in a user's file."""

import importlib.util
import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType

from ..tools import Tool, tool

MODULE = "user_tools"  # not the file's own name, which could be that of a real module


def load_tools(path: Path) -> list[Tool]:
    """The file's `@tool` objects or, if it has none, the public functions that it defines."""
    names = vars(_run_file(path))
    found = [value for value in names.values() if isinstance(value, Tool)] or [
        value
        for name, value in names.items()
        if not name.startswith("_") and _is_own_function(value)
    ]
    if not found:
        raise ValueError(f"{path} has no tools. Define a function whose name has no leading _.")
    once_each = {id(value): value for value in found}  # an alias is not a second tool
    try:
        return [tool(value) for value in once_each.values()]
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path}: {error}") from None


def _is_own_function(value: object) -> bool:
    function = inspect.unwrap(value) if callable(value) else None  # through @cache and the like
    return inspect.isfunction(function) and function.__module__ == MODULE


def _run_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise ValueError(f"There is no tools file at {path}.")
    try:
        source = importlib.util.decode_source(path.read_bytes())  # as Python itself reads it
    except (SyntaxError, UnicodeDecodeError):
        source = None
    if source is None or "\0" in source:
        raise ValueError(f"{path} is not UTF-8. Save it again as UTF-8.")

    module = sys.modules[MODULE] = ModuleType(MODULE)  # type hints are resolved through here
    module.__file__ = str(path.resolve())
    sys.path.append(str(path.resolve().parent))  # so that it can import its neighbours
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise ValueError(_explain(error, path)) from None
    return module


def _explain(error: BaseException, path: Path) -> str:
    filename = str(path.resolve())
    if isinstance(error, SyntaxError) and error.filename == filename:
        return f"{path}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    place = f"{path}, line {lines[-1]}" if lines else str(path)
    return f"{place}: {type(error).__name__}: {error}"
