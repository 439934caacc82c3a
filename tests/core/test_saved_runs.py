import errno
import os
from dataclasses import asdict

import pytest

from react_lite import Agent, Answer, Note, Observation, Run, Stopped, tool
from react_lite.events import Reply, ToolCall, Usage
from react_lite.models import ScriptedModel

CALLS = (ToolCall("echo", '{"text": "苹果"}', "a"), ToolCall("nothing", "{", "b"))
SCRIPT = [Reply("Look.", CALLS, reasoning={"reasoning_content": "Hm."}, usage=Usage(9, 2))]


def agent(script):
    return Agent(ScriptedModel(script), [tool(lambda text: text, name="echo")], dialect="native")


@pytest.fixture
def run():
    stuck = agent(SCRIPT * 3).run("问？")
    return Run(stuck.events, (Note("a fact"),))


@pytest.fixture
def path(run, tmp_path):
    run.save(tmp_path / "run.json")
    return tmp_path / "run.json"


def test_every_field_comes_back(run, path):
    assert run.status == "stuck"
    assert asdict(Run.load(path)) == asdict(run)
    assert "苹果" in path.read_text(encoding="utf-8")


def test_a_loaded_run_can_go_on(run, path):
    run.fork(3, Observation("梨")).save(path)
    resumed = agent(["Done."]).run(Run.load(path))
    assert (resumed.answer, resumed.events[3].edited) == ("Done.", True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor(run, path, encoding):
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert Run.load(path) == run


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 2', '"version": 3', "version 3"),
        ('"question"', '"riddle"', "'riddle' is not a type of event"),
        ('"tool": "echo"', '"tool": 5', "Action has a missing or wrong 'tool'"),
        ('"events": [', '"events": ', "line"),
    ],
)
def test_a_damaged_file_names_itself_and_the_cause(path, old, new, cause):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=rf"run\.json cannot be read.*{cause}"):
        Run.load(path)


def test_helpers_and_a_servers_own_fields_come_back(run):
    start = run.events[:1]
    newer = [
        Run((*start, Observation("Yes.", run=run))),
        Run(start, helper=run),
        Run((*start, Stopped("No.", "token_limit"))),
        Run(start, (Answer("Yes.", reply=Reply(source="local")),)),
        Run((*start, Answer("Yes.", reply=Reply(extra={"seal": 0})))),
        Run((*start, Answer("Yes.", reply=Reply(calls=(ToolCall("a", extra={"seal": 0}),))))),
    ]
    for each in newer:
        assert asdict(Run.from_json(each.to_json())) == asdict(each)


def test_a_failed_save_leaves_the_old_file(run, path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        Run(run.events[:1]).save(path)
    assert Run.load(path) == run
