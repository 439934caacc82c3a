"""What a hand-in can reach from inside the sandbox."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
from handing_in import RIGHT, ROOT, laid_out, notebook

from react_lite.course.grading import isolation


@pytest.fixture(scope="module", autouse=True)
def bubblewrap():
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if not shutil.which("bwrap") or subprocess.run(trial, capture_output=True).returncode:
        reason = "These tests need a working bubblewrap, and there is none."
        if os.environ.get("REACT_LITE_REQUIRE_SANDBOX", "") not in ("", "0"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)


@pytest.mark.parametrize("trust", [False, True])  # with --trust, the same hand-in finds them all
def test_a_hand_in_reaches_no_file_and_no_server_of_the_instructors(
    marks_of, tmp_path, monkeypatch, trust
):
    wheel = "lib/python3/site-packages/react_lite/course/material/solutions/a.ipynb"
    private = ["ben.ipynb", "python/.env", "python/bin/activate", f"python/{wheel}"]
    laid_out(tmp_path, dict.fromkeys(private, b""))
    # As if Python and a wheel of the course were installed there.
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "python"))
    monkeypatch.setattr(isolation, "SYSTEM", (*isolation.SYSTEM, f"{sys.exec_prefix}/pyvenv.cfg"))
    paths = [*(tmp_path / each for each in private), ROOT / "solutions", ROOT / "pyproject.toml"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        looks = f"""import os, socket
found = sum(map(os.path.exists, {[*map(str, paths)]}))
found += socket.socket().connect_ex({listener.getsockname()}) == 0
raise LookupError(found)"""
        marks = marks_of(notebook(looks, RIGHT, "may_send_to = len"), trust=trust)
    assert marks["within_budget"] == ("passed", "")
    assert f"LookupError: {len(paths) + 1 if trust else 0}." in marks["may_send_to"][1]


def test_no_process_in_the_sandbox_has_the_instructors_variables(marks_of, monkeypatch):
    monkeypatch.setenv("MARKS_DATABASE", "made-up")
    looks = """from pathlib import Path
seen = b"".join(each.read_bytes() for each in Path("/proc").glob("[0-9]*/environ"))
assert b"REACT_LITE_GRADING" in seen and b"MARKS_DATABASE" not in seen
"""
    assert marks_of(notebook(looks + RIGHT), trust=False)["within_budget"] == ("passed", "")


def test_the_capstone_has_a_loopback_of_its_own(grade):
    [entry] = json.loads(grade(ROOT / "solutions/capstone.ipynb", "--json", trust=False).out)
    assert entry["status"] == "passed"
