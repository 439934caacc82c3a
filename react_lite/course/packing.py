"""A learner's work as one zip, to keep or to hand in."""

import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..models.settings import find_env_file, read_env_file
from .copying import cells_digest, ledger_of

FOLDER = re.compile(r"zh|(zh/)?(notebooks|examples|(exercises|docs)(/[^.][^/]*)*)")
WORK = re.compile(r"(zh/)?exercises/[^/]+|.+\.(ipynb|py)|progress\.json")
LITTER = re.compile(r"\.react-lite-.*|\.progress\.lock|\.ipynb_checkpoints|__pycache__|\.DS_Store")
INSTALLED = ("pyvenv.cfg", "conda-meta")  # an environment has one of these
SETTING = rb"""(API_KEY=|Bearer |(?i:api_?key)(?:: str)?[]\\"' ]*[=:,] *\\?["'])"""
LIKE_A_KEY = SETTING + rb"(?=[\w.-]*\d)[\w.-]{16,}|(?:\b|(?<=\\n))sk-[\w-]{20,}"


def pack(folder: Path) -> tuple[bytes, dict[str, list[str]]]:
    """The zip, and the names of what is new or changed: "packed", "left out" and "had a key"."""
    content, names, keys = io.BytesIO(), defaultdict(list), _keys(folder)
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in _changed(folder, folder, ledger_of(folder)):
            name = path.relative_to(folder).as_posix()
            is_work = WORK.fullmatch(name) and path.is_file() and not path.is_symlink()
            # Only text can be searched for a key, and text has no zero byte.
            if not is_work or path.name.startswith(".") or b"\0" in (mine := path.read_bytes()):
                names["left out"].append(name + _glimpse(path))
                continue
            mine, found = keys.subn(rb"\1KEY_REMOVED", mine)
            archive.writestr(name, mine)
            names["packed"].append(name)
            names["had a key"] += [name] if found else []
    return content.getvalue(), names


def _changed(folder: Path, top: Path, ledger: dict[str, str]) -> Iterator[Path]:
    """Any folder but the course's own, such as a virtual environment, is given whole."""
    for path in sorted(each for each in folder.iterdir() if not LITTER.fullmatch(each.name)):
        name = path.relative_to(top).as_posix()
        as_copied = name in ledger and (ledger[name], ledger.get(f"{name}#cells"))
        is_foreign = path.is_symlink() or any((path / each).exists() for each in INSTALLED)
        if FOLDER.fullmatch(name) and path.is_dir() and not is_foreign:
            yield from _changed(path, top, ledger)
        elif not (as_copied and cells_digest(path) in as_copied):
            yield path


def _glimpse(path: Path) -> str:
    inside = [*islice((each.name for each in path.rglob("*") if each.is_file()), 6)]
    return f"/ ({', '.join(inside[:5])}{', …' * len(inside[5:])})" if inside else ""


def _keys(folder: Path) -> re.Pattern[bytes]:
    places = [os.environ, *(read_env_file(find_env_file(each)) for each in (Path.cwd(), folder))]
    known = [at[name] for at in places for name in at if name.endswith(("KEY", "TOKEN", "SECRET"))]
    keys = [re.escape(os.fsencode(each)) for each in sorted(known, reverse=True) if len(each) >= 8]
    return re.compile(b"|".join([*keys, LIKE_A_KEY]))
