"""Check that a learner needs no compiler: on each computer, every pin must have a wheel."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPUTERS = {
    "x86_64-pc-windows-msvc": ["local", "search", "labs"],
    "aarch64-pc-windows-msvc": ["local", "search"],  # tiktoken and the sandbox have no build there
    "x86_64-apple-darwin": ["local", "search", "labs"],
    "aarch64-apple-darwin": ["local", "search", "labs"],
}
PYTHONS = ["3.12", "3.13"]  # Windows for ARM lacks wheels before these, and an Intel Mac after
COMPILE = "-m uv pip compile requirements.txt --no-deps --only-binary=:all: --no-python-downloads"


def has_wheels(computer: str, python: str) -> bool:
    """If not, uv says which package lacks one."""
    extras = [f"dev/requirements/{name}.txt" for name in COMPUTERS[computer]]
    target = ["--python-platform", computer, "--python-version", python]
    command = [sys.executable, *COMPILE.split(), *extras, *target]
    settings = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, text=True)
    print(computer, python, done.stderr if done.returncode else "needs only wheels")
    return done.returncode == 0


if __name__ == "__main__":
    sys.exit(not all([has_wheels(each, python) for each in COMPUTERS for python in PYTHONS]))
