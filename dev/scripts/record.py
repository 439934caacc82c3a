"""Record what the course lacks, and refresh the notebooks' outputs.

With no arguments it does the whole course, and then drops the new recordings that nothing used.
A request that is not recorded goes to the model on this computer: see `react-lite model`.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

import nbformat
import recorder
from notebook_runs import ROOT, edited_versions, execute, read

from react_lite import connect
from react_lite.files import write_whole
from react_lite.models.recordings import request_key, shipped, shipped_models
from react_lite.worlds import WORLDS

IMPORT_RECORDER = f"import sys; sys.path.append({str(ROOT / 'dev/scripts')!r}); import recorder"


def ask_every_question() -> None:
    """The questions of `react-lite ask --list`."""
    model = connect()
    for world in (world for editions in WORLDS.values() for world in editions.values()):
        for task in world.tasks:
            for dialect in (world.dialect, *task.also_in):
                run = world.agent(model, dialect=dialect).run(task.question)
                print(f"{world.name}, {dialect}: {task.question} -> {run.answer}", flush=True)


def refresh(path: Path, with_edits: bool = True, log: str = "") -> None:
    notebook = read(path)
    set_up = f"{IMPORT_RECORDER}; recorder.record_misses()"
    set_up += f"; recorder.log_lookups({log!r})" if log else ""
    for name, version in [
        ("as it stands", notebook),
        *(edited_versions(notebook) if with_edits else ()),
    ]:
        print(f"{path.name}: {name}", flush=True)
        execute(version, path.parent, {}, set_up)
    # Outputs always come from a replay, so that they are what a learner will see.
    write_whole(path, f"{nbformat.writes(execute(notebook, path.parent, {}))}\n".encode())


def drop_unused(log: Path) -> None:
    """A committed line stays, used or not: learners keep copies of the notebooks that used it."""
    used = set(log.read_text(encoding="utf-8").splitlines())
    for model in shipped_models():
        recordings = shipped(model)
        committed = committed_lines(recordings.path)
        with recordings.lock():
            lines = recordings.path.read_bytes().splitlines()
            kept = [
                line
                for line in lines
                if line in committed
                or f"{model} {request_key(json.loads(line)['request'])}" in used
            ]
            write_whole(recordings.path, b"".join(line + b"\n" for line in kept))
        print(f"{model}: kept {len(kept)} recordings, dropped {len(lines) - len(kept)}")


def committed_lines(path: Path) -> set[bytes]:
    def git(*words: str) -> bytes:
        return subprocess.check_output(["git", *words], cwd=path.parent)

    is_committed = git("ls-tree", "HEAD", path.name)
    return set(git("show", f"HEAD:./{path.name}").splitlines()) if is_committed else set()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="do only these, and drop nothing")
    parser.add_argument("--no-edits", action="store_true", help='leave out the "try this" edits')
    args = parser.parse_args()
    if args.no_edits and not args.notebooks:
        parser.error("--no-edits needs a notebook, or the edits' recordings would be dropped")

    os.environ.update(REACT_LITE_OFFLINE="1", REACT_LITE_STATIC="1")
    for path in args.notebooks:
        refresh(path.resolve(), with_edits=not args.no_edits)
    if args.notebooks:
        return
    with tempfile.TemporaryDirectory() as folder:
        log = str(Path(folder, "used"))
        recorder.record_misses()
        recorder.log_lookups(log)
        ask_every_question()
        for path in sorted(ROOT.glob("notebooks/*.ipynb")):
            refresh(path, log=log)
        drop_unused(Path(log))


if __name__ == "__main__":
    main()
