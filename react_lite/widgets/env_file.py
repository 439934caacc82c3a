"""Write a provider's settings to `.env`, and take them out again."""

import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from dotenv.parser import parse_stream

from ..models.providers import CUSTOM, Provider
from ..models.settings import find_env_file, read_env_file

PROVIDER, MODEL, BASE_URL = "REACT_LITE_PROVIDER", "REACT_LITE_MODEL", "REACT_LITE_BASE_URL"
GENERAL_KEY = "REACT_LITE_API_KEY"


def env_path() -> Path:
    """The nearest `.env` within the course, or a new one at its top. `connect` finds either."""
    folders = (Path.cwd(), *Path.cwd().parents)
    tops = [folder for folder in folders if (folder / "course.py").is_file()]
    tops += [folder.parent for folder in folders if folder.name == "notebooks"]
    top, found = (*tops, Path.cwd())[0], find_env_file()
    return found if found and found.is_relative_to(top) else top / ".env"


def go_live(path: Path, provider: Provider, key: str, model: str, base_url: str) -> None:
    """An empty `key` keeps the one that was saved for the same server."""
    key, model, base_url = key.strip(), model.strip(), base_url.strip().rstrip("/")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise ValueError("The key holds a space or a character that is not ASCII. Copy it again.")
    if base_url or provider is CUSTOM:
        url = urlsplit(base_url)
        if url.scheme not in ("http", "https") or not url.hostname:
            raise ValueError("The base URL must begin with http:// or https://, and name a host.")
    usual_address = base_url in ("", provider.base_url)
    variable = provider.key_variable_at(base_url or provider.base_url)
    saved = read_env_file(path if path.is_file() else None)
    changes = {PROVIDER: "" if provider is CUSTOM else provider.name, BASE_URL: base_url}
    if any(saved.get(name, "") != value for name, value in changes.items()):
        changes[GENERAL_KEY] = ""  # it was for another server, and must not be sent to this one
    changes |= {MODEL: model, **({variable: key} if key else {})}
    known = saved | changes
    has_key = known.get(variable) or known.get(GENERAL_KEY) or os.environ.get(variable)
    if provider.hosted and usual_address and not has_key:
        raise ValueError(f"{provider.name} needs an API key.")
    update(path, changes)


def use_recordings(path: Path) -> None:
    """A provider's own key stays, so that going live again needs no pasting."""
    if found := find_env_file():  # if it lies above the course, an empty file will hide it
        read_env_file(found)  # refuses a file that is not UTF-8, and says so
        update(path, dict.fromkeys((PROVIDER, MODEL, BASE_URL), ""))


def update(path: Path, changes: Mapping[str, str]) -> None:
    """Set these names, remove those whose value is empty, and keep every other line."""
    path = path.resolve()
    old = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    text = ""
    for line in parse_stream(io.StringIO(old)):
        written = line.original.string
        blank_lines = written[: len(written) - len(written.lstrip("\n"))]
        text += blank_lines if line.key in changes else written
    text += "\n" if text and not text.endswith("\n") else ""
    text += "".join(f"{name}={_quoted(value)}\n" for name, value in changes.items() if value)
    # A temporary file is its owner's alone from the start, and replacing loses nothing half-way.
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".env.")
    try:
        with open(handle, "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _quoted(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
