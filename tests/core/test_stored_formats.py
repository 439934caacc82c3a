"""What a release stored must open in every later one. The files in stored/ never change."""

import json
import shutil
from pathlib import Path

from react_lite import Note, Observation, Run, connect
from react_lite.memory import Notes
from tests.mock_server import MockServer

V1 = Path(__file__).parent / "stored" / "v1"
V2 = V1.with_name("v2")
QUESTION = "How much are 3 plums?"


def test_every_request_of_an_old_recording_still_replays():
    model = connect(replay=V1 / "recording.jsonl")
    for line in map(json.loads, (V1 / "recording.jsonl").read_bytes().splitlines()):
        asked = {
            name: line["request"][name]
            for name in line["request"].keys() & {"messages", "stop", "tools"}
        }
        reply = model.reply(asked)
        assert reply.source == "recorded"
        assert reply.text == (line["response"]["choices"][0]["message"].get("content") or "")


def test_a_recording_that_a_crash_cut_short_still_opens_and_grows(tmp_path):
    whole = (V1 / "recording.jsonl").read_bytes()
    (path := tmp_path / "mine.jsonl").write_bytes(whole + whole[:100])
    with MockServer("Hello.") as server:
        model = connect(base_url=server.url, model="SmolLM2-1.7B-Instruct", record=path)
        model.reply({"messages": [{"role": "user", "content": "Hello?"}]})
    assert path.read_bytes().startswith(whole)
    assert all(map(json.loads, path.read_bytes().splitlines()))


def test_a_saved_run_still_loads():
    run = Run.load(V1 / "run.json")
    assert run.recalled == (Note("我喜欢李子"),)
    assert run.events[0].text == QUESTION
    assert "3.9" in run.answer
    assert run.replies[0].model == "SmolLM2-1.7B-Instruct"
    assert run.usage.total_tokens > 0


def test_a_saved_run_with_helpers_still_loads():
    run = Run.load(V2 / "run.json")  # its replies are scripted
    assert run.events[2].run.answer == "伊内斯"
    assert run.helper.events[-1] == Observation("伊内斯 wrote it.")
    assert run.usage.total_tokens == 50
    assert run.replies[0].extra == {"seal": "abc"}
    assert run.replies[0].calls[0].extra == {"extra_content": {"signature": "c2ln"}}


def test_a_version_1_run_loses_nothing_when_it_is_saved_again():
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], old[key]) for key in old.keys() - {"version"})
        if isinstance(old, list):
            return all(holds(*pair) for pair in zip(new, old, strict=True))
        return new == old

    text = (V1 / "run.json").read_text(encoding="utf-8")
    assert holds(json.loads(Run.from_json(text).to_json()), json.loads(text))


def test_a_notes_database_still_opens(tmp_path):
    notes = Notes(shutil.copy(V1 / "notes.db", tmp_path))
    notes.add("Plums are in season.")
    assert notes.search("苹果多少钱？") == ["我最喜欢吃苹果"]
    assert sorted(notes.search("plum")) == ["Ines likes plums.", "Plums are in season."]
    notes.close()
