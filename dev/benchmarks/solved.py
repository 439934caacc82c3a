"""How many questions does each of six agents solve on SmolLM3-3B, and for how many tokens?

python dev/benchmarks/solved.py [--only NAME ...] [--show] [--tuning] [--record] [--check]

It replays solved.jsonl, and needs no model. The first run installs the contenders in
.venv-benchmarks.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from compare import PYTHON, SETTINGS, install

DOCS = Path(__file__).parents[2] / "docs" / "benchmarks.md"


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--only", nargs="+", default=[""], metavar="NAME", help="parts of contenders' names")
    add("--show", action="store_true", help="print every run")
    add("--tuning", action="store_true", help="print the runs that checked the wiring")
    add("--record", action="store_true", help="ask the local model for what is not recorded")
    add("--check", action="store_true", help="fail if docs/benchmarks.md has other tables")
    add("--here", action="store_true", help=argparse.SUPPRESS)  # given by `start_again`
    return parser.parse_args()


def start_again(record: bool) -> int:
    """Run this script among the pinned contenders, with their telemetry off."""
    install()
    # An error message can list a set, whose order would change the next request.
    settings = os.environ | SETTINGS | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    if record:
        settings["REACT_LITE_OFFLINE"] = os.environ.get("REACT_LITE_OFFLINE", "")
    return subprocess.call([PYTHON, __file__, "--here", *sys.argv[1:]], env=settings)


def benchmark(options: argparse.Namespace) -> None:
    from attempts import attempt, open_model
    from islands import HELD_OUT, NO_CALL, TUNING
    from solved_tables import tables, verdict
    from solvers import SOLVERS

    from react_lite import ModelError

    names = [name for name in SOLVERS if any(n.lower() in name.lower() for n in options.only)]
    if not names:
        sys.exit(f"No contender has such a name. They are: {', '.join(SOLVERS)}.")
    model, results = open_model(options.record), {name: [] for name in names}
    for name in names:  # one at a time, so that the server can keep its prompt in the cache
        for question in TUNING if options.tuning else HELD_OUT | NO_CALL:
            try:
                made = attempt(name, model, question)
            except ModelError as error:
                sys.exit(str(error))
            results[name].append(made)
            if options.show or options.tuning or options.record:
                print(f"=== {name}: {verdict(made)}\n{made.transcript()}\n", flush=True)
    if options.tuning:
        return
    written = tables(results)
    print(*written, sep="\n\n")
    if options.check and not all(part in DOCS.read_text("utf-8") for part in written):
        sys.exit("docs/benchmarks.md does not hold these tables.")


if __name__ == "__main__":
    options = read_options()
    sys.exit(benchmark(options) if options.here else start_again(options.record))
