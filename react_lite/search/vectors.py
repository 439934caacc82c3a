"""Compare vectors, and keep them in a file so that a search can run with no model."""

import base64
import json
import math
import operator
import os
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path

from ..i18n import tr
from ..models.errors import RecordingMiss
from ..models.settings import is_offline
from . import embedding

Vector = Sequence[float]
Embed = Callable[[str], Vector]


def similarity(a: Vector, b: Vector) -> float:
    """The cosine: 1 for vectors that point the same way, and near 0 for unrelated ones."""
    if len(a) != len(b):
        raise ValueError(f"Vectors of {len(a)} and {len(b)} numbers come from different models.")
    # The sums are exact for whole numbers, so every machine ranks alike.
    ab, aa, bb = (float(sum(map(operator.mul, *pair))) for pair in [(a, b), (a, a), (b, b)])
    return ab / (math.sqrt(aa * bb) or 1)


class RecordedVectors:
    """`embed`, with a file in front of it. Only the very same text is a match."""

    def __init__(self, path: str | os.PathLike[str], record: bool = False) -> None:
        self.path, self.record = Path(path).expanduser(), record
        self.vectors = _read(self.path) if self.path.exists() or not record else {}

    def __call__(self, text: str) -> Vector:
        if text in self.vectors:
            return self.vectors[text]
        missing = tr("No vector is recorded for {text!r}, and a near match is never used.")
        missing = missing.format(text=text[:200])
        if not embedding.is_installed():
            ways = [embedding.how_to_install(), tr("Search by keywords only.")]
            raise RecordingMiss(missing, ways)
        if is_offline() and not self.record:
            ways = [tr("Unset REACT_LITE_OFFLINE, to use the extra `search`.")]
            raise RecordingMiss(missing, ways)
        vector = embedding.embed(text)
        if self.record:
            packed = base64.b64encode(array("b", vector)).decode()
            line = json.dumps({"text": text, "model": embedding.MODEL, "vector": packed})
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(f"{line}\n".encode())
            self.vectors[text] = vector
        return vector


def _read(path: Path) -> dict[str, Vector]:
    vectors: dict[str, Vector] = {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            vector = tuple(array("b", base64.b64decode(entry["vector"], validate=True)))
            if (entry["model"], len(vector)) != (embedding.MODEL, embedding.SIZE):
                raise ValueError
            vectors[entry["text"]] = vector
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"Line {number} of {path} was not made by `embed`.") from None
    return vectors
