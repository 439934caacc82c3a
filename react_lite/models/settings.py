"""Which server to ask and with which key, from arguments, the environment and `.env`."""

import ipaddress
import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from .errors import ModelError
from .providers import GENERAL_KEY, Provider, find_provider, provider_at, provider_key


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    base_url: str = field(repr=False)  # it can hold a password
    model: str
    key: str = field(repr=False)
    key_variable: str  # where a key for this server is looked for

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.base_url).hostname or ""
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host == "localhost"
        return address.is_loopback or address.is_unspecified

    @property
    def host(self) -> str:
        """The address to show in messages, without any password."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2]


def is_offline() -> bool:
    """Tests and grading set this, so that nothing goes live whatever `.env` says."""
    return os.environ.get("REACT_LITE_OFFLINE", "") not in ("", "0")


def find_env_file() -> Path | None:
    folders = (Path.cwd(), *Path.cwd().parents)
    return next((folder / ".env" for folder in folders if (folder / ".env").is_file()), None)


def read_env_file(path: Path | None) -> dict[str, str]:
    if path is None:
        return {}
    from dotenv import dotenv_values

    try:
        values = dotenv_values(path, encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        raise ModelError(f"{path} is not UTF-8. Save it again as UTF-8.", "settings") from None
    return {name: value.strip() for name, value in values.items() if value and value.strip()}


def read_settings() -> dict[str, str]:
    """The environment, over the nearest `.env`. It is read afresh and never written."""
    if is_offline():
        return {}
    environment = {name: value.strip() for name, value in os.environ.items() if value.strip()}
    return read_env_file(find_env_file()) | environment


def find_endpoint(
    provider: str | None = None,
    base_url: str | None = None,
    model: str | None = None,
    api_key: str | None = None,
) -> Endpoint | None:
    """The server that these arguments and the settings choose, or None if they choose none."""
    settings = read_settings()
    set_provider = settings.get("REACT_LITE_PROVIDER", "")
    set_url, url = _trimmed(settings.get("REACT_LITE_BASE_URL")), _trimmed(base_url)
    # The settings describe one server. They say nothing about another that is asked for by name.
    same_provider = not provider or provider_key(provider) == provider_key(set_provider)
    described = same_provider and url in ("", set_url)
    if described:
        provider, url = set_provider, set_url
    if not (provider or url):
        return None
    if url:
        _check_url(url)
    preset = find_provider(provider) if provider else provider_at(url)
    url = url or preset.base_url

    variable = preset.key_variable_at(url)
    own_key = settings.get(variable) if variable != GENERAL_KEY else None
    general_key = settings.get(GENERAL_KEY) if described else None
    key = (api_key or own_key or general_key or "").strip()
    if described or not (set_provider or set_url):
        model = model or settings.get("REACT_LITE_MODEL")
    return _checked(Endpoint(preset, url, model or preset.model, key, variable))


def _trimmed(url: str | None) -> str:
    return (url or "").strip().rstrip("/").removesuffix("/chat/completions")


def _check_url(url: str) -> None:
    """The messages leave the URL out, since it can hold a password."""
    try:
        address = urlsplit(url)
        is_sound = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise ValueError(
            "The base URL must begin with http:// or https://, and name a host. "
            "A port must be a number, as in http://127.0.0.1:8080/v1."
        )
    if not url.isprintable() or any(mark in url for mark in " ?#"):
        raise ValueError("The base URL cannot hold a space, a ? or a #. Most end in /v1.")


def _checked(endpoint: Endpoint) -> Endpoint:
    provider, key = endpoint.provider, endpoint.key
    if is_offline() and (endpoint.base_url == provider.base_url or not endpoint.is_loopback):
        raise ModelError(
            "REACT_LITE_OFFLINE is set, as it is in tests and grading, so nothing goes live.",
            "settings",
        )
    if not key and provider.owns(endpoint.base_url):
        raise ModelError(
            f"{provider.name} needs an API key. Set {endpoint.key_variable} in the environment "
            "or in a file named .env.",
            "key",
        )
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise ModelError(
            "The API key holds a space or a character that is not ASCII, such as a Chinese "
            f"quotation mark. Copy it again into {endpoint.key_variable}.",
            "key",
        )
    return endpoint
