"""Set a model up, or remove it. Whatever stops a set-up, the next one carries on from there."""

import errno
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import psutil
from filelock import FileLock, Timeout

from ...advice import command
from ...files import write_whole
from ...local import server, store
from ...local.store import blob_path, checksum_of, receipt_path
from ...models.local import home, installed
from . import conda, weights
from .catalogue import GB, LocalModel
from .convert import convert

SPARE = 0.3 * GB  # for the runtime, and for its packages while they are unpacked


class Stages(Protocol):
    def __call__(self, title: str, size: int = 0) -> Callable[[int], object]:
        """Begin a stage of `size` bytes. What it returns is told how many of them are done."""


def set_up(model: LocalModel, source: Path | None, mirror: str | None, stage: Stages) -> None:
    with _alone(stage):
        if model.name in installed():
            stage("Checking the model that is here")
        if not (has_model := store.is_whole(model.name)):
            _forget(model)
            _check_room(model, source)
            if source:
                stage(f"Checking the files in {source}")
                weights.check_folder(source, model)
        if not conda.is_installed():
            stage(f"Installing Ollama {store.OLLAMA_VERSION}, about 25 MB")
            server.stop()
            conda.install(mirror)
        if not has_model:
            _convert(model, source or _download(model, stage), stage)
        shutil.rmtree(_workshop(model), ignore_errors=True)


def remove(model: LocalModel, stage: Stages) -> None:
    """Whatever is left of it, even half a download. The runtime goes with the last model."""
    with _alone(stage):
        server.stop()
        _forget(model)
        shutil.rmtree(_workshop(model), ignore_errors=True)
        if not installed():
            for folder in (store.ollama_folder(), home() / "store", home() / ".ollama"):
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _alone(stage: Stages) -> Iterator[None]:
    try:
        home().mkdir(parents=True, exist_ok=True)
        lock = FileLock(home() / "setup.lock")
        try:
            held = lock.acquire(timeout=0)
        except Timeout:
            stage("Waiting for another set-up, which is still running")
            held = lock.acquire()
        with held:
            yield
    except OSError as error:
        cure = "Make room" if error.errno in (errno.ENOSPC, None) else "Fix that"
        raise ValueError(
            f"The set-up in {home()} failed: {error}. {cure}, or set REACT_LITE_HOME to another "
            "folder. Then run the same command again."
        ) from None
    except MemoryError:
        raise ValueError("Memory ran out. Close other programs, and run this again.") from None


def _workshop(model: LocalModel) -> Path:
    return home() / f"{model.name}.unfinished"


def _forget(model: LocalModel) -> None:
    blob = blob_path(checksum_of(model.name))
    receipt_path(model.name).unlink(missing_ok=True)
    blob.unlink(missing_ok=True)


def _check_room(model: LocalModel, source: Path | None) -> None:
    if (memory := psutil.virtual_memory().total) < model.memory:
        raise ValueError(
            f"{model.name} needs {model.memory / GB:.1f} GB of memory, and this computer has "
            f"{memory / GB:.1f} GB. For smaller models, see: {command('model --list')}"
        )
    done = sum(path.stat().st_size for path in _workshop(model).glob("*"))
    needed = (0 if source else model.download_size) + model.disk + SPARE - done
    if (free := shutil.disk_usage(home()).free) < needed:
        raise ValueError(
            f"The set-up needs {needed / GB:.1f} GB more in {home()}, and {free / GB:.1f} GB is "
            "free. Make room, or set REACT_LITE_HOME to a folder on another disk."
        )


def _download(model: LocalModel, stage: Stages) -> Path:
    folder = _workshop(model)
    folder.mkdir(exist_ok=True)
    for file in model.files:
        show = stage(f"Downloading {file.name}", file.size)
        weights.download(model, file, folder / file.name, show)
    return folder


def _convert(model: LocalModel, source: Path, stage: Stages) -> None:
    draft = _workshop(model) / "model.gguf"
    draft.parent.mkdir(exist_ok=True)
    files = [source / file.name for file in model.files]
    convert(files, draft, stage("Converting", model.download_size))
    checksum = store.sha256_of(draft)
    blob_path(checksum).parent.mkdir(parents=True, exist_ok=True)
    draft.replace(blob_path(checksum))
    write_whole(receipt_path(model.name), json.dumps({"version": 1, "sha256": checksum}).encode())
