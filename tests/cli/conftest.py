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
def _empty_folder_and_no_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])  # --tools adds to it
    for name in list(os.environ):
        ours = name.startswith("REACT_LITE_") and name != "REACT_LITE_OFFLINE"
        if ours or name.endswith(("_API_KEY", "_COLOR")) or name.startswith("TTY_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("REACT_LITE_HOME", str(tmp_path / "cache"))  # with no model in it


@pytest.fixture
def cli(capfd, monkeypatch):
    """Run `react-lite` in this process, with `stdin` as the bytes of a pipe."""

    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(arg) for arg in args])
        out, err = (text.replace("\r\n", "\n") for text in capfd.readouterr())
        return Result(status, out, err)

    return run
