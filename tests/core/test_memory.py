import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from react_lite import Action, Agent, Answer, Note, Observation, Question, Run, Stopped, connect
from react_lite.events import Reply
from react_lite.memory import Buffer, Notes, Summary, Window
from react_lite.models import ScriptedModel


def turn(n):
    return (Question(f"q{n}"), Action("f"), Observation(f"o{n}"), Answer(f"a{n}"))


def after_three_turns(memory):
    for n in (1, 2, 3):
        memory.remember(Run(turn(n)))
    return memory


@pytest.mark.parametrize("status", ["step_limit", "token_limit", "stuck"])
def test_every_memory_recalls_what_a_stopped_turn_did(status):
    repeats = ScriptedModel(lambda request: request["messages"][-1]["content"])
    events = (Question("Book a room."), Action("book"), Observation("Room 12"), Stopped("", status))
    for memory in (Buffer(), Window(), Summary(repeats, keep=0), Notes()):
        memory.remember(Run(events))
        last = memory.recall("Is the room booked?")[-1]
        assert "stopped" in last.text and "Room 12" in last.text


def test_a_summary_takes_in_each_old_turn_once():
    model = ScriptedModel(["first", "first and second"])
    memory = after_three_turns(Summary(model, keep=1))
    assert memory.recall("?") == memory.recall("?") == [Note("first and second"), *turn(3)]
    asked = model.requests[1]["messages"][-1]["content"]
    assert "first" in asked
    assert "a2" in asked


@pytest.mark.parametrize("tag", ["think", "thinking", "reasoning"])
def test_a_summary_keeps_no_thinking(tag):
    memory = after_three_turns(Summary(ScriptedModel([f"<{tag}>Hm.</{tag}>\nfirst"]), keep=2))
    assert memory.recall("?")[0] == Note("first")


@pytest.mark.parametrize("reply", ["", "<think>Hm", Reply("The user", finish_reason="length")])
def test_a_bad_summary_loses_no_turn(reply):
    memory = after_three_turns(Summary(ScriptedModel([reply]), keep=2))
    assert memory.recall("?") == [*turn(1), *turn(2), *turn(3)]


def test_a_summary_that_copies_the_example_is_made_again_from_the_turn_alone():
    model = ScriptedModel(["first.", "The user is called Ines.", "second."])
    memory = after_three_turns(Summary(model, keep=1))
    assert memory.recall("?") == [Note("first. second."), *turn(3)]


def test_a_model_that_always_copies_the_example_loses_no_turn():
    memory = after_three_turns(Summary(ScriptedModel(lambda _: "A train to Ghent."), keep=1))
    assert memory.recall("?") == [*turn(1), *turn(2), *turn(3)]


def test_a_user_may_really_be_called_ines():
    memory = Summary(ScriptedModel(["The user is called Ines."]), keep=0)
    memory.remember(Run((Question("I am Ines."), Answer("Hello."))))
    assert memory.recall("?") == [Note("The user is called Ines.")]


def test_only_a_finished_run_is_remembered():
    agent = Agent(ScriptedModel(["Thought: Hm.\nFinal Answer: 1"]), memory=Buffer())
    assert [len(agent.memory.turns) for _ in agent.steps("?")] == [0, 0, 1]


FACTS = [
    "我最喜欢吃苹果和梨",
    "芒果今天打折",
    "Ines buys peaches on Fridays",
    "My budget is ５０ yuan",
]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("苹果", FACTS[:1]),
        ("请问苹果多少钱？", FACTS[:1]),
        ("梨", FACTS[:1]),
        ("Who buys a PEACH?", FACTS[2:3]),
        ("50", FACTS[3:]),
        ("What is the weather?", []),
        ('" OR * NEAR( ; DROP TABLE notes --', []),
        ("", []),
    ],
)
def test_note_search(query, found):
    notes = Notes()
    for fact in FACTS * 2:
        notes.add(fact)
    assert notes.search(query) == found


def test_notes_outlive_their_agent(tmp_path):
    path = tmp_path / "新" / "notes.db"
    Agent(ScriptedModel(["Final Answer: 2.8"]), memory=Notes(path)).run("苹果多少钱？")
    assert Notes(path).recall("买苹果") == [Note("苹果多少钱？ -> 2.8")]


def test_two_processes_share_one_database(tmp_path):
    code = (
        "import sys; from react_lite.memory import Notes; notes = Notes(sys.argv[1])\n"
        "for n in range(20): notes.add(f'fact {n} of {sys.argv[2]}')"
    )
    path = tmp_path / "notes.db"
    writers = [subprocess.Popen([sys.executable, "-c", code, path, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(Notes(path, limit=99).search("fact")) == 40


def test_a_file_that_is_not_ours_is_refused_and_left_alone(tmp_path):
    essay = tmp_path / "essay.txt"
    essay.write_bytes(b"My essay. " * 99)
    with pytest.raises(ValueError, match=r"essay\.txt cannot be used as a notes database"):
        Notes(essay)
    assert essay.read_bytes() == b"My essay. " * 99


def test_a_newer_database_says_to_upgrade(tmp_path):
    with closing(sqlite3.connect(tmp_path / "notes.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ValueError, match=r"version 99\. Upgrade"):
        Notes(tmp_path / "notes.db")


def test_the_real_models_first_summary_holds_nothing_from_the_example():
    summary = Summary(connect(), keep=0)
    summary.remember(
        Run((Question("How much are 5 oranges?"), Answer("5 oranges cost 17.5 yuan.")))
    )
    assert summary.recall("And 8 of them?") == [Note("5 oranges cost 17.5 yuan.")]
