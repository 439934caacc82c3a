"""What dev/scripts/record.py may drop. The replies here are scripted."""

import subprocess
from pathlib import Path

from react_lite.models.recordings import Recordings, request_key

REPLY = {"choices": [{"message": {"content": "Scripted."}}]}


def request(text):
    return {"messages": [{"role": "user", "content": text}]}


def test_only_a_line_that_is_both_new_and_unused_is_dropped(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "dev" / "scripts")
    import record

    recordings = Recordings(tmp_path / "scripted.jsonl")
    recordings.add(request("committed"), REPLY, "scripted")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Record"]):
        subprocess.run([*git, *words], cwd=tmp_path, check=True, capture_output=True)
    for text in ("used", "unused"):
        recordings.add(request(text), REPLY, "scripted")
    (log := tmp_path / "used").write_text(f"scripted {request_key(request('used'))}\n")
    monkeypatch.setattr(record, "shipped_models", lambda: ["scripted"])
    monkeypatch.setattr(record, "shipped", lambda _: recordings)

    record.drop_unused(log)

    kept = [line["request"] for line in Recordings(recordings.path).lines.values()]
    assert kept == [request("committed"), request("used")]
