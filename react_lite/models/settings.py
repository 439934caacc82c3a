"""Which server to ask and with which key, from arguments, the environment and `.env`."""

import ipaddress
import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from .errors import ModelError
from .providers import CUSTOM, Provider, find_provider


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    base_url: str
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
        """The address to show in messages: a URL can hold a password."""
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
    set_provider, set_url = settings.get("REACT_LITE_PROVIDER"), settings.get("REACT_LITE_BASE_URL")
    # The settings describe one server. They say nothing about another that is asked for by name.
    if provider:
        preset = find_provider(provider)
        described = (set_provider or "").lower().replace(".", "") == preset.name
    else:
        described = base_url in (None, set_url)
        preset = find_provider(set_provider) if set_provider and described else CUSTOM
    described = described and base_url in (None, set_url)
    url = (base_url or (set_url if described else None) or preset.base_url).strip().rstrip("/")
    if not url:
        return None
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
        raise ValueError("The base URL must begin with http:// or https://, and name a host.")

    # Many programs set OPENAI_API_KEY, and many servers call themselves "openai".
    elsewhere = preset.name == "openai" and url != preset.base_url
    variable = "REACT_LITE_API_KEY" if elsewhere or not preset.key_variable else preset.key_variable
    own_key = settings.get(variable) if variable == preset.key_variable else None
    general_key = settings.get("REACT_LITE_API_KEY") if described else None
    key = (api_key or own_key or general_key or "").strip()
    name = model or (settings.get("REACT_LITE_MODEL") if described else None) or preset.model
    return _checked(Endpoint(preset, url.removesuffix("/chat/completions"), name, key, variable))


def _checked(endpoint: Endpoint) -> Endpoint:
    provider, key = endpoint.provider, endpoint.key
    usual_address = endpoint.base_url == provider.base_url
    if is_offline() and (usual_address or not endpoint.is_loopback):
        raise ModelError(
            "REACT_LITE_OFFLINE is set, as it is in tests and grading, so nothing goes live.",
            "settings",
        )
    if not key and provider.hosted and usual_address:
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
