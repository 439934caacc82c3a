import os

import pytest


@pytest.fixture
def no_settings(tmp_path, monkeypatch):
    """An empty folder, on a computer with no settings, no keys and no local model."""
    for name in list(os.environ):
        if name.startswith("REACT_LITE_") or name.upper().endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("REACT_LITE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
