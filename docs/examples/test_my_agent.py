"""A regression test for your own agent. It replays what your model once replied.

    python test_my_agent.py    ask your provider for what is missing, and drop stale recordings
    pytest test_my_agent.py    replay, with no key and no network

Copy this file, put in your own agent and cases, and commit my_agent.jsonl with it. When a prompt,
a tool or a tool's result changes, the test fails with a RecordingMiss that shows the difference.
"""

import json
from pathlib import Path

import pytest

from react_lite import Action, Agent, connect
from react_lite.models import Model, watching
from react_lite.models.recordings import request_key

RECORDINGS = Path(__file__).with_name("my_agent.jsonl")
CASES = [
    ("How many seats does the hall have?", "120"),
    ("How many seats does the studio have?", "35"),
]


def count_seats(room: str) -> str:
    """Look up how many seats one room has."""
    seats = {"hall": 120, "studio": 35}
    return f"{room}: {seats[room.lower()]} seats"


def my_agent(model: Model) -> Agent:
    return Agent(model, [count_seats])


@pytest.mark.parametrize(("question", "expected"), CASES)
def test_it_looks_the_answer_up(question: str, expected: str) -> None:
    run = my_agent(connect(replay=RECORDINGS)).run(question)
    assert any(isinstance(event, Action) for event in run.events), run
    assert expected in (run.answer or ""), run


def record() -> None:
    model, used = connect(record=RECORDINGS), set()
    with watching(lambda sent: used.add(request_key(sent.request))):
        for question, _ in CASES:
            my_agent(model).run(question)

    # Only now, when every case has run, is it safe to say which lines nothing uses.
    lines = [line for line in RECORDINGS.read_bytes().splitlines(keepends=True) if line.strip()]
    kept = [line for line in lines if request_key(json.loads(line)["request"]) in used]
    draft = RECORDINGS.with_suffix(".draft")
    draft.write_bytes(b"".join(kept))
    draft.replace(RECORDINGS)
    print(f"Kept {len(kept)} recordings, and dropped {len(lines) - len(kept)}.")


if __name__ == "__main__":
    record()
