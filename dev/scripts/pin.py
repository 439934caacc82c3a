"""Write the requirements files from pyproject.toml. It needs uv, which the lint extra has.

python dev/scripts/pin.py              keep the versions that are pinned, and add what is new
python dev/scripts/pin.py --upgrade    move to the newest versions
"""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILE = "-m uv pip compile - --no-header --no-annotate --quiet --no-python-downloads"
ANYWHERE = "--universal --python-version 3.11"
IN_A_BROWSER = (  # jedi is 5 MB, and the other two are for JupyterLab's own side
    "--python-version 3.14 --python-platform wasm32-pyodide2024 --no-emit-package jedi "
    "--no-emit-package jupyterlab-widgets --no-emit-package widgetsnbextension"
)
HEADER = "# Written by dev/scripts/pin.py from pyproject.toml.\n"
# No one release of these has wheels for every Python, and a learner may have no compiler.
PINNED_TWICE = [
    "contourpy ; python_version < '3.12'",
    "contourpy>=1.4 ; python_version >= '3.12'",
    "numpy ; python_version < '3.12'",
    "numpy>=2.5 ; python_version >= '3.12'",
]
# Later releases of these need a compiler on an Intel Mac, or on Windows for ARM.
HELD_BACK = ["argon2-cffi-bindings<26", "nbconvert<7.18"]
INTEL_MAC = "sys_platform == 'darwin' and platform_machine == 'x86_64'"
ELSEWHERE = "sys_platform != 'darwin' or platform_machine != 'x86_64'"
SEARCH_ON_EACH_MAC = [f"onnxruntime<1.24 ; {INTEL_MAC}", f"onnxruntime>=1.30 ; {ELSEWHERE}"]
LABS_ON_EACH_MAC = [f"cryptography<49 ; {INTEL_MAC}", f"cryptography>=51 ; {ELSEWHERE}"]
BUILDING = ["editables", "hatchling>=1.27"]  # course.py installs the package with these
FOR_THE_BROWSER = ["anywidget", "ipython", "ipywidgets", "micropip"]
FOR_BENCHMARKS = ["psutil", "pydantic-ai-slim[openai]", "smolagents[openai]"]


def pin(name: str, wanted: list[str], flags: list[str], target: str = ANYWHERE) -> None:
    command = [sys.executable, *COMPILE.split(), *target.split(), "--output-file", name, *flags]
    subprocess.run(command, input="\n".join(wanted).encode(), cwd=ROOT, check=True)
    pins = (ROOT / name).read_text(encoding="ascii")
    (ROOT / name).write_text(HEADER + pins, encoding="ascii", newline="\n")


def main(flags: list[str]) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    package = project["dependencies"]
    pin("requirements.txt", package + extras["course"] + BUILDING + PINNED_TWICE + HELD_BACK, flags)
    on_top = [*flags, "--constraint", "requirements.txt"]  # one version of each package
    labs = extras["langchain"] + extras["mcp"] + extras["sandbox"]
    pin("dev/requirements/labs.txt", labs + LABS_ON_EACH_MAC, on_top)
    pin("dev/requirements/search.txt", extras["search"] + SEARCH_ON_EACH_MAC, on_top)
    for name in ("local", "site", "test", "lint"):
        pin(f"dev/requirements/{name}.txt", extras[name], on_top)
    contenders = package + extras["langchain"] + extras["sandbox"] + FOR_BENCHMARKS
    pin("dev/benchmarks/requirements.txt", contenders, on_top)
    pin("dev/site/requirements.txt", package + FOR_THE_BROWSER, on_top, IN_A_BROWSER)


if __name__ == "__main__":
    main(sys.argv[1:])
