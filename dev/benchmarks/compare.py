"""Compare react_lite's CPU time and memory with a bare loop's and three frameworks'.

python dev/benchmarks/compare.py [--rounds N]

The first run installs them all in .venv-benchmarks. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from contenders import CONTENDERS
from measure import FEW_RECORDINGS, LONG, SHORT, TOGETHER, VERY_LONG

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VENV = ROOT / ".venv-benchmarks"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OURS = [name for name in CONTENDERS if name.startswith("react_lite")]
SETTINGS = {
    "PYTHONPATH": str(ROOT),
    "PYTHONDONTWRITEBYTECODE": "",  # or react_lite alone would be compiled at every start
    "REACT_LITE_OFFLINE": "1",
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
    # Nothing may report home.
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_BANNER": "1",
}

Round = dict[str, dict[str, float]]  # each contender's figures, from measure.speed
Check = tuple[str, float, float]  # what was measured, its value, and the most that it may be


def install() -> None:
    pins, installed = HERE / "requirements.txt", VENV / "requirements.txt"
    if installed.is_file() and installed.read_bytes() == pins.read_bytes():
        return
    print(f"Installing the contenders in {VENV.name}.", file=sys.stderr)
    uv = shutil.which("uv")
    venv.create(VENV, clear=True, with_pip=not uv, symlinks=os.name != "nt")
    with_uv = [uv, "pip", "install", "--python", PYTHON, "--compile-bytecode"]
    command = with_uv if uv else [PYTHON, "-m", "pip", "install"]
    subprocess.run([*command, "--quiet", "-r", pins], check=True)
    shutil.copy(pins, installed)


@contextmanager
def scripted_server() -> Iterator[str]:
    command = [sys.executable, HERE / "server.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="ascii") as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def measure(kind: str, server: str, *names: str) -> dict[str, float]:
    print("Measuring", kind, *names, file=sys.stderr)
    command = [PYTHON, HERE / "measure.py", kind, server, *names]
    return json.loads(subprocess.check_output(command, env=os.environ | SETTINGS))


def ratio(rounds: list[Round], figure: str, name: str, other: str) -> float:
    """Taken within each round, so that a machine's changing load cancels out."""
    return median(each[name][figure] / each[other][figure] for each in rounds)


def bare(name: str) -> str:
    """Like is compared with like: text with text, and calls with calls."""
    return f"bare loop, {name.split(', ')[1]}"


def print_table(rounds: list[Round]) -> None:
    titles = {"short": f"a step, of {SHORT}", "long": f"a step, of {LONG}", "start": "to start"}
    print(f"\n{'CPU time':<20}", *(f"{title:>20}" for title in titles.values()))
    for name in CONTENDERS:
        cells = [
            f"{median(each[name][figure] for each in rounds) * 1e3:9.1f} ms"
            f"{ratio(rounds, figure, name, bare(name)):6.2f} x"
            for figure in titles
        ]
        print(f"{name:<20}", *cells)


def speed_checks(rounds: list[Round]) -> Iterator[Check]:
    for name in OURS:
        step, start = (ratio(rounds, figure, name, bare(name)) for figure in ("short", "start"))
        yield f"{name}: a step, of {SHORT} / the bare loop's", step, 2.5
        yield f"{name}: starting / the bare loop's", start, 1.3


def growth_checks(server: str) -> Iterator[Check]:
    for name in OURS:
        grown = measure("growth", server, name)
        yield f"{name}: MB in a run of {VERY_LONG:,} steps", grown["megabytes"], 150
        yield f"{name}: a byte sent, {VERY_LONG:,} steps / {LONG}", grown["cost"], 1
    seconds = measure("together", server)["seconds"]
    yield f"seconds for {TOGETHER} async runs, when a reply takes 1", seconds, 2
    lookup = measure("replay", server)
    what = f"a replay among {10 * FEW_RECORDINGS:,} recordings / among {FEW_RECORDINGS}"
    yield what, lookup["many"] / lookup["few"], 1.2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5, help="runs of each contender (default: 5)")
    count = parser.parse_args().rounds
    if count < 1:
        parser.error("--rounds must be at least 1")
    install()
    with scripted_server() as server:
        measure("speed", server, OURS[0])  # not counted: this compiles react_lite's bytecode
        rounds = [
            {name: measure("speed", server, name) for name in CONTENDERS} for _ in range(count)
        ]
        checks = [*speed_checks(rounds), *growth_checks(server)]
    print_table(rounds)
    print(f"\n{'Targets':<56}{'measured':>9}{'at most':>9}")
    for what, value, limit in checks:
        print(f"{what:<56}{value:>9.2f}{limit:>9}  {'met' if value <= limit else 'MISSED'}")
    return 0 if all(value <= limit for _, value, limit in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
