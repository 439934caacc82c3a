"""The form's button that gets a model. It runs the `model` command, and keeps what that says."""

import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable

from ...advice import launcher
from ...i18n import language, tr


class Download:
    """`on_line` is called for each line of progress. `on_end` gets a failure's cause, or ""."""

    running: "Download | None" = None  # here, so that it outlives a cell that is run again

    def __init__(self, model: str, on_line: Callable[[], None], on_end: Callable[[str], None]):
        self.model, self.lines = model, deque([tr("Starting")], maxlen=6)
        program = [str(path)] if (path := launcher()) else ["-P", "-m", "react_lite"]
        plain = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        self._process = subprocess.Popen(
            [sys.executable, *program, "model", model],
            env=plain | {"REACT_LITE_LANG": language()},  # a kernel's own asks for escape codes
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        Download.running = self
        on_line()
        threading.Thread(target=self._follow, args=(on_line, on_end), daemon=True).start()

    @classmethod
    def stop(cls) -> None:
        if download := cls.running:
            download._process.terminate()

    def _follow(self, on_line: Callable[[], None], on_end: Callable[[str], None]) -> None:
        with self._process as process:
            for line in filter(str.strip, process.stdout or ()):
                self.lines.append(line.strip())
                on_line()
        Download.running = None
        cause = "\n".join(self.lines).partition("react-lite: ")[2] or self.lines[-1]
        on_end(cause if process.returncode else "")
