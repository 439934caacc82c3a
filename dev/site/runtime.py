"""Python for the browser: Pyodide, with the libraries and react_lite compiled in advance."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import platformdirs

HERE = Path(__file__).resolve().parent
PYODIDE = "314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
WHEELS_FOR = "--python-version 3.14 --platform pyemscripten_2026_0_wasm32 --only-binary :all:"
KERNEL = Path(sys.prefix, "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension")
# The kernel would install each of these, unless it is told that they have been loaded.
KERNEL_ASKS_FOR = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
# The others are imported from a zip, with no source. anyio reads its own source.
NEED_REAL_FILES = ("pydantic_core", "jiter", "rpds", "anyio")
# Never imported in a browser. Without them, the first load is a fifth smaller.
LEFT_OUT = re.compile(
    r"openai/(types|resources)/(beta|admin|realtime|live)/|pygments/lexers/(?!python|_mapping|__)"
    r"|filelock/|prompt_toolkit/|wcwidth/|ipywidgets/.*/tests/|rich/"
    r"|anywidget/(lab|nb)extension/|anywidget-.*\.data/|(jsonschema|referencing)/(tests|benchmarks)/"
)
MATERIAL = ("notebooks", "exercises", "solutions", "zh")
START_UP = "import openai.resources.chat  # while the learner reads\ndel openai\n"
OPTIONS = {
    "packages": ["course", *KERNEL_ASKS_FOR],
    "env": {"PYTHONSTARTUP": "/lib/python3.14/site-packages/start_up.py"},
}


def write_runtime(target: Path) -> None:
    kept = _libraries()
    shutil.copytree(kept / "pyodide", target)
    with tempfile.TemporaryDirectory() as name:
        files, ignore = Path(name), shutil.ignore_patterns("__pycache__", ".*", "*.onnx", "po")
        shutil.copytree(HERE.parents[1] / "react_lite", files / "react_lite", ignore=ignore)
        shutil.copy(HERE / "browser.py", files / "react_lite")
        with (files / "react_lite" / "__init__.py").open("a", encoding="utf-8") as start:
            start.write("\nfrom .browser import adapt\n\nadapt()\n")
        for folder in MATERIAL:
            material = files / "react_lite" / "course" / "material" / folder
            shutil.copytree(HERE.parents[1] / folder, material, ignore=ignore)
        shutil.copytree(kept / "unpacked", files, dirs_exist_ok=True)
        (files / "start_up.py").write_text(START_UP, encoding="utf-8")
        _compile(target, files, keep_source=True)
        shutil.make_archive(str(target / "course"), "zip", files)
    zipfile.ZipFile(target / "nothing.zip", "w").close()
    lock = json.loads((target / "pyodide-lock.json").read_bytes())
    lock["packages"] = {name: _entry(name, target) for name in OPTIONS["packages"]}
    (target / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")


def _entry(name: str, folder: Path) -> dict[str, object]:
    file = "course.zip" if name == "course" else "nothing.zip"
    digest = _sha256(folder / file)
    about = {"name": name, "version": "0", "file_name": file, "sha256": digest}
    return about | {"install_dir": "site", "package_type": "package", "depends": [], "imports": []}


def _libraries() -> Path:
    """What takes minutes to make, and changes only with the pins. It is kept between builds."""
    recipe = b"".join((HERE / name).read_bytes() for name in ("requirements.txt", "runtime.py"))
    kept = platformdirs.user_cache_path("react-lite-site") / hashlib.sha256(recipe).hexdigest()[:12]
    if not kept.exists():
        print("Getting Python for the browser, and compiling it. This is done once.", flush=True)
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as name:
            work, made = Path(name), Path(name, "made")
            _get_pyodide(work, made / "pyodide")
            _get_wheels(work, work / "zipped", made / "unpacked")
            shutil.unpack_archive(made / "pyodide" / "python_stdlib.zip", work / "zipped")
            _compile(made / "pyodide", work / "zipped", keep_source=False)
            shutil.make_archive(str(made / "pyodide" / "python_stdlib"), "zip", work / "zipped")
            made.rename(kept)
    return kept


def _get_pyodide(work: Path, target: Path) -> None:
    subprocess.run(
        [shutil.which("npm"), "pack", "--silent", f"pyodide@{PYODIDE}"], cwd=work, check=True
    )
    archive = work / f"pyodide-{PYODIDE}.tgz"
    if _sha256(archive) != PYODIDE_SHA256:
        raise ValueError(f"npm gave another file than the pinned {archive.name}.")
    target.mkdir(parents=True)
    with tarfile.open(archive) as package:
        for member in package:
            if member.name.endswith((".mjs", ".wasm", ".zip", "-lock.json")):
                (target / Path(member.name).name).write_bytes(package.extractfile(member).read())


def _get_wheels(work: Path, zipped: Path, unpacked: Path) -> None:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    wanted = ["--no-deps", *WHEELS_FOR.split(), "-r", HERE / "requirements.txt", "--dest", work]
    subprocess.run([*pip, *wanted], check=True)
    for wheel in [*work.glob("*.whl"), *KERNEL.glob("static/pypi/[ip]*.whl")]:
        target = unpacked if wheel.name.startswith(NEED_REAL_FILES) else zipped
        with zipfile.ZipFile(wheel) as files:
            files.extractall(target, [n for n in files.namelist() if not LEFT_OUT.match(n)])


def _compile(pyodide: Path, folder: Path, keep_source: bool) -> None:
    """Only the browser's own Python can write its bytecode, so Node runs that."""
    script = ["node", HERE / "compile.mjs", pyodide.resolve(), folder.resolve()]
    subprocess.run([*script, *["--keep-source"] * keep_source], check=True)


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
