"""Our own copy of Ollama, which runs the models. A user's Ollama is never touched."""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import httpx2
import psutil

from ..advice import command
from ..models.errors import ModelError
from ..models.local import home
from . import store

SECONDS_TO_START = 60
# Ollama goes when the server does, even if that is killed: its end of this pipe then closes.
GUARD = """
import subprocess, sys, threading, psutil
ollama = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
def stop():
    sys.stdin.buffer.raw.read()
    for each in [*psutil.Process(ollama.pid).children(recursive=True), ollama]:
        each.kill()
threading.Thread(target=stop, daemon=True).start()
ollama.wait()
"""


class Ollama:
    """Started when it is first needed, and again if it has died."""

    def __init__(self) -> None:
        self.http = httpx2.Client(trust_env=False, timeout=None)
        self._guard: subprocess.Popen[bytes] | None = None
        self._checked: set[tuple[str, float]] = set()  # each file, and when it last changed
        self._lock = threading.Lock()

    def prepare(self, name: str) -> None:
        """Make sure that Ollama runs, and knows the model, and that the model is whole."""
        with self._lock:
            if self._guard is None or self._guard.poll() is not None:
                self._start()
            blob = store.blob_path(checksum := store.checksum_of(name))
            if blob.exists() and (checksum, blob.stat().st_mtime) in self._checked:
                return
            if not store.is_whole(name):
                cure = f"Repair it with: {command(f'model {name}')}"
                raise ModelError(f"{name} is damaged or missing. {cure}", "settings")
            files = {"model.gguf": f"sha256:{checksum}"}
            recipe = {"model": name, "files": files, "template": "{{ .Prompt }}", "stream": False}
            self.http.post("/api/create", json=recipe).raise_for_status()
            self._checked.add((checksum, blob.stat().st_mtime))

    def stop(self) -> None:
        if self._guard:
            self._guard.communicate()
        ours = str(store.ollama_program().resolve())
        for process in psutil.process_iter(["exe"]):  # a dead Ollama leaves its model running
            if process.info["exe"] == ours:
                with suppress(psutil.Error):
                    process.kill()

    def _start(self) -> None:
        self.stop()
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        self.http.base_url = httpx2.URL(f"http://{address}")
        self._guard = subprocess.Popen(
            [sys.executable, "-P", "-c", GUARD, store.ollama_program(), "serve"],
            stdin=subprocess.PIPE,
            env=_environment(address),
        )
        end = time.monotonic() + SECONDS_TO_START
        while self._guard.poll() is None and time.monotonic() < end:
            with suppress(httpx2.HTTPError, ValueError):
                # Any version will do: the build for Windows does not know its own.
                if "version" in self.http.get("/api/version", timeout=2).json():
                    return
            time.sleep(0.1)
        self.stop()
        raise ModelError("Ollama did not start")


def _environment(address: str) -> dict[str, str]:
    others = {name: value for name, value in os.environ.items() if not name.startswith("OLLAMA_")}
    libraries = [store.ollama_folder(), store.ollama_folder() / "Library" / "bin"]  # for Windows
    return others | {
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(home() / "store"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",  # or it would delete a model that it has not been told of yet
        "OLLAMA_KEEP_ALIVE": "10m",
        "OLLAMA_MAX_LOADED_MODELS": "1",
        "OLLAMA_NUM_PARALLEL": "1",
        **dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA"], str(home())),  # it writes keys
        "PATH": os.pathsep.join(map(str, [*libraries, os.environ.get("PATH", os.defpath)])),
    }
