"""Install Ollama from conda-forge, which has ready-made builds. It needs no conda."""

import asyncio
import os
import shutil
from contextlib import suppress
from pathlib import Path

import rattler
import yaml
from rattler.exceptions import SolverError

from ...local.store import OLLAMA_VERSION, ollama_folder, ollama_program, sha256_of
from ...models.local import home

CHANNEL = "conda-forge"
NO_BUILD = """\
There is no ready-made Ollama {version} for this computer ({platform}).
Use your own: install it from ollama.com, run `ollama pull smollm2:1.7b`, and put these in .env:
    REACT_LITE_PROVIDER=ollama
    REACT_LITE_MODEL=smollm2:1.7b"""


def channel(mirror: str | None) -> str:
    """The mirror that was asked for, or else the one that conda itself would use."""
    settings = {}
    with suppress(FileNotFoundError, yaml.YAMLError, TypeError, ValueError):
        settings = dict(yaml.safe_load((Path.home() / ".condarc").read_bytes()))
    custom = settings.get("custom_channels") or {}
    chosen = (mirror, os.environ.get("CONDA_CHANNEL_ALIAS"), custom.get(CHANNEL))
    base = next(filter(None, [*chosen, settings.get("channel_alias")]), "")
    return f"{base.rstrip('/').removesuffix(f'/{CHANNEL}')}/{CHANNEL}" if base else CHANNEL


def is_installed() -> bool:
    """Whether the install finished, and every program and library is as it was then."""
    with suppress(OSError):
        return (ollama_folder() / "receipt").read_text(encoding="ascii") == _checksums()
    return False


def install(mirror: str | None) -> None:
    cache = home() / "conda"
    for unfinished in (ollama_folder(), cache):
        shutil.rmtree(unfinished, ignore_errors=True)

    async def solve_and_install() -> None:
        records = await rattler.solve(
            [channel(mirror)],
            [f"ollama =={OLLAMA_VERSION} cpu*"],
            gateway=rattler.Gateway(cache),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, ollama_folder(), cache_dir=cache, show_progress=False)

    try:
        asyncio.run(solve_and_install())
    except SolverError:
        platform = rattler.Subdir.current()
        raise ValueError(NO_BUILD.format(version=OLLAMA_VERSION, platform=platform)) from None
    except Exception as error:  # rattler's errors share no other base
        raise ValueError(
            f"Cannot get Ollama from {CHANNEL}: {' '.join(str(error).split())[:300]}\n"
            "Check the network and the free disk space, or name a mirror with --conda-mirror URL. "
            "Then run the same command again."
        ) from None
    finally:
        shutil.rmtree(cache, ignore_errors=True)
    (ollama_folder() / "receipt").write_text(_checksums(), encoding="ascii")


def _checksums() -> str:
    libraries = (
        path for kind in ("so*", "dylib", "dll") for path in ollama_folder().rglob(f"*.{kind}")
    )
    return "\n".join(sha256_of(path) for path in [ollama_program(), *sorted(libraries)])
