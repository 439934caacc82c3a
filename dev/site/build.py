"""Build the course as a static site, which asks nothing of any other host."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from runtime import HERE, OPTIONS, write_runtime

from react_lite import connect
from react_lite.course.copying import LANGUAGE, copy_course
from react_lite.worlds.fruit import ENGLISH

ROOT = HERE.parents[1]
MARK = ".react-lite-site"  # says that a folder is ours to replace
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "autosaveInterval": 3,  # seconds. A reload then loses next to nothing.
        "defaultViewers": {"markdown": "Markdown Preview"},
    },
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}
CONFIG = {
    "appName": "react-lite",
    "exposeAppInBrowser": True,  # for course.js
    "settingsOverrides": SETTINGS,
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            "pyodideUrl": "./static/pyodide/pyodide.mjs",
            "disablePyPIFallback": True,
            "loadPyodideOptions": OPTIONS,
        }
    },
}
CHINESE = {
    "appUrl": "/lab-zh",
    "workspacesStorageName": "react-lite-zh",  # its own open tabs. The files are shared.
    "settingsOverrides": {"@jupyterlab/translation-extension:plugin": {"locale": "zh_CN"}},
}
OUR_HEAD = '<script src="course.js"></script><link rel="stylesheet" href="course.css">'


def build_jupyterlite(work: Path, target: Path) -> None:
    copy_course(ROOT, work / "files", "zh")
    (work / "files" / LANGUAGE).unlink()
    _write_config(work, CONFIG)
    hidden = {"ContentsManager": {"allow_hidden": True}}  # the ledger, which marks a learner's copy
    (work / "jupyter_lite_config.json").write_text(json.dumps(hidden), encoding="utf-8")
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir", target]
    flags = "--apps lab --no-sourcemaps --no-unused-shared-packages --no-libarchive"
    done = subprocess.run([*command, *flags.split()], cwd=work, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(f"JupyterLite's build failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")


def add_front_page(site: Path) -> None:
    shutil.copy(HERE / "index.html", site)
    run = ENGLISH.agent(connect(replay_first=True)).run(ENGLISH.tasks[0].question)
    (site / "run.html").write_text(run.to_html(), encoding="utf-8")


def add_pages(site: Path) -> None:
    """The front page, our script and styles, and JupyterLab once more, in Chinese."""
    add_front_page(site)
    lab = site / "course" / "lab"
    for name in ("course.js", "course.css"):
        shutil.copy(HERE / name, lab)
    page = (lab / "index.html").read_text(encoding="utf-8")
    page = page.replace("<script", OUR_HEAD + "<script", 1)
    (lab / "index.html").write_text(page, encoding="utf-8")
    chinese = shutil.copytree(lab, lab.with_name("lab-zh"))
    config = json.loads((lab / "jupyter-lite.json").read_bytes())["jupyter-config-data"]
    _write_config(chinese, config | CHINESE)


def _write_config(folder: Path, config: dict[str, object]) -> None:
    content = {"jupyter-lite-schema-version": 0, "jupyter-config-data": config}
    (folder / "jupyter-lite.json").write_text(json.dumps(content), encoding="utf-8")


def build(folder: Path) -> None:
    """An earlier build is replaced only once the new one is whole."""
    if folder.exists() and not (folder / MARK).exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} holds other files. Name a new or an empty folder.")
    if not (shutil.which("node") and shutil.which("npm")):
        raise ValueError("The build needs Node.js 20 or newer, with npm. Get it from nodejs.org.")
    with tempfile.TemporaryDirectory() as name:
        site = Path(name, "site")
        build_jupyterlite(Path(name, "lite"), site / "course")
        write_runtime(site / "course" / "static" / "pyodide")
        add_pages(site)
        (site / MARK).touch()
        (site / ".nojekyll").touch()  # or GitHub Pages would leave hidden files out
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(site, folder, dirs_exist_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python course.py site", description=__doc__)
    parser.add_argument(
        "folder", metavar="FOLDER", type=Path, help="new, empty or an earlier build"
    )
    folder = parser.parse_args().folder.expanduser().resolve()
    try:
        build(folder)
    except (ValueError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The site was not built. {error}")
    print(f'The site is in {folder}. To try it: python -m http.server --directory "{folder}"')


if __name__ == "__main__":
    main()
