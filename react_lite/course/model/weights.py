"""Get a model's published files, and check that each is the very one that we recorded with."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
from socksio import SOCKSError

from ...i18n import tr
from ...local.store import sha256_of
from .catalogue import Download, LocalModel

HUB = "https://huggingface.co"
TRIES = 3  # in a row that bring nothing new


def is_right(path: Path, file: Download) -> bool:
    if path.suffix == ".json":  # git on Windows changes the line endings
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() == file.sha256
    return path.stat().st_size == file.size and sha256_of(path) == file.sha256


def check_folder(folder: Path, model: LocalModel) -> None:
    """A user's own files are only ever read."""
    for name, file in model.files.items():
        if not ((path := folder / name).is_file() and is_right(path, file)):
            raise ValueError(
                f"{path} is missing, or is not the file of HuggingFaceTB/{model.name} at "
                f"{model.revision[:7]}. It may be cut short, or only a Git LFS pointer."
            )


def download(model: LocalModel, folder: Path) -> Iterator[int]:
    """Carry on from what is already in the folder, and yield how many bytes are there."""
    done = 0
    for name, file in model.files.items():
        path = folder / name
        yield from (done + size for size in _whole_file(model, file, path))
        if not is_right(path, file):
            path.unlink()
            failure = tr(
                "{file} arrived damaged, and was deleted. Run the same command again. "
                "If it happens again, try another mirror in HF_ENDPOINT."
            )
            raise ValueError(failure.format(file=name))
        done += file.size


def _whole_file(model: LocalModel, file: Download, path: Path) -> Iterator[int]:
    hub = os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or HUB
    path.touch()
    failures, why = 0, "it sent too little"
    while (before := path.stat().st_size) < file.size:
        try:
            yield from _fetch(f"{hub}/HuggingFaceTB/{model.name}/resolve", model, file, path)
        except httpx2.HTTPStatusError as error:
            why = f"HTTP {error.response.status_code}"
        except (httpx2.HTTPError, httpx2.InvalidURL, SOCKSError) as error:
            why = type(error).__name__
        failures = 0 if path.stat().st_size > before else failures + 1
        if failures == TRIES:
            failure = tr(
                "Cannot download {file} from {host} ({why}). Check the network, or set HF_ENDPOINT "
                "to a mirror, or use --from FOLDER. The same command carries on from here."
            )
            host = urlsplit(hub).hostname or "HF_ENDPOINT"
            raise ValueError(failure.format(file=path.name, host=host, why=why))


def _fetch(base: str, model: LocalModel, file: Download, path: Path) -> Iterator[int]:
    headers = {"range": f"bytes={path.stat().st_size}-", "accept-encoding": "identity"}
    for revision in (model.revision, "main"):  # some mirrors hold only the newest
        url = f"{base}/{revision}/{path.name}"
        with httpx2.stream("GET", url, headers=headers, follow_redirects=True, timeout=60) as sent:
            if sent.status_code == 404 and revision != "main":
                continue
            sent.raise_for_status()
            with path.open("ab" if sent.status_code == 206 else "wb") as out:
                for content in sent.iter_bytes():
                    out.write(content)
                    yield out.tell()
                    if out.tell() > file.size:
                        break  # whatever this is, it must not fill the disk
            return
