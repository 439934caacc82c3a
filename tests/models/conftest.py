import os
import socket
import sys
import time
from contextlib import ExitStack

import pytest

from react_lite import connect
from react_lite.models import misses, recordings
from tests.mock_server import MockServer
from tests.models.asking import ask


@pytest.fixture(autouse=True)
def isolated(no_settings, monkeypatch, tmp_path):
    """No setting of this machine's is seen, and no connection can leave it.

    Waits between retries are skipped, and listed in what this returns.
    """
    for name in list(os.environ):
        if name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("REACT_LITE_OFFLINE", "1")
    (tmp_path / ".env").touch()  # ends the search for one

    look_up = socket.getaddrinfo

    def only_here(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"A test tried to reach {host}.")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_here)
    waits, sleep = [], time.sleep

    def hurry(seconds):
        if sys._getframe(1).f_globals["__name__"].startswith("openai."):
            waits.append(seconds)
        else:
            sleep(seconds)

    monkeypatch.setattr(time, "sleep", hurry)
    return waits


@pytest.fixture
def online(isolated, monkeypatch):
    """Settings count, as they do outside the tests."""
    monkeypatch.delenv("REACT_LITE_OFFLINE")


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda *script, **options: servers.enter_context(MockServer(*script, **options))


@pytest.fixture
def dead_port():
    """A port of our own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(params=[None, lambda text: None], ids=["whole", "streamed"])
def on_token(request):
    return request.param


@pytest.fixture
def course(serve, monkeypatch, tmp_path):
    """One scripted reply, in a temporary folder that stands in for the shipped recordings."""
    path = tmp_path / "shipped" / f"{recordings.DEFAULT_MODEL}.jsonl"
    url = serve("Scripted.").url
    ask(connect(base_url=url, model=recordings.DEFAULT_MODEL, max_tokens=1024, record=path))
    for module in (recordings, misses):
        monkeypatch.setattr(module, "SHIPPED", path.parent)
    recordings.shipped.cache_clear()
    yield path
    recordings.shipped.cache_clear()
