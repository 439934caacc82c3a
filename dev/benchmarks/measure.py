"""One measurement, in a fresh process. compare.py starts this and reads the JSON that it prints."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter, process_time  # the second counts every thread, and no waiting

from contenders import CONTENDERS

SHORT, LONG, VERY_LONG = 10, 100, 1000  # steps in a run
FEW_RECORDINGS, TOGETHER = 200, 50


def timed_runs(
    server: str, name: str, steps: int, runs: int = 1, on_call: Callable[[], None] = lambda: None
) -> dict[str, float]:
    seen = []

    def add_one(number: str) -> str:
        """Add one to a number.

        Args:
            number: The number, in digits.
        """
        seen.append(int(number))
        on_call()
        return f"The next number is {int(number) + 1}."

    url, began = f"{server}/{steps}/{unique()}/v1", process_time()
    run = CONTENDERS[name](url, add_one, steps)
    ready = process_time()
    answers = {run() for _ in range(runs)}
    ended = process_time()
    if answers != {"done"} or seen != list(range(1, steps)) * runs:
        sys.exit(f"{name} did not do the work: {len(seen)} calls, and the answers {answers}.")
    step = (ended - ready) / (steps * runs)
    return {"build": ready - began, "step": step, "bytes": mean_request_size(url)}


def mean_request_size(url: str) -> float:
    from urllib.request import urlopen  # not above, where it would shorten a contender's start

    with urlopen(url) as response:
        return json.load(response)


def speed(server: str, name: str) -> dict[str, float]:
    # Libraries put imports off until their first request, so starting includes one reply.
    first = timed_runs(server, name, 1)
    short, long = timed_runs(server, name, SHORT, LONG // SHORT), timed_runs(server, name, LONG)
    return {"start": first["build"] + first["step"], "short": short["step"], "long": long["step"]}


def together(server: str) -> dict[str, float]:
    """The time on the clock for many async runs of one agent, when each reply takes a second."""
    import asyncio

    from react_lite import Agent, connect

    agent = Agent(connect(base_url=f"{server}/1/slow{unique()}/v1", model="scripted"))

    async def all_at_once() -> set[str | None]:
        runs = await asyncio.gather(*(agent.arun("Well?") for _ in range(TOGETHER)))
        return {run.answer for run in runs}

    began = perf_counter()
    if (answers := asyncio.run(all_at_once())) != {"done"}:
        sys.exit(f"The async runs did not do the work: their answers are {answers}.")
    return {"seconds": perf_counter() - began}


def growth(server: str, name: str) -> dict[str, float]:
    """A very long run: its memory, and its cost for each byte sent, against a long run's."""
    import psutil

    process, sizes = psutil.Process(), []
    _, long, very_long = (
        timed_runs(server, name, steps, on_call=lambda: sizes.append(process.memory_info().rss))
        for steps in (1, LONG, VERY_LONG)  # the first pays for the imports
    )
    cost = (very_long["step"] / very_long["bytes"]) / (long["step"] / long["bytes"])
    return {"megabytes": max(sizes) / 1e6, "cost": cost}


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
    measurements = {"speed": speed, "together": together, "growth": growth, "replay": replay}
    print(json.dumps(measurements[sys.argv[1]](*sys.argv[2:])))
