"""The scripts in docs/examples/ do what they say."""

import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from react_lite import RecordingMiss
from tests.mock_server import MockServer

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"
APPROVE = """
import runpy, sys
from fastapi.testclient import TestClient
client = TestClient(runpy.run_path(sys.argv[1])["app"])
print(client.post(f"/runs/{sys.argv[2]}", json={"approved": True}).text, end="")
"""


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("PAUSED_RUNS", str(tmp_path))
    return TestClient(runpy.run_path(str(EXAMPLES / "approval_server.py"))["app"])


def paused_id(client):
    response = client.post("/runs", json={"question": "How much are 5 oranges?"})
    *_, call, last = map(json.loads, response.iter_lines())
    assert call["event"].startswith("Action: calculator")
    return last["paused"]


def test_a_paused_run_is_approved_in_another_process_and_only_once(client):
    run_id = paused_id(client)
    command = [sys.executable, "-c", APPROVE, EXAMPLES / "approval_server.py", run_id]
    first, *_, last = map(json.loads, subprocess.check_output(command).splitlines())
    assert first == {"event": "Observation: 17.5"}
    assert last == {"event": "Answer: 5 oranges cost 17.5 yuan."}
    assert client.post(f"/runs/{run_id}", json={"approved": True}).status_code == 404


def test_a_refused_call_does_not_run(client):
    response = client.post(f"/runs/{paused_id(client)}", json={"approved": False})
    assert "did not run" in next(response.iter_lines())


def test_the_server_reports_bad_input_and_a_model_error(client):
    assert client.post("/runs", json={"question": " "}).status_code == 422
    assert client.post("/runs/not-an-id", json={"approved": True}).status_code == 422
    assert '{"error": ' in client.post("/runs", json={"question": "Not recorded?"}).text


def scripted_reply(body):
    last = body["messages"][-1]["content"]
    if last.startswith("Observation"):
        return f"Final Answer: {last.removeprefix('Observation: ')}"
    return f"Action: count_seats\nAction Input: {'hall' if 'hall' in last else 'studio'}"


@pytest.mark.usefixtures("no_settings")
def test_a_regression_test_records_replays_and_drops_stale_lines(tmp_path, monkeypatch, capsys):
    script = Path(shutil.copy(EXAMPLES / "test_my_agent.py", tmp_path))
    (tmp_path / ".env").touch()  # ends the search for one

    def record():
        with MockServer(*[scripted_reply] * 4) as server:
            monkeypatch.setenv("REACT_LITE_BASE_URL", server.url)
            runpy.run_path(str(script), run_name="__main__")
        return len(server.bodies), capsys.readouterr().out

    def replay():
        names = runpy.run_path(str(script))
        for case in names["CASES"]:
            names["test_it_looks_the_answer_up"](*case)

    assert record() == (4, "Kept 4 recordings, and dropped 0.\n")
    replay()
    assert record() == (0, "Kept 4 recordings, and dropped 0.\n")
    script.write_text(script.read_text().replace("35", "36"))
    with pytest.raises(RecordingMiss):
        replay()
    assert record() == (1, "Kept 4 recordings, and dropped 1.\n")
    replay()
