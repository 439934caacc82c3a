"""Read the Markdown and text files in a folder."""

import mimetypes
import os
import re
import textwrap
import unicodedata
import warnings
from pathlib import Path

from .chunks import MARKDOWN, Chunk, split

SUFFIXES = (*MARKDOWN, ".txt")
MAX_MB = 5


def read_folder(folder: str | os.PathLike[str]) -> list[Chunk]:
    """The chunks of every file in a folder and the folders inside it, or of one file."""
    top = Path(folder).expanduser().resolve(strict=True)
    base = top if top.is_dir() else top.parent
    found = {_normal(path.relative_to(base).as_posix()): path for path in _files(top)}
    names = sorted(name for name in found if name.lower().endswith(SUFFIXES))
    if sum(found[name].stat().st_size for name in names) > MAX_MB * 10**6:
        raise ValueError(f"{top} holds too much text: the limit is {MAX_MB} MB.")
    chunks = [chunk for name in names for chunk in split(_read(found[name]), name)]
    if not chunks:
        raise ValueError(f"{top} has no text in a file that ends in {', '.join(SUFFIXES)}.")
    kinds = {name: str(mimetypes.guess_type(name)[0]) for name in sorted(found.keys() - names)}
    if others := [name for name, kind in kinds.items() if not kind.startswith("image/")]:
        listed = textwrap.shorten(", ".join(others), 2000)
        warnings.warn(f"Not searched: {listed}. Save them as .md or .txt.", stacklevel=2)
    return chunks


def _files(path: Path) -> list[Path]:
    """Hidden names are left out, or Jupyter's checkpoints would give every passage twice."""
    if path.is_dir() and not path.is_symlink():  # a link to a folder could lead in a circle
        shown = [each for each in path.iterdir() if not each.name.startswith((".", "~$"))]
        return [file for each in shown for file in _files(each)]
    return [path]


def _read(path: Path) -> str:
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    if re.search("[\0\udc80-\udcff]", text):  # bytes that are not UTF-8, or the zeros of UTF-16
        raise ValueError(f"{path} is not UTF-8 text. Save it again as UTF-8.")
    return _normal(text)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)  # macOS may write é as two characters
