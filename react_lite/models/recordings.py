"""A file of requests, each with what a real model replied. docs/providers.md has the format."""

import codecs
import datetime
import hashlib
import json
import os
import tempfile
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..files import write_whole
from . import wire
from .base import Json
from .hiding import hide_keys

SHIPPED = Path(__file__).parent.parent / "recordings"
DEFAULT_MODEL = "SmolLM2-1.7B-Instruct"
DELIVERY = {"model", "stream", "stream_options", "user", "metadata", "store"}


def deciding_part(request: Json) -> Json:
    """What decides the reply. The model is left out too, since a file holds only one."""
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in wire.each_part(request, wire.without_echo).items()
        if name not in DELIVERY and value not in (None, [])
    }


def request_key(request: Json) -> str:
    return hashlib.sha256(json.dumps(deciding_part(request), sort_keys=True).encode()).hexdigest()


class Recordings:
    """One model's recordings. Several threads or processes may add to the file at once."""

    def __init__(self, path: str | os.PathLike[str], model: str | None = None) -> None:
        self.path, self.model = Path(path).resolve(), model or ""
        self.lines: dict[str, Json] = {}
        self._size = 0  # of the file, when it held just these lines
        self._catch_up()

    def find(self, request: Json) -> Json | None:
        key = request_key(request)
        return (self.lines.get(key) or self._catch_up().get(key, {})).get("response")

    def add(self, request: Json, response: Json, model: str) -> None:
        head = {"version": 1, "date": datetime.date.today().isoformat(), "model": model}
        line = json.dumps(head | {"request": request, "response": response}, ensure_ascii=False)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.lock():
            lines, key = self._catch_up(), request_key(request)
            self.check_model(model)
            if key not in lines:
                if self._size and not (old := self.path.read_bytes()).endswith(b"\n"):
                    write_whole(self.path, b"".join(row + b"\n" for row in _whole_rows(old)))
                with self.path.open("ab") as file:
                    file.write(line.encode(errors="backslashreplace") + b"\n")
                    self.lines, self._size = lines | {key: json.loads(line)}, file.tell()

    def shared_options(self) -> Json:
        """The settings, such as temperature, that every request in the file was made with."""
        others = dict.fromkeys(["messages", "tools", "stop"])
        each = [deciding_part(line["request"] | others) for line in self.lines.values()] or [{}]
        return {name: v for name, v in each[0].items() if all(e.get(name) == v for e in each)}

    def lock(self) -> AbstractContextManager[Any]:
        from filelock import FileLock

        digest = hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]
        return FileLock(Path(tempfile.gettempdir(), f"react-lite-{digest}.lock"))  # not to litter

    def _catch_up(self) -> dict[str, Json]:
        """The lines by key. The file is read again if someone else has written to it."""
        if (self.path.stat().st_size if self.path.exists() else 0) == self._size:
            return self.lines
        content, lines = self.path.read_bytes() if self.path.exists() else b"", dict[str, Json]()
        for number, row in enumerate(_whole_rows(content), 1):
            if row.strip():
                line = _parse(row, f"{self.path}, line {number}")
                self.check_model(line["model"])
                lines.setdefault(request_key(line["request"]), line)
        self.lines, self._size = lines, len(content)
        return lines

    def check_model(self, model: str) -> None:
        self.model = self.model or model
        if model != self.model:
            raise ValueError(f"{self.path}: {model!r} and {self.model!r} each need their own file.")


def _whole_rows(content: bytes) -> list[bytes]:
    """Half a last line, which a crash can have left, is no recording."""
    rows = content.removeprefix(codecs.BOM_UTF8).splitlines()
    if rows and rows[-1].startswith(b'{"version":') and not content.endswith(b"\n"):
        try:
            json.loads(rows[-1])
        except ValueError:
            rows.pop()
    return rows


def _parse(row: bytes, where: str) -> Json:
    with suppress(*wire.MISSHAPEN):
        line: Json = json.loads(row.decode())
        wire.tidy(line["response"])
        if line["version"] == 1 and line["model"] and line["request"]["messages"]:
            return line
    raise ValueError(f"{where} is not a version 1 recording in UTF-8. Delete or restore that line.")


def shipped_models() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.jsonl"))


@cache
def shipped(model: str) -> Recordings:
    if model not in shipped_models():
        raise ValueError(
            f"No provider is set, and there are no recordings of {hide_keys(model)!r}, only of: "
            f"{', '.join(shipped_models())}. To go live, set REACT_LITE_PROVIDER."
        )
    return Recordings(SHIPPED / f"{model}.jsonl", model)
