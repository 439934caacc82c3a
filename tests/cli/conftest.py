import io
import os
import sys
from typing import NamedTuple

import pytest

from react_lite.__main__ import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def _offline_and_plain(no_settings, monkeypatch):
    monkeypatch.setenv("REACT_LITE_OFFLINE", "1")
    monkeypatch.setattr(sys, "path", [*sys.path])  # --tools adds to it
    for name in list(os.environ):
        if name.endswith("_COLOR") or name.startswith("TTY_"):
            monkeypatch.delenv(name)


@pytest.fixture
def cli(capfd, monkeypatch):
    """Run `react-lite` in this process, with `stdin` as the bytes of a pipe."""

    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(arg) for arg in args])
        out, err = (text.replace("\r\n", "\n") for text in capfd.readouterr())
        return Result(status, out, err)

    return run
