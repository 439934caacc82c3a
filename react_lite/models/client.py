"""`connect`, and the model that it returns, which replays a request or sends it on."""

import os
import re
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic_core import from_json, to_json

from ..events import Reply
from ..i18n import joined, tr
from ..printing import printable
from . import wire
from .base import WATCHERS, Json, OnToken, Sent
from .errors import ModelError
from .misses import explain_miss
from .providers import LENGTH_LIMIT, LOCAL, UNNAMED
from .recordings import Recordings
from .settings import settings_reader
from .sources import Sources, choose_sources

if TYPE_CHECKING:  # these take most of a second to import
    from openai import OpenAI

    from .live import Server

RECORDED_LIMIT = 1024  # the length limit of the course's recordings
ONLY_THINKING = re.compile(r"(?s)\s*<think>(?>.*?</think>\s*|.*)")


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
    if timeout is not None and not timeout > 0:
        raise ValueError(f"timeout must be more than 0 seconds, not {timeout}.")
    if (record is not None) + (replay is not None) + replay_first > 1:
        raise ValueError("Give only one of record=, replay= and replay_first=.")
    given = {"temperature": temperature, "max_tokens": max_tokens, **(extra_body or {})}
    options = {name: value for name, value in given.items() if value is not None}
    if replay is not None:
        if not Path(replay).is_file():
            raise FileNotFoundError(f"There is no recordings file at {replay}.")
        mine = Recordings(replay, model)
        return ChatModel(lambda: Sources(mine), mine.shared_options() | options)

    arguments = (settings_reader(), provider, base_url, model, api_key, replay_first)
    sources = choose_sources(*arguments)
    if endpoint := sources.endpoint:
        from .live import Server  # now, so that no request waits for openai to load
    if record is not None:
        if endpoint is None:
            raise ValueError("record= needs a model to record. Name a provider or a base_url.")
        sources = Sources(mine := Recordings(record, endpoint.model), endpoint, record=True)
        if not endpoint.model and mine.model not in ("", UNNAMED):  # the server may have changed
            mine.check_model(Server(endpoint, timeout).only_model() or mine.model)
    # Unless the code has chosen, the settings choose, and may choose again at every request.
    is_fixed = provider or base_url or api_key or record is not None
    return ChatModel(lambda: sources if is_fixed else choose_sources(*arguments), options, timeout)


class ChatModel:
    def __init__(self, now: Callable[[], Sources], options: Json, timeout: float | None = None):
        self._sources_now, self.options, self._timeout = now, {"temperature": 0} | options, timeout
        self._server: Server | None = None
        self._connecting = threading.Lock()  # or runs that start together each open a server

    @property
    def name(self) -> str:
        sources = self._sources_now()
        return getattr(sources.recordings or sources.endpoint, "model", "") or UNNAMED

    @cached_property
    def client(self) -> "OpenAI":
        """A real `openai.OpenAI`, whose requests are replayed or sent as those of `reply` are."""
        from .live import client_over, respond

        return client_over(partial(respond, self._answer))

    def route(self, request: Json) -> Sent:
        """Where `reply` would get its answer from. Nothing is sent."""
        return _route(self._body(request), self._sources_now())

    def reply(self, request: Json, on_token: OnToken | None = None) -> Reply:
        body = self._body(request)
        if on_token:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        reply = self._reply(body, on_token)
        # A stop word also fires inside a model's reasoning, which leaves no reply at all.
        text = reply.text.strip()
        only_thought = ONLY_THINKING.fullmatch(text) if text else any(reply.reasoning.values())
        if body.get("stop") and only_thought and reply.finish_reason == "stop" and not reply.calls:
            again = self._reply({name: body[name] for name in body if name != "stop"}, on_token)
            return replace(again, usage=reply.usage + again.usage)
        return reply

    def _body(self, request: Json) -> Json:
        # Through JSON, so that it is a copy, and is just as a recording would hold it.
        body: Json = from_json(to_json({"model": self.name, **request, **self.options}))
        usual, shorter = ({"max_tokens": limit} | body for limit in (LENGTH_LIMIT, RECORDED_LIMIT))
        # Unless the user chose a limit, a recording counts whichever default it was made with.
        sources = self._sources_now()
        if (mine := sources.recordings) is None or mine.find(usual):
            return usual
        return shorter if mine.find(shorter) or not sources.endpoint else usual

    def _reply(self, body: Json, on_token: OnToken | None) -> Reply:
        with closing(self._answer(body)) as parts:
            for part in parts:
                match part:
                    case {"choices": [{"delta": dict(new)}, *_]} if on_token and wire.said(new):
                        on_token(wire.said(new))
        return wire.tidy(part)

    def _answer(self, request: Json) -> Generator[Json, None, None]:
        """Any chunks and then the whole reply, each marked with where it came from."""
        sources = self._sources_now()
        sent, owes_chunks = _route(request, sources), request.get("stream")
        for callback in (watchers := WATCHERS.get()):
            callback(sent)
        if sent.notice and sources.recordings and not (sources.record or watchers):
            _say_once(sent.notice)  # an edit may cost money or time
        with closing(self._fetch(request, sources, sent.source)) as parts:
            for part in parts:
                part["source"] = sent.source
                if part["object"] == wire.WHOLE:
                    sent.reply = wire.tidy(part)
                    yield from wire.split(part) if owes_chunks else ()
                owes_chunks = False
                yield part

    def _fetch(self, request: Json, sources: Sources, source: str) -> Generator[Json, None, None]:
        recordings, endpoint = sources.recordings, sources.endpoint
        if recordings and source == "recorded" and (found := recordings.find(request)):
            yield found | {"object": wire.WHOLE, "model": found.get("model") or recordings.model}
        elif endpoint:
            from .live import Server

            with self._connecting:
                if self._server is None or self._server.endpoint != endpoint:
                    self._server = Server(endpoint, self._timeout)
                server = self._server
            with closing(server.ask(request)) as parts:
                for part in parts:
                    if recordings and sources.record and part["object"] == wire.WHOLE:
                        recordings.add(request, dict(part), endpoint.model or part["model"])
                    yield part
        elif sources.bad_settings:
            why = tr("This request is not recorded, and the settings cannot be used.")
            raise ModelError(joined(why, sources.bad_settings), "settings")
        elif recordings:
            raise explain_miss(request, recordings)

    def __repr__(self) -> str:
        sources = self._sources_now()
        places = ["recordings"] if sources.recordings else []
        if endpoint := sources.endpoint:
            places.append(f"live at {endpoint.host}" if endpoint.base_url else "this computer")
        return f"<{printable(self.name)}: {', then '.join(places)}>"


def _route(request: Json, sources: Sources) -> Sent:
    if sources.recordings and sources.recordings.find(request):
        return Sent(request, "recorded")
    if (endpoint := sources.endpoint) is None:
        return Sent(request, "miss")
    why = tr("Not recorded. ") if sources.recordings else ""
    if endpoint.provider is LOCAL:
        where = tr("This goes to {} on this computer.").format(endpoint.model)
        return Sent(request, "local", why + where)
    return Sent(request, "live", why + tr("This goes live to {}.").format(endpoint.host))


@cache
def _say_once(notice: str) -> None:
    print(joined(notice, tr("So will others like it, with no more notice.")), file=sys.stderr)
