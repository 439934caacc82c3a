"""Install Ollama from conda-forge, which has ready-made builds. It needs no conda."""

import asyncio
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import rattler
import yaml
from rattler.exceptions import SolverError

from ...i18n import tr
from ...local import store
from ...models.local import home

CHANNEL = "conda-forge"


def channel(mirror: str | None) -> str:
    """The mirror that was asked for, or else the one that conda itself would use."""
    base = mirror or os.environ.get("CONDA_CHANNEL_ALIAS")
    if not base and (condarc := Path.home() / ".condarc").is_file():
        settings = yaml.safe_load(condarc.read_bytes()) or {}
        listed = [url for url in settings.get("channels") or () if f"/{CHANNEL}/" in f"{url}/"]
        custom = (settings.get("custom_channels") or {}).get(CHANNEL)
        base = next(filter(None, [*listed, custom, settings.get("channel_alias")]), None)
    return re.sub(rf"(/{CHANNEL}(/.*)?)?/*$", f"/{CHANNEL}", base, count=1) if base else CHANNEL


def is_installed() -> bool:
    """Whether the install finished, and every program and library is as it was then."""
    with suppress(OSError):
        return (store.ollama_folder() / "receipt").read_text(encoding="ascii") == _checksums()
    return False


def install(mirror: str | None) -> None:
    folder, cache = store.ollama_folder(), home() / "conda"
    for unfinished in (folder, cache):
        shutil.rmtree(unfinished, ignore_errors=True)

    async def solve_and_install() -> None:
        records = await rattler.solve(
            [channel(mirror)],
            [f"ollama =={store.OLLAMA_VERSION} cpu*"],
            gateway=rattler.Gateway(cache),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, folder, cache_dir=cache, show_progress=False)

    try:
        asyncio.run(solve_and_install())
    except SolverError:
        failure = tr(
            "There is no ready-made Ollama for this computer ({platform}). Use your own: install "
            "it from ollama.com, run `ollama pull smollm2:1.7b`, and put these in .env:\n"
            "    REACT_LITE_PROVIDER=ollama\n    REACT_LITE_MODEL=smollm2:1.7b"
        )
        raise ValueError(failure.format(platform=rattler.Subdir.current())) from None
    except Exception as error:  # rattler's errors share no other base
        failure = tr(
            "Cannot get Ollama from conda-forge: {cause}\nCheck the network and the free disk "
            "space, or name a mirror with --conda-mirror URL. Then run the same command again."
        )
        raise ValueError(failure.format(cause=" ".join(str(error).split())[:300])) from None
    finally:
        shutil.rmtree(cache, ignore_errors=True)
    (folder / "receipt").write_text(_checksums(), encoding="ascii")


def _checksums() -> str:
    kinds = ("*.so*", "*.dylib", "*.dll")
    libraries = sorted(path for kind in kinds for path in store.ollama_folder().rglob(kind))
    return "\n".join(map(store.sha256_of, [store.ollama_program(), *libraries]))
