"""Write to `.env` where replies should come from. No choice loses a key, model or address."""

import io
import os
from pathlib import Path
from urllib.parse import urlsplit

from dotenv.parser import parse_stream

from ...files import write_whole
from ...i18n import tr
from ...models import providers
from ...models.hiding import is_key
from ...models.providers import CUSTOM, GENERAL_KEY, LOCAL, PROVIDERS, Provider
from ...models.recordings import DEFAULT_MODEL
from ...models.settings import RECORDINGS_ONLY, check_url, find_env_file, read_env_file, trim_url

PROVIDER, MODEL, BASE_URL = "REACT_LITE_PROVIDER", "REACT_LITE_MODEL", "REACT_LITE_BASE_URL"
LAST_PROVIDER = "GO_LIVE_PROVIDER"  # while the recordings or this computer are chosen


def env_path() -> Path:
    """The nearest `.env` within the course, or a new one at its top. `connect` finds either."""
    folders = (Path.cwd(), *Path.cwd().parents)
    tops = [folder for folder in folders if (folder / "course.py").is_file()]
    editions = [folder.parent for folder in folders if folder.name == "notebooks"]
    tops += [each.parent if each.name == "zh" else each for each in editions]
    top, found = (*tops, Path.cwd())[0], find_env_file()
    return found if found and found.is_relative_to(top) else top / ".env"


def read(path: Path) -> dict[str, str]:
    return read_env_file(path if path.is_file() else None)


def saved_provider(saved: dict[str, str]) -> Provider | None:
    """The provider that is chosen or was last, by its name, or else its address, or its key."""
    name = providers.provider_key(saved.get(PROVIDER, ""))
    name = saved.get(LAST_PROVIDER, "") if name in (RECORDINGS_ONLY, LOCAL.name) else name
    by_address = providers.provider_at(saved[BASE_URL]) if BASE_URL in saved else None
    by_key = next((each for each in PROVIDERS.values() if each.key_variable in saved), None)
    return PROVIDERS.get(name) or by_address or by_key


def saved_for(saved: dict[str, str], provider: Provider) -> list[str]:
    """The model and the address that this provider was last given."""
    return [(saved | _set_aside(saved)).get(name, "") for name in _own_names(provider)]


def _own_names(provider: Provider) -> list[str]:
    return [f"GO_LIVE_{provider.name.upper()}_{what}" for what in ("MODEL", "BASE_URL")]


def _set_aside(saved: dict[str, str]) -> dict[str, str]:
    """What is in use, under its provider's own names, where the next choice cannot overwrite it."""
    last = saved_provider(saved)
    model, address = _own_names(last or CUSTOM)
    if providers.provider_key(saved.get(PROVIDER, "")) == LOCAL.name:
        model = _own_names(LOCAL)[0]
    aside = {model: saved.get(MODEL, ""), address: saved.get(BASE_URL, "")}
    return aside | {LAST_PROVIDER: last.name if last else ""}


def key_names(saved: dict[str, str], provider: Provider, base_url: str) -> list[str]:
    """The saved keys that a request to this provider could carry."""
    own = provider.key_variable_at(base_url or provider.base_url)
    return [name for name in dict.fromkeys((own, GENERAL_KEY)) if name in saved]


def use_provider(path: Path, provider: Provider, key: str, model: str, base_url: str) -> None:
    """An empty `key` or `model` keeps the one that is saved."""
    key, model, base_url, saved = key.strip(), model.strip(), trim_url(base_url), read(path)
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise ValueError(tr("The key holds a space, or a character that is not ASCII."))
    if is_key(model, key):
        raise ValueError(tr("The Model field held an API key. Paste it under API key."))
    if base_url or provider is CUSTOM:
        check_url(base_url)
    url, before = base_url or provider.base_url, saved_provider(saved)
    old_url = saved.get(BASE_URL, before.base_url if before else "")
    variable = provider.key_variable_at(url)
    changes = _set_aside(saved) | dict.fromkeys([*_own_names(provider), LAST_PROVIDER], "")
    changes |= {PROVIDER: "" if provider is CUSTOM else provider.name, BASE_URL: base_url}
    changes[MODEL] = model or saved_for(saved, provider)[0]
    if key:
        changes[variable] = key
    elif key_names(saved, provider, base_url) == [GENERAL_KEY]:
        if urlsplit(url.lower())[:2] != urlsplit(old_url.lower())[:2]:  # the scheme and the host
            raise ValueError(tr("The saved key is another server's. Paste a key, or forget it."))
    elif provider.owns(url) and not (variable in saved or os.environ.get(variable)):
        raise ValueError(tr("{provider} needs an API key.").format(provider=provider.name))
    update(path, changes)


def use_recordings(path: Path) -> None:
    """A key stays, with its address, so that going live again needs no pasting."""
    saved = read(path)
    model = saved_for(saved, saved_provider(saved) or CUSTOM)[0]
    update(path, _set_aside(saved) | {PROVIDER: RECORDINGS_ONLY, MODEL: model})


def use_local(path: Path, model: str) -> None:
    """With no model named, each cell gets the one that it was recorded with."""
    model = "" if model == DEFAULT_MODEL else model
    update(path, _set_aside(read(path)) | {PROVIDER: LOCAL.name, MODEL: model})


def update(path: Path, changes: dict[str, str]) -> None:
    """Set these names, remove those whose value is empty, and keep every other line."""
    saved = read(path)
    changes = {name: value for name, value in changes.items() if value != saved.get(name, "")}
    old = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    text = ""
    for line in parse_stream(io.StringIO(old)):
        written = line.original.string
        blank_lines = written[: len(written) - len(written.lstrip("\n"))]
        text += blank_lines if line.key in changes else written
    text += "\n" if text and not text.endswith("\n") else ""
    text += "".join(f"{name}={_quoted(value)}\n" for name, value in changes.items() if value)
    write_whole(path, text.encode(), private=True)


def _quoted(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
