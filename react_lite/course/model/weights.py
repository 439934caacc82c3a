"""Get a model's published files, and check that each is the very one that we recorded with."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
from socksio import SOCKSError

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
    for file in model.files:
        if not (path := folder / file.name).is_file():
            names = ", ".join(each.name for each in model.files)
            raise ValueError(
                f"{folder} has no {file.name}. For {model.name} it must hold: {names}."
            )
        if not is_right(path, file):
            raise ValueError(
                f"{path} is not the file of HuggingFaceTB/{model.name} at {model.revision[:7]}. "
                "It may be another model's, or cut short, or only a Git LFS pointer. Get it again."
            )


def download(model: LocalModel, file: Download, path: Path, show: Callable[[int], object]) -> None:
    """Carry on from what is already at `path`. `show` is told how many bytes are there."""
    hub = os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or HUB
    path.touch()
    failures = 0
    while (before := path.stat().st_size) < file.size:
        try:
            _fetch(f"{hub}/HuggingFaceTB/{model.name}/resolve", model, file, path, show)
            why = "it sent too little"
        except (httpx2.HTTPError, httpx2.InvalidURL, SOCKSError) as error:
            is_status = isinstance(error, httpx2.HTTPStatusError)
            why = str(error).partition(" for url")[0] if is_status else type(error).__name__
        failures = 0 if path.stat().st_size > before else failures + 1
        if failures == TRIES:
            raise ValueError(
                f"Cannot download {file.name} from {urlsplit(hub).hostname or 'HF_ENDPOINT'} "
                f"({why}). Check the network, or set HF_ENDPOINT to a mirror, or use --from "
                "FOLDER. The same command carries on from here."
            )
    show(file.size)
    if not is_right(path, file):
        path.unlink()
        raise ValueError(
            f"{file.name} arrived damaged, and was deleted. Run the same command again. "
            "If it happens again, try another mirror in HF_ENDPOINT."
        )


def _fetch(
    base: str, model: LocalModel, file: Download, path: Path, show: Callable[[int], object]
) -> None:
    headers = {"range": f"bytes={path.stat().st_size}-", "accept-encoding": "identity"}
    for revision in (model.revision, "main"):  # some mirrors hold only the newest
        url = f"{base}/{revision}/{file.name}"
        with httpx2.stream(
            "GET", url, headers=headers, follow_redirects=True, timeout=60
        ) as answer:
            if answer.status_code == 404 and revision != "main":
                continue
            answer.raise_for_status()
            with path.open("ab" if answer.status_code == 206 else "wb") as out:
                for content in answer.iter_bytes():
                    out.write(content)
                    show(out.tell())
                    if out.tell() > file.size:
                        break  # whatever this is, it must not fill the disk
            return
