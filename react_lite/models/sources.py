"""Where replies come from, for the arguments of `connect` and the settings as they are now."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from .errors import ModelError
from .local import full_name, installed
from .providers import LOCAL, provider_key
from .recordings import DEFAULT_MODEL, Recordings, shipped, shipped_models
from .settings import RECORDINGS_ONLY, Endpoint, find_endpoint, is_offline, read_settings


@dataclass(frozen=True)
class Sources:
    """The recordings are tried first, and the endpoint gets what they lack."""

    recordings: Recordings | None = None
    endpoint: Endpoint | None = None
    record: bool = False
    bad_settings: str = ""  # why there is no endpoint. Only a request that needs one is told.


def choose_sources(
    read_settings: Callable[[], Mapping[str, str]],
    provider: str | None = None,
    base_url: str | None = None,
    model: str | None = None,
    api_key: str | None = None,
    replay_first: bool = False,
) -> Sources:
    recorded = model if model in shipped_models() else None
    try:
        settings, asked = read_settings(), None if replay_first and recorded else model
        endpoint = find_endpoint(provider, base_url, asked, api_key, settings)
    except (ModelError, ValueError) as error:
        if provider or base_url or not replay_first:
            raise
        return Sources(shipped(recorded or DEFAULT_MODEL), bad_settings=str(error))

    if endpoint and endpoint.provider is LOCAL:
        name = endpoint.model or model or next(iter(installed()), DEFAULT_MODEL)
        endpoint = replace(endpoint, model=full_name(name))
    if endpoint:
        return Sources(shipped(recorded or DEFAULT_MODEL) if replay_first else None, endpoint)

    # No provider is named: the recordings, and behind them a model on this computer.
    refused = provider_key(provider or settings.get("REACT_LITE_PROVIDER", "")) == RECORDINGS_ONLY
    here = [] if refused or is_offline() else [n for n in installed() if n == (model or n)]
    local = Endpoint(LOCAL, "", here[0], "", "") if here else None
    return Sources(shipped(model or DEFAULT_MODEL), local)


def has_provider() -> bool:
    """Whether a real model would answer what is not recorded: a provider, or one set up here."""
    sources = choose_sources(read_settings, replay_first=True)
    return bool(sources.endpoint or sources.bad_settings)
