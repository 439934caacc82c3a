"""dev/scripts/mutate.py, on one small exercise. `.ci/run` runs it on all of them."""

import runpy
import shutil
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from react_lite.course.checking.sets import SETS, checks_of
from react_lite.course.checking.solutions import parts_of

SCRIPTS = Path(__file__).parents[2] / "dev" / "scripts"
mutants = runpy.run_path(str(SCRIPTS / "mutations.py"))["mutants"]
SURVIVOR = "budget.get(name, «0→-1»)"


def entry(*names, exercise="within_budget", why="It is the same."):
    return f'[[{exercise}]]\nkind = "equivalent"\nwhy = "{why}"\nmutants = {list(names)}\n'


def python(folder, *arguments):
    command = [sys.executable, "-X", "utf8", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("listed", "status", "words"),
    [
        (entry(SURVIVOR), 0, "1 equivalent, 0 wording, 0 open, 0 unexplained"),
        (entry("«a→b»"), 1, f"passes: {SURVIVOR}\n  stale: «a→b»"),
        (entry(SURVIVOR, why=""), 1, "needs a `why`"),
    ],
    ids=["listed", "another is listed", "no reason"],
)
def test_the_list_must_hold_just_the_survivors_with_reasons(tmp_path, listed, status, words):
    for name in ("mutate.py", "mutations.py"):
        shutil.copy(SCRIPTS / name, tmp_path)
    (tmp_path / "survivors.toml").write_text(listed, encoding="utf-8")
    done = python(tmp_path, "mutate.py", "within_budget")
    assert done.returncode == status
    assert words in done.stdout + done.stderr


def test_the_docs_give_todays_figures(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    from mutate import harmless, learners_lines

    solutions = [parts_of(each, name)["answer"] for each in SETS for name in checks_of(each)]
    total = sum(len(mutants(code, learners_lines(code))) for code in solutions)
    kinds = Counter(kind for listed in harmless().values() for kind in listed.values())
    refused = total - kinds.total()
    page = (SCRIPTS.parents[1] / "docs" / "exercises.md").read_text(encoding="utf-8")
    assert f"{refused:,} of {total:,} mutants ({refused / total:.1%})" in page
    assert all(f"{count} are `{kind}`" in " ".join(page.split()) for kind, count in kinds.items())


def test_a_mutant_cannot_reach_a_server_of_another_process():
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"socket.create_connection({server.getsockname()})"
        done = python(SCRIPTS, "-c", f"import mutate, socket; mutate.stay_at_home(); {connect}")
    assert "A mutant may not reach" in done.stderr
