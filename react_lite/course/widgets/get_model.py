"""The form's button that gets a model. It runs the `model` command, and shows what that says."""

import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable

from ...advice import launcher
from ...i18n import tr


class Download:
    """`on_line` gets each line of progress. `on_end` gets "" or, after a failure, its cause."""

    def __init__(
        self, model: str, on_line: Callable[[str], None], on_end: Callable[[str], None]
    ) -> None:
        program = [str(path)] if (path := launcher()) else ["-P", "-m", "react_lite"]
        self._stopped = False
        self._process = subprocess.Popen(
            [sys.executable, *program, "model", model],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self.thread = threading.Thread(target=self._follow, args=(on_line, on_end), daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._stopped = True
        self._process.terminate()

    def _follow(self, on_line: Callable[[str], None], on_end: Callable[[str], None]) -> None:
        last = deque[str](maxlen=6)
        with self._process as process:
            for line in process.stdout or ():
                last.append(line)
                on_line(line.strip()[:100])
        cause = "".join(last).rpartition("react-lite: ")[2].strip() or tr("The set-up was ended.")
        if self._stopped:
            cause = tr("You stopped it. The same button continues from here.")
        on_end(cause if process.returncode else "")
