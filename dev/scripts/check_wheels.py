"""Check that a learner needs no compiler: on each computer, every pin must have a wheel."""

import subprocess
import sys
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILES = [
    "requirements.txt",
    *(f"dev/requirements/{name}.txt" for name in ("labs", "local", "search")),
]
COMPUTERS = [
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
]
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]


def trouble(file: str, computer: str, python: str) -> str:
    """What uv says if it cannot do with wheels alone."""
    command = [sys.executable, "-m", "uv", "pip", "compile", file, "--quiet", "--only-binary=:all:"]
    target = ["--python-platform", computer, "--python-version", python]
    done = subprocess.run([*command, *target], cwd=ROOT, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


def main() -> int:
    cases = list(product(FILES, COMPUTERS, PYTHONS))
    failed = [(case, why) for case in cases if (why := trouble(*case))]
    for case, why in failed:
        print(*case, why)
    print(f"{len(cases) - len(failed)} of {len(cases)} installs need only wheels.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
