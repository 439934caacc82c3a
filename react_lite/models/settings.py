"""Which server to ask and with which key, from arguments, the environment and `.env`."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..i18n import tr
from .errors import ModelError
from .hiding import hide_keys, is_key
from .providers import GENERAL_KEY, LOCAL, Provider, find_provider, provider_at, provider_key

RECORDINGS_ONLY = "recordings"  # in place of a provider's name


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    base_url: str = field(repr=False)  # it can hold a password
    model: str
    key: str = field(repr=False)
    key_variable: str  # where a key for this server is looked for

    @property
    def is_loopback(self) -> bool:
        # The local model has no address until its server has started.
        host = "localhost" if self.provider is LOCAL else urlsplit(self.base_url).hostname or ""
        return re.fullmatch(r"localhost|127(\.\d+){3}|0\.0\.0\.0|::1?", host) is not None

    @property
    def host(self) -> str:
        """The address to show in messages, without any password."""
        return self.hide(urlsplit(self.base_url).netloc.rpartition("@")[2])

    def hide(self, text: str) -> str:
        """The text without this server's key or password."""
        return hide_keys(text, self.key, unquote(urlsplit(self.base_url).password or ""))


def is_offline() -> bool:
    """Tests and grading set this, so that nothing goes live whatever `.env` says."""
    return os.environ.get("REACT_LITE_OFFLINE", "") not in ("", "0")


def find_env_file(start: Path | None = None) -> Path | None:
    start = start or Path.cwd()
    folders = (start, *start.parents)
    return next((folder / ".env" for folder in folders if (folder / ".env").is_file()), None)


def read_env_file(path: Path | None) -> dict[str, str]:
    if path is None:
        return {}
    from dotenv import dotenv_values

    try:
        values = dotenv_values(path, encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        refusal = tr("{path} is not UTF-8. Save it again as UTF-8.").format(path=path)
        raise ModelError(refusal, "settings") from None
    return {name: value.strip() for name, value in values.items() if value and value.strip()}


def settings_reader() -> Callable[[], dict[str, str]]:
    """A function that gives today's environment, over the nearest `.env` as it is by then."""
    environment = {name: value.strip() for name, value in os.environ.items() if value.strip()}
    folder = Path.cwd()
    return lambda: {} if is_offline() else read_env_file(find_env_file(folder)) | environment


def read_settings() -> dict[str, str]:
    return settings_reader()()


def find_endpoint(
    provider: str | None = None,
    base_url: str | None = None,
    model: str | None = None,
    api_key: str | None = None,
    settings: Mapping[str, str] | None = None,
) -> Endpoint | None:
    """The server that these arguments and the settings choose, or None if they choose none."""
    settings = read_settings() if settings is None else settings
    set_provider = settings.get("REACT_LITE_PROVIDER", "")
    set_url, url = trim_url(settings.get("REACT_LITE_BASE_URL")), trim_url(base_url)
    # The settings describe one server. They say nothing about another that is asked for by name.
    same_provider = not provider or provider_key(provider) == provider_key(set_provider)
    described = same_provider and url in ("", set_url)
    if url and provider_key(set_provider) in (RECORDINGS_ONLY, LOCAL.name):
        set_provider = ""  # neither has an address, so the saved one is another server's
    if described:
        provider, url = set_provider, set_url
    if not (provider or url) or provider_key(provider or "") == RECORDINGS_ONLY:
        return None
    is_local = provider_key(provider or "") == LOCAL.name
    if described or not (set_provider or set_url or is_local):
        model = model or settings.get("REACT_LITE_MODEL")
    if is_local:
        return _checked(Endpoint(LOCAL, "", model or "", "", GENERAL_KEY))
    check_url(url := url or find_provider(provider or "").base_url)
    preset = find_provider(provider) if provider else provider_at(url)
    variable = preset.key_variable_at(url)
    own_key = settings.get(variable) if variable != GENERAL_KEY else None
    key = api_key or own_key or (described and settings.get(GENERAL_KEY)) or ""
    return _checked(Endpoint(preset, url, model or preset.model, key.strip(), variable))


def trim_url(url: str | None) -> str:
    return (url or "").strip().rstrip("/").removesuffix("/chat/completions")


def check_url(url: str) -> None:
    """The message leaves the URL out, since it can hold a password."""
    with suppress(ValueError):
        address = urlsplit(url)
        if re.fullmatch(r"https?://[^\0- ?#]+", url) and address.hostname and address.port != 0:
            return
    raise ValueError(tr("The base URL must begin with http:// or https://, then host:port/path."))


def _checked(endpoint: Endpoint) -> Endpoint:
    provider, key, variable = endpoint.provider, endpoint.key, endpoint.key_variable
    if is_offline() and (endpoint.base_url == provider.base_url or not endpoint.is_loopback):
        raise ModelError(tr("REACT_LITE_OFFLINE is set, so nothing goes live."), "settings")
    if not key and provider.owns(endpoint.base_url):
        missing = tr("{name} needs an API key. Set {variable} in the environment or in .env.")
        raise ModelError(missing.format(name=provider.name, variable=variable), "key")
    if not re.fullmatch("[!-~]*", key):
        damaged = tr("The API key holds a space or is not ASCII. Copy it again into {variable}.")
        raise ModelError(damaged.format(variable=variable), "key")
    if is_key(endpoint.model, key):
        misplaced = tr("The model's name looks like an API key. A key belongs in {variable}.")
        raise ModelError(misplaced.format(variable=variable), "settings")
    return endpoint
