"""Where the set-up leaves Ollama and the models, for the server to find."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from ..models.local import home

OLLAMA_VERSION = "0.24.0"


def ollama_folder() -> Path:
    return home() / f"ollama-{OLLAMA_VERSION}"


def ollama_program() -> Path:
    return next(ollama_folder().rglob("ollama.exe"), ollama_folder() / "bin" / "ollama")


def receipt_path(name: str) -> Path:
    return home() / f"{name}.json"


def blob_path(sha256: str) -> Path:
    """Where Ollama looks for a file, which spares it a copy of its own."""
    return home() / "store" / "blobs" / f"sha256-{sha256}"


def checksum_of(name: str) -> str:
    """What the model's SHA-256 was when it was set up, or "" if its receipt does not say."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads(receipt_path(name).read_bytes())["sha256"])
    return ""


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_whole(name: str) -> bool:
    checksum = checksum_of(name)
    return blob_path(checksum).is_file() and sha256_of(blob_path(checksum)) == checksum
