"""All that differs in a browser, which has no threads, timers, sockets or other programs.

The package knows nothing of this. The site's build makes it call `adapt` when it is imported.
"""

import re
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from types import SimpleNamespace
from typing import Any, NoReturn
from unittest.mock import patch

import httpx2

from react_lite.advice import FORM
from react_lite.course.practice import server
from react_lite.i18n import tr
from react_lite.models import ModelError

# Python looks at item 0 of this now and then, also inside a regular expression. A 2 is Ctrl-C.
ALARM = "ms => ({end: Date.now() + ms, get 0() { return Date.now() > this.end ? 2 : 0 }, set 0(_) { if (this[0]) this.end = Infinity }})"  # noqa: E501


def adapt() -> None:
    sys.modules["regex"] = SimpleNamespace(**vars(re) | {"compile": _compile})  # type: ignore[assignment]
    no_locks = SimpleNamespace(FileLock=lambda *_, **__: nullcontext(), Timeout=TimeoutError)
    sys.modules["filelock"] = no_locks  # type: ignore[assignment]
    warnings.filterwarnings("ignore", "The following transport option")  # the browser's own apply
    replacements = {
        "threading.Thread.start": _run_now,
        "threading.Thread.join": lambda *_: None,
        "threading.Timer.run": lambda timer: timer.function(),
        "httpx2_jsfetch.can_run_sync": lambda: False,  # or a click could run inside a request
        "react_lite.waiting._lasting_loop": _no_async_tools,
        "react_lite.models.live.TIMEOUT": 60,  # a request cannot be interrupted here
        "react_lite.models.live.unreachable": _blocked,
        "react_lite.models.misses.how_to_get": _way_to_a_model,
        "react_lite.course.practice.server.serving": _serving,
    }
    for target, replacement in replacements.items():
        patch(target, replacement).start()

    from react_lite.course.widgets import go_live

    go_live.CHOICES.remove(go_live.COMPUTER)
    go_live.ABOUT[go_live.HOSTED] = tr(
        "The key is kept in this browser's storage, and is sent only to the provider. Other pages "
        "on this site's host can read it. On a shared computer, press Forget the key when you "
        "leave."
    )


def _run_now(thread: threading.Thread) -> None:
    """Do a thread's work at once. Meanwhile it is the current thread, as the stepper expects."""
    with patch("threading.current_thread", lambda: thread):
        thread.run()


def _no_async_tools(*_: object) -> NoReturn:
    raise RuntimeError(tr("Async tools need the installed course. A browser cannot wait for one."))


def _way_to_a_model(model: str) -> str:
    return tr('Get a real reply: choose "A provider" in {form}.').format(form=FORM)


def _blocked(endpoint: Any, cause: str) -> ModelError:
    words = tr(
        "The browser could not reach {host}, or blocked the request. A provider must accept "
        "requests from web pages (CORS), and not all do. Check the address and the network, "
        "choose another provider, or install the course."
    )
    return ModelError(words.format(host=endpoint.host), "unreachable")


@contextmanager
def _serving(respond: server.Respond) -> Iterator[str]:
    """The capstone's scripted server, with no socket: every request is handed straight to it."""

    def handle(_: object, request: httpx2.Request) -> httpx2.Response:
        status, reply = server.answer(respond, request.url.path, request.read())
        return httpx2.Response(status, headers=server.HEADERS, json=reply)

    with patch("httpx2.HTTPTransport.handle_request", handle):
        yield "http://127.0.0.1/v1"


def _compile(pattern: str, flags: int) -> SimpleNamespace:
    """As much of `regex` as the regex lab uses, which is `re` with a time limit."""
    compiled = re.compile(pattern, flags)

    def finditer(text: str, timeout: float) -> list[re.Match[str]]:
        pyodide = import_module("pyodide_js")
        pyodide.setInterruptBuffer(import_module("pyodide.code").run_js(ALARM)(timeout * 1000))
        try:
            return list(compiled.finditer(text))
        except KeyboardInterrupt:
            raise TimeoutError from None
        finally:
            pyodide.setInterruptBuffer(None)

    return SimpleNamespace(
        groups=compiled.groups, groupindex=compiled.groupindex, finditer=finditer
    )
