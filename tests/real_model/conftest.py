"""These tests ask a real model, so they run only with --real-model."""

import os
import shutil

import pytest

from react_lite.local import store
from react_lite.models import local


@pytest.fixture(scope="session")
def name(request):
    if (wanted := request.config.getoption("--real-model")) is None:
        pytest.skip(
            "needs a real model, and tests download none. Run `python course.py model 360M`, "
            "then `python course.py test tests/real_model --real-model=360M`"
        )
    name = local.full_name(wanted)
    assert name in local.installed(), local.not_here(name)
    return name


@pytest.fixture(scope="module")
def own_home(name, tmp_path_factory):
    """A copy of the set-up, which the tests may stop and break while the real one is in use."""
    from react_lite.local import server

    def places():
        return store.ollama_folder(), store.receipt_path(name), store.blob_path(checksum)

    checksum = store.checksum_of(name)
    real = places()
    with pytest.MonkeyPatch.context() as patch:
        for variable in list(os.environ):
            if variable.startswith("REACT_LITE_"):
                patch.delenv(variable)
        patch.chdir(folder := tmp_path_factory.mktemp("home"))
        (folder / ".env").touch()  # ends the search for one
        patch.setenv("REACT_LITE_HOME", str(folder))
        for original, copy in zip(real, places(), strict=True):
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if original.is_dir() else shutil.copyfile)(original, copy)
        yield folder
        server.stop()
    shutil.rmtree(folder)
