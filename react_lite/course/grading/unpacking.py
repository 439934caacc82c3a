"""List the files under a folder or in a zip. A zip is read in memory, and never extracted."""

import io
import sys
import zlib
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

MB = 1_000_000
MAX_FILE = 50 * MB
MAX_ZIP = (500 * MB, 100 * MB)  # the class's zip, and a student's inside it
MIN_ENTRY = 10_000  # what the smallest file counts as, so that their number is limited too
NOTEBOOK = (".ipynb", ".ipynb.json", ".ipynb.txt")  # a browser may add an ending
# Nobody means to hand these in, or hidden files. progress.json is the learner's own record.
LITTER = ("__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini", "progress.json")
EMPTY = "It is empty."
UTF8_NAME = 0x800  # among the flags of a zip's entry
CODE_PAGES = ("gbk", "cp950", "cp850")  # Chinese, traditional Chinese, Western Europe
BAD_ZIP = (BadZipFile, zlib.error, EOFError, OSError, ValueError, LookupError, RuntimeError)

Parts = tuple[str, ...]  # of a path. A zip counts as a folder, and a folder's last part is "".


@dataclass(frozen=True)
class File:
    parts: Parts
    content: bytes = b""
    problem: str = ""  # why it was not read


def files_at(path: Path, parts: Parts, encoding: str | None) -> list[File]:
    """`encoding` is that of the names in a zip which does not state its own."""
    if parts and path.is_symlink():  # it may lead to another's work, or to the instructor's
        return [File((*parts, "") if path.is_dir() else parts, problem="It is a link.")]
    try:
        if path.is_dir():
            inside = [each for each in sorted(path.iterdir()) if not _is_litter(each.name)]
            files = [f for each in inside for f in files_at(each, (*parts, each.name), encoding)]
            return files or [File((*parts, ""), problem=EMPTY)]
        if is_zip(path.name):
            return _Unzipper(encoding).files(path, parts, depth=0)
        problem = _why_not_read(path.name if path.is_file() else "", path.stat().st_size)
        return [File(parts, b"" if problem else path.read_bytes(), problem)]
    except OSError as error:
        problem = f"It could not be opened: {error.strerror}."
        return [File(parts if path.suffix else (*parts, ""), problem=problem)]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_litter(name: str) -> bool:
    return name in LITTER or name.startswith("._" if name.endswith(NOTEBOOK) else ".")


def _why_not_read(name: str, size: int) -> str:
    if not name.lower().endswith((*NOTEBOOK, ".py", ".zip")):
        return "Only notebooks, .py files and zips are read."
    return f"It is larger than {MAX_FILE // MB} MB." if size > MAX_FILE else ""


class _Unzipper:
    def __init__(self, encoding: str | None) -> None:
        self.encoding = encoding
        self.left = MAX_ZIP[0]  # for a zip and all the zips inside it

    def files(self, source: Path | io.BytesIO, parts: Parts, depth: int) -> list[File]:
        try:
            if depth == len(MAX_ZIP):
                raise ValueError(f"it lies inside {depth} other zips")
            with ZipFile(source) as archive:
                files = self._read(archive, parts, min(self.left, MAX_ZIP[depth]))
        except BAD_ZIP as error:
            return [File((*parts, ""), problem=f"It could not be unpacked: {error}.")]
        unpacked = []
        for file in files or [File((*parts, ""), problem=EMPTY)]:
            if is_zip(file.parts[-1]) and not file.problem:
                unpacked += self.files(io.BytesIO(file.content), file.parts, depth + 1)
            else:
                unpacked.append(file)
        return unpacked

    def _read(self, archive: ZipFile, parts: Parts, most: int) -> list[File]:
        encoding = self.encoding or _likely_encoding(archive, "/".join(parts))
        kept = [(_names(each, encoding), each) for each in archive.infolist()]
        filled = {(*names[:n], "") for names, _ in kept for n in range(len(names)) if names[n]}
        empty = {names for names, _ in kept if not names[-1]} - filled
        kept = [(names, entry) for names, entry in kept if names[-1]]
        sizes = [0 if _why_not_read(n[-1], e.file_size) else e.file_size for n, e in kept]
        if (size := sum(max(each, MIN_ENTRY) for each in sizes)) > most:
            raise ValueError(f"it holds over {most // MB} MB or {most // MIN_ENTRY:,} files")
        if len(dict(kept)) < len(kept):
            raise ValueError("two of its files have the same name")
        self.left -= size
        files = [_entry(archive, entry, parts + names) for names, entry in kept]
        return files + [File(parts + names, problem=EMPTY) for names in sorted(empty)]


def _entry(archive: ZipFile, entry: ZipInfo, parts: Parts) -> File:
    if problem := _why_not_read(parts[-1], entry.file_size):
        return File(parts, problem=problem)
    if entry.compress_type in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack with no limit
        try:
            with archive.open(entry) as stream:
                return File(parts, stream.read(entry.file_size))  # and no more than it declared
        except BAD_ZIP:
            pass
    return File(parts, problem="Its zip is damaged, has a password or is compressed unusually.")


def _likely_encoding(archive: ZipFile, name: str) -> str:
    """macOS writes names in UTF-8 without saying so, and Windows in its own code page."""
    unstated = [each.orig_filename for each in archive.infolist() if not each.flag_bits & UTF8_NAME]
    raw = "/".join(unstated).encode("cp437")
    odd = {page: sum(map(_is_odd, raw.decode(page, "replace"))) for page in ("utf-8", *CODE_PAGES)}
    # A short name in GBK, such as 谢强, may happen to be UTF-8 too. Windows is system 0.
    is_gbk = odd["utf-8"] > odd["gbk"] == 0 and archive.infolist()[0].create_system == 0
    if "\ufffd" not in raw.decode(errors="replace") and not is_gbk:
        return "utf-8"
    best = min(CODE_PAGES, key=odd.__getitem__)
    print(f"Names in {name!r} are read as {best}. --zip-encoding changes that.", file=sys.stderr)
    return best


def _is_odd(letter: str) -> bool:
    """A wrong code page gives symbols, and characters outside the common part of either table."""
    simplified, traditional = letter.encode("gb2312", "ignore"), letter.encode("big5", "ignore")
    is_latin = letter.isascii() or "À" <= letter <= "ÿ"
    return not (is_latin or b"\xb0" <= simplified < b"\xd8" or b"\xa4" <= traditional < b"\xc7")


def _names(entry: ZipInfo, encoding: str) -> Parts:
    path = entry.orig_filename
    if not entry.flag_bits & UTF8_NAME:
        path = path.encode("cp437").decode(encoding, "surrogateescape")
    *folders, name = path.replace("\\", "/").split("/")
    names = [*(each for each in folders if each.strip(".")), name]
    kept = tuple(takewhile(lambda each: not _is_litter(each), names))
    return kept if len(kept) == len(names) else (*kept, "")  # litter stands for its folder
