"""One measurement, in a fresh process. compare.py starts this and reads the JSON that it prints."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import process_time  # CPU time of every thread, and none of the waiting

from contenders import CONTENDERS

STEPS, LONG_RUN, FEW_RECORDINGS = 100, 1000, 200


def timed_run(server: str, name: str, steps: int, on_call: Callable[[], None]) -> dict[str, float]:
    seen = []

    def add_one(number: str) -> str:
        """Add one to a number.

        Args:
            number: The number, in digits.
        """
        seen.append(int(number))
        on_call()
        return f"The next number is {int(number) + 1}."

    began = process_time()
    run = CONTENDERS[name](f"{server}/{steps}/{unique()}/v1", add_one, steps)
    ready = process_time()
    answer = run()
    ended = process_time()
    if answer != "done" or seen != list(range(1, steps)):
        sys.exit(f"{name} did not do the work: {len(seen)} calls, and the answer {answer!r}.")
    return {"build": ready - began, "run": ended - ready}


def speed(server: str, name: str) -> dict[str, float]:
    # Libraries put imports off until their first request, so starting includes one reply.
    first = timed_run(server, name, 1, on_call=lambda: None)
    second = timed_run(server, name, STEPS, on_call=lambda: None)
    return {"start": first["build"] + first["run"], "step": second["run"] / STEPS}


def memory(server: str, name: str) -> dict[str, float]:
    import psutil

    process, sizes = psutil.Process(), []
    timed_run(server, name, LONG_RUN, on_call=lambda: sizes.append(process.memory_info().rss))
    return {"megabytes": max(sizes) / 1e6}


def replay(server: str) -> dict[str, float]:
    """Record the scripted server, then replay the same requests from a small and a large file."""
    from react_lite import connect

    requests = [
        {"messages": [{"role": "user", "content": f"{'Some context. ' * 200} Question {number}?"}]}
        for number in range(10 * FEW_RECORDINGS)
    ]
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few.jsonl"), Path(folder, "many.jsonl")
        recorder = connect(base_url=f"{server}/1/{unique()}/v1", model="scripted", record=many)
        for request in requests:
            recorder.reply(request)
        few.write_bytes(b"".join(many.read_bytes().splitlines(keepends=True)[::10]))

        models = {"few": connect(replay=few), "many": connect(replay=many)}
        spent = dict.fromkeys(models, 0.0)
        for _ in range(5):
            for size, model in models.items():
                began = process_time()
                for request in requests[::10]:
                    model.reply(request)
                spent[size] += process_time() - began
    return {size: seconds / (5 * FEW_RECORDINGS) for size, seconds in spent.items()}


def unique() -> str:
    """The server counts replies for each base URL, so every run needs its own."""
    return os.urandom(8).hex()


if __name__ == "__main__":
    measurement = {"speed": speed, "memory": memory, "replay": replay}[sys.argv[1]]
    print(json.dumps(measurement(*sys.argv[2:])))
