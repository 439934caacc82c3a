"""Record what the course lacks, and refresh the notebooks' outputs.

With no arguments it does the whole course, and then drops the recordings that nothing used.
Start the models first (scripts/model/serve), unless nothing new needs recording.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

import httpx2
import nbformat
from notebook_runs import ROOT, edited_versions, execute, read, without_misses

from react_lite import connect
from react_lite.models.recordings import request_key, shipped, shipped_models
from react_lite.worlds import WORLDS

SERVERS = ["http://127.0.0.1:8080/v1", "http://127.0.0.1:8081/v1"]


def find_servers(urls: list[str]) -> dict[str, str]:
    """Each running server, under the name of the model that it says it serves."""
    servers = {}
    for url in urls:
        try:
            listing = httpx2.get(f"{url}/models", trust_env=False, timeout=60).json()
            servers[listing["data"][0]["id"]] = url
        except httpx2.ConnectError:
            print(f"No server at {url}.")
    return servers


def ask_every_question() -> None:
    """The questions of `react-lite ask --list`."""
    model = connect()
    for world in (world for editions in WORLDS.values() for world in editions.values()):
        for task in world.tasks:
            for dialect in (world.dialect, *task.also_in):
                run = world.agent(model, dialect=dialect).run(task.question)
                print(f"{world.name}, {dialect}: {task.question} -> {run.answer}", flush=True)


def refresh(path: Path, recording: bool, with_edits: bool) -> None:
    notebook = read(path)
    versions = [("as it stands", notebook), *(edited_versions(notebook) if with_edits else ())]
    for name, version in versions:
        print(f"{path.name}: {name}", flush=True)
        if recording:
            execute(without_misses(version), path.parent, {})
        # Outputs always come from a replay, so that they are what a learner will see.
        replayed = execute(version, path.parent, {"REACT_LITE_AUTHOR": "{}"})
        if version is notebook:
            nbformat.write(replayed, path)


def drop_unused(log: Path) -> None:
    used = set(log.read_text(encoding="utf-8").splitlines())
    for model in shipped_models():
        recordings = shipped(model)
        with recordings.lock():
            lines = recordings.path.read_bytes().splitlines(keepends=True)
            keys = [f"{model} {request_key(json.loads(line)['request'])}" for line in lines]
            kept = [line for line, key in zip(lines, keys, strict=True) if key in used]
            recordings.path.write_bytes(b"".join(kept))
        print(f"{model}: kept {len(kept)} recordings, dropped {len(lines) - len(kept)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="do only these, and drop nothing")
    parser.add_argument("--server", action="append", help=f"default: {' and '.join(SERVERS)}")
    parser.add_argument("--no-edits", action="store_true", help='leave out the "try this" edits')
    args = parser.parse_args()
    if args.no_edits and not args.notebooks:
        parser.error("--no-edits needs a notebook, or the edits' recordings would be dropped")

    servers = find_servers(args.server or SERVERS)
    os.environ.update(REACT_LITE_OFFLINE="1", REACT_LITE_STATIC="1")
    os.environ["REACT_LITE_AUTHOR"] = json.dumps(servers)
    for path in args.notebooks:
        refresh(path.resolve(), bool(servers), with_edits=not args.no_edits)
    if args.notebooks:
        return
    with tempfile.TemporaryDirectory() as folder:
        log = os.environ["REACT_LITE_USAGE_LOG"] = str(Path(folder, "used"))
        ask_every_question()
        for path in sorted(ROOT.glob("notebooks/*.ipynb")):
            refresh(path, bool(servers), with_edits=True)
        drop_unused(Path(log))


if __name__ == "__main__":
    main()
