"""Where replies come from, for the arguments of `connect` and the settings as they are now."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from .errors import ModelError
from .local import NAMES, full_name, installed, not_here
from .providers import LOCAL
from .recordings import DEFAULT_MODEL, Recordings, shipped, shipped_models
from .settings import Endpoint, find_endpoint, wants_recordings_only


@dataclass(frozen=True)
class Sources:
    """The recordings are tried first, and the endpoint gets what they lack."""

    recordings: Recordings | None = None
    endpoint: Endpoint | None = None
    record: bool = False
    bad_settings: str = ""  # why there is no endpoint. Only a request that needs one is told.

    @property
    def model(self) -> str:
        names = [each.model for each in (self.recordings, self.endpoint) if each]
        return names[0]


def choose_sources(
    read_settings: Callable[[], Mapping[str, str]],
    provider: str | None = None,
    base_url: str | None = None,
    model: str | None = None,
    api_key: str | None = None,
    replay_first: bool = False,
) -> Sources:
    is_shipped = model in shipped_models()
    recorded = model if model and is_shipped else DEFAULT_MODEL
    asked = None if replay_first and is_shipped else model
    try:
        settings = read_settings()
        endpoint = find_endpoint(provider, base_url, asked, api_key, settings)
    except (ModelError, ValueError) as error:
        if provider or base_url or not replay_first:
            raise
        return Sources(shipped(recorded), bad_settings=str(error))

    if endpoint is not None:
        if endpoint.provider is LOCAL:
            endpoint = replace(endpoint, model=_local_model(endpoint.model or model))
        return Sources(shipped(recorded) if replay_first else None, endpoint)

    # No provider is named: the recordings, and behind them a model on this computer.
    here = [] if wants_recordings_only(provider, settings) else installed()
    here = [name for name in here if model in (None, "", name)]
    local = Endpoint(LOCAL, "", here[0], "", "") if here else None
    if model and not is_shipped and local:
        return Sources(endpoint=local)
    if model and not is_shipped and model in NAMES:
        raise ValueError(not_here(model))
    return Sources(shipped(model or DEFAULT_MODEL), local)


def _local_model(name: str | None) -> str:
    return full_name(name) if name else next(iter(installed()), DEFAULT_MODEL)
