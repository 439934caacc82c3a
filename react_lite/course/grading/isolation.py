"""Run Python for a hand-in. In bubblewrap's sandbox it sees only programs and their libraries."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]
LIBRARIES = [Path(each) for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
SYSTEM = ("/bin", "/usr/bin", "/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs")
# Where the solutions are, from the package, from a site-packages, and from a lib.
MATERIAL = [f"{top}course/material" for top in ("", "react_lite/", "python*/*/react_lite/")]
INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # without which some Pythons do not start
MAX_OUTPUT = 10_000_000


def run_python(code: str, given: bytes, seconds: float, trust: bool) -> str:
    """Run it in an empty home, with `given` as its input. Returns the last line that it wrote."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        tempfile.TemporaryFile() as log,
    ):
        command, env = [*([] if trust else _sandbox(home)), sys.executable, "-Pc", code], _env(home)
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(command, input=given, stdout=log, stderr=log, env=env, timeout=seconds)
        log.seek(0)
        return b"".join(log.read(MAX_OUTPUT).splitlines()[-1:]).decode(errors="replace")


def _env(home: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], home),
        **dict.fromkeys(["REACT_LITE_OFFLINE", "REACT_LITE_GRADING", "PYTHONUTF8"], "1"),
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, *LIBRARIES])),
    }


def _sandbox(home: str) -> list[str]:
    """It has a loopback of its own and no other network, and what it writes stays in memory."""
    if not (bwrap := shutil.which("bwrap")):
        raise FileNotFoundError("bubblewrap is not installed")
    flags = "--unshare-all --cap-drop ALL --die-with-parent --new-session --proc /proc --dev /dev"
    command, python = [bwrap, *flags.split(), "--dir", home], Path(sys.executable).resolve()
    if python != Path(sys.executable):
        command += ["--symlink", str(python), sys.executable]
    # Never a whole prefix: a venv's or conda's other folders may hold keys, or be the home itself.
    prefixes = ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)
    wanted = [Path(top, name) for top in prefixes for name in ("lib", "lib64", "pyvenv.cfg")]
    wanted += [*map(Path, SYSTEM), *LIBRARIES, PACKAGE, python]
    paths = {each for path in wanted if path.exists() for each in (path, path.resolve())}
    for path in sorted(each for each in paths if paths.isdisjoint(each.parents)):
        command += ["--ro-bind", str(path), str(path)]
    for solutions in sorted({s for path in paths for each in MATERIAL for s in path.glob(each)}):
        command += ["--tmpfs", str(solutions)]
    return command
