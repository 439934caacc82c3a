import json

import pytest
from handing_in import laid_out

from react_lite.__main__ import main


@pytest.fixture
def grade(capsysbinary):
    """With --trust unless told otherwise, so that only the sandbox's own tests need bubblewrap."""

    def run(*arguments, status=0, trust=True):
        assert main(["grade", *map(str, arguments), *["--trust"] * trust]) == status
        return capsysbinary.readouterr()

    return run


@pytest.fixture
def marks_of(grade, tmp_path):
    def run(content, *flags, trust=True):
        path = laid_out(tmp_path, {"a.ipynb": content}) / "a.ipynb"
        entries = json.loads(grade(path, "--json", *flags, trust=trust).out)
        return {each["exercise"]: (each["status"], each.get("reason", "")) for each in entries}

    return run
