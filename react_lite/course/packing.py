"""A learner's work as one zip, to keep or to hand in."""

import io
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

from .files import course_folder

NOT_WORK = ("docs", "examples", "README.zh.md", "__pycache__")


def pack(folder: Path) -> tuple[bytes, list[str]]:
    """The zip, and the names in it: what is new or changed. No hidden file, so no key."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in _files(folder):
            name, mine = path.relative_to(folder).as_posix(), path.read_bytes()
            original = course_folder() / name
            if not original.is_file() or _written(mine) != _written(original.read_bytes()):
                archive.writestr(name, mine)
        names = archive.namelist()
    return content.getvalue(), names


def _files(top: Path) -> Iterator[Path]:
    for path in sorted(top.iterdir(), key=lambda each: (each.is_dir(), each)):
        if not (path.name.startswith(".") or path.name in NOT_WORK or path.is_symlink()):
            yield from _files(path) if path.is_dir() else [path]


def _written(content: bytes) -> object:
    """A notebook that was only run has not been changed."""
    try:
        return ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError):
        return content
