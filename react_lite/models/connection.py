"""`connect`: choose where replies come from."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from .base import Json
from .local import installed
from .recordings import Recordings
from .settings import read_settings, settings_reader, wants_recordings_only
from .sources import Sources, choose_sources

if TYPE_CHECKING:
    from .client import ChatModel

DEFAULT_OPTIONS = {"temperature": 0, "max_tokens": 1024}


def connect(
    provider: str | None = None,
    *,
    base_url: str | None = None,
    model: str | None = None,
    api_key: str | None = None,
    timeout: float | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
    extra_body: Json | None = None,
    record: str | os.PathLike[str] | None = None,
    replay: str | os.PathLike[str] | None = None,
    replay_first: bool = False,
) -> "ChatModel":
    """A model: the provider named here or in the settings, or else the shipped recordings.

    With no provider, what was not recorded goes to the model on this computer, if there is one.
    `record` replays what a file holds and adds what it lacks. `replay` never goes live.
    `replay_first` prefers the shipped recordings, and sends only a miss to the provider.
    `timeout` is the most seconds that one request may take, retries included.
    """
    from .client import ChatModel  # here, because importing openai takes most of a second

    if timeout is not None and not timeout > 0:
        raise ValueError(f"timeout must be more than 0 seconds, not {timeout}.")
    if replay is not None and (record is not None or replay_first):
        raise ValueError("replay= reads one file. It goes with neither record= nor replay_first=.")
    if record is not None and replay_first:
        raise ValueError("record= already replays first, from its own file. Drop replay_first=.")
    chosen = {"temperature": temperature, "max_tokens": max_tokens, **(extra_body or {})}
    chosen = {name: value for name, value in chosen.items() if value is not None}
    options = DEFAULT_OPTIONS | chosen

    if replay is not None:
        if not Path(replay).is_file():
            raise FileNotFoundError(f"There is no recordings file at {replay}.")
        mine = Recordings(replay, model)
        return ChatModel(lambda: Sources(mine), DEFAULT_OPTIONS | mine.shared_options() | chosen)

    sources_now = partial(
        choose_sources, settings_reader(), provider, base_url, model, api_key, replay_first
    )
    sources = sources_now()
    if record is not None:
        if (endpoint := sources.endpoint) is None:
            raise ValueError("record= needs a model to record. Name a provider or a base_url.")
        sources = Sources(Recordings(record, endpoint.model), endpoint, record=True)
    # Unless the code has chosen, the settings choose, and may choose again at every request.
    is_fixed = provider or base_url or api_key or record is not None
    return ChatModel((lambda: sources) if is_fixed else sources_now, options, timeout)


def has_provider() -> bool:
    """Whether a real model would answer what is not recorded: a provider, or one set up here."""
    settings = read_settings()
    is_named = settings.keys() & {"REACT_LITE_PROVIDER", "REACT_LITE_BASE_URL"}
    return not wants_recordings_only(None, settings) and bool(is_named or installed())
