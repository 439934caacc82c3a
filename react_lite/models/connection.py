"""`connect`: choose where replies come from."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from .base import Json
from .recordings import COURSE_MODEL, Recordings, shipped, shipped_models
from .settings import Endpoint, find_endpoint, read_settings

if TYPE_CHECKING:
    from .client import ChatModel

DEFAULT_OPTIONS = {"temperature": 0, "max_tokens": 1024}
AUTHOR_TIMEOUT = 3600  # a model on a busy CPU is slow


def connect(
    provider: str | None = None,
    *,
    base_url: str | None = None,
    model: str | None = None,
    api_key: str | None = None,
    timeout: float = 300,
    temperature: float | None = None,
    max_tokens: int | None = None,
    extra_body: Json | None = None,
    record: str | os.PathLike[str] | None = None,
    replay: str | os.PathLike[str] | None = None,
    replay_first: bool = False,
) -> "ChatModel":
    """A model: the provider named here or in the settings, or else the course's recordings.

    `record` replays what a file holds and adds what it lacks. `replay` never goes live.
    `replay_first` prefers the course's recordings, and sends only a miss to the provider.
    `timeout` is the most seconds that one request may take, retries included.
    """
    from .client import ChatModel  # here, because importing openai takes most of a second

    if not timeout > 0:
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
        options = DEFAULT_OPTIONS | mine.shared_options() | chosen
        return ChatModel(mine.model, options, recordings=mine)

    picks_shipped = replay_first and model in shipped_models()
    endpoint = find_endpoint(provider, base_url, None if picks_shipped else model, api_key)
    if record is not None:
        if endpoint is None:
            raise ValueError("record= needs a model to record. Name a provider or a base_url.")
        mine = Recordings(record, endpoint.model)
        return ChatModel(endpoint.model, options, endpoint, timeout, mine, record=True)
    if endpoint is not None and not replay_first:
        return ChatModel(endpoint.model, options, endpoint, timeout)

    course = shipped(model if model and (picks_shipped or not endpoint) else COURSE_MODEL)
    if author := _authors_server(course.model):
        return ChatModel(course.model, options, author, AUTHOR_TIMEOUT, course, record=True)
    return ChatModel(course.model, options, endpoint, timeout, course)


def has_provider() -> bool:
    """Whether the environment or `.env` names a provider, so that `connect()` would go live."""
    return bool(read_settings().keys() & {"REACT_LITE_PROVIDER", "REACT_LITE_BASE_URL"})


def _authors_server(model: str) -> Endpoint | None:
    """scripts/record.py names a server for each model, to record what the course lacks."""
    url = json.loads(os.environ.get("REACT_LITE_AUTHOR", "{}")).get(model)
    return find_endpoint(base_url=url, model=model) if url else None
