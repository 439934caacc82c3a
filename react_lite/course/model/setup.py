"""Set a model up, or remove it. Whatever stops a set-up, the next one carries on from there."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from ...advice import command
from ...cli.screen import remark
from ...files import write_whole
from ...i18n import tr
from ...local import server, store
from ...models.local import home, installed
from . import conda, weights
from .catalogue import GB, LocalModel
from .convert import convert
from .progress import follow

SPARE = 0.3 * GB  # for the runtime, and for its packages while they are unpacked


def set_up(model: LocalModel, source: Path | None, mirror: str | None) -> None:
    with _alone():
        remark(tr("Checking what is already here"))
        if not (has_model := store.is_whole(model.name)):
            _forget(model)
            _check_room(model, source)
            if source:
                weights.check_folder(source, model)
        if not conda.is_installed():
            remark(tr("Installing Ollama, about 25 MB"))
            server.stop()
            conda.install(mirror)
        if not has_model:
            _workshop(model).mkdir(exist_ok=True)
            if source is None:
                source = _workshop(model)
                follow(tr("Downloading"), weights.download(model, source), model.download_size)
            _convert(model, source)
        shutil.rmtree(_workshop(model), ignore_errors=True)


def remove(model: LocalModel) -> None:
    """Whatever is left of it, even half a download. The runtime goes with the last model."""
    with _alone():
        server.stop()
        _forget(model)
        shared = (
            [] if installed() else [store.ollama_folder(), home() / "store", home() / ".ollama"]
        )
        for folder in (_workshop(model), *shared):
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _alone() -> Iterator[None]:
    try:
        lock = FileLock(home() / "setup.lock")  # which also makes the folder
        try:
            held = lock.acquire(timeout=0)
        except Timeout:
            remark(tr("Waiting for another set-up, which is still running"))
            held = lock.acquire()
        with held:
            yield
    except (OSError, MemoryError) as error:
        failure = tr(
            "The set-up in {folder} failed: {cause}. Fix that, or set REACT_LITE_HOME to another "
            "folder. Then run the same command again."
        )
        raise ValueError(failure.format(folder=home(), cause=str(error) or repr(error))) from None


def _workshop(model: LocalModel) -> Path:
    return home() / f"{model.name}.unfinished"


def _forget(model: LocalModel) -> None:
    blob = store.blob_path(store.checksum_of(model.name))
    store.receipt_path(model.name).unlink(missing_ok=True)
    blob.unlink(missing_ok=True)


def _check_room(model: LocalModel, source: Path | None) -> None:
    if (memory := psutil.virtual_memory().total) < model.memory:
        refusal = tr(
            "This model needs {needed:.1f} GB of memory, and this computer has {has:.1f} GB. "
            "For smaller models, see: {command}"
        ).format(needed=model.memory / GB, has=memory / GB, command=command("model --list"))
        raise ValueError(refusal)
    done = sum(path.stat().st_size for path in _workshop(model).glob("*"))
    needed = (0 if source else model.download_size) + model.disk + SPARE - done
    if (free := shutil.disk_usage(home()).free) < needed:
        cause = tr("it needs {needed:.1f} GB more on the disk, and {free:.1f} GB is free")
        raise OSError(cause.format(needed=needed / GB, free=free / GB))


def _convert(model: LocalModel, source: Path) -> None:
    draft = _workshop(model) / "model.gguf"
    follow(tr("Converting"), convert(source, model.files, draft), model.download_size)
    blob = store.blob_path(checksum := store.sha256_of(draft))
    blob.parent.mkdir(parents=True, exist_ok=True)
    draft.replace(blob)
    receipt = json.dumps({"version": 1, "sha256": checksum})
    write_whole(store.receipt_path(model.name), receipt.encode())
