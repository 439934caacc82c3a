"""Open notebooks in real JupyterLab, in Chromium.

with open_lab(folder) as lab:
    page = lab.open("lesson.ipynb")
    lab.run_all()
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 300  # seconds: a loaded machine is slow, and a wait ends as soon as it can
LAPTOP = {"width": 1366, "height": 768}
BROWSER_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
    "@jupyterlab/extensionmanager-extension:plugin": {"enabled": False},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}
KERNEL_IS_READY = """name => {
    const panel = window.jupyterapp?.shell.currentWidget;
    const kernel = panel?.sessionContext?.session?.kernel;
    return panel?.context?.path === name
        && kernel?.connectionStatus === 'connected' && kernel.status === 'idle';
}"""


def find_chromium():
    """The path of an installed Chromium or Chrome, or None."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


@dataclass
class Lab:
    folder: Path
    address: str
    token: str
    page: Page

    def write(self, name, *sources):
        """Make a notebook with one code cell for each source."""
        kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.folder / name)

    def open(self, name):
        """Show this notebook alone, untrusted as in a fresh clone, and wait for its kernel."""
        self.page.goto(f"{self.address}/lab/tree/{name}?token={self.token}&reset")
        self.page.wait_for_function(KERNEL_IS_READY, arg=name)
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        return self.page

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cell(self, words):
        """Run the first code cell that holds these words, as a learner does, and return it."""
        cell = self.page.locator(".jp-CodeCell").filter(has_text=words).first
        cell.locator(".cm-line").first.click()
        self.page.keyboard.press("Shift+Enter")
        return cell

    def restart_kernel(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def set_theme(self, theme):
        """Choose "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        body = self.page.locator("body")
        expect(body).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, and wait for it to finish."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])


@contextmanager
def open_lab(folder, settings=None, scale=1, home=None, python=sys.executable):
    """One server on `folder`, and one page. `settings` are added to the kernels' environment.

    Jupyter keeps its own files in `home`. Give the same one again, and it trusts what it saved.
    """
    expect.set_options(timeout=PATIENCE * 1000)
    server = _server(folder, settings or {}, home, python)
    with server as (address, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=BROWSER_FLAGS)
        page = browser.new_page(viewport=LAPTOP, device_scale_factor=scale)
        page.set_default_timeout(PATIENCE * 1000)
        page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"
        yield Lab(Path(folder), address, token, page)
        browser.close()


@contextmanager
def _server(folder, settings, home, python):
    token = secrets.token_hex(16)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, runtime = Path(home or name), Path(name, "runtime")
        _install_data_files(home)
        lab_settings = home / "share/jupyter/lab/settings"
        (lab_settings / "overrides.json").write_text(json.dumps(SETTINGS), encoding="utf-8")
        kinds = ("_DATA", "LAB_SETTINGS", "LAB_WORKSPACES")
        folders = {f"JUPYTER{kind}_DIR": str(home / kind) for kind in kinds}
        folders["JUPYTER_CONFIG_DIR"] = str(home / "etc/jupyter")
        folders["JUPYTER_RUNTIME_DIR"] = str(runtime)
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            f"--IdentityProvider.token={token}",
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.app_settings_dir={lab_settings}",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            "--LabApp.expose_app_in_browser=True",
        ]
        with (home / "log").open("wb") as log:
            server = subprocess.Popen(
                [python, "-P", "-m", "jupyterlab", *options],
                env=os.environ | folders | settings,
                stdout=log,
                stderr=log,
            )
        try:
            yield _address(server, runtime, home / "log"), token
        finally:
            server.terminate()
            server.wait(PATIENCE)


def _install_data_files(prefix):
    """Put the package's files for JupyterLab in place, as pip does."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    files = project["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"]
    for source, target in files.items():
        (prefix / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / source, prefix / target)


def _address(server, runtime, log):
    """The server picks a free port, and names it in a file once it is listening."""
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if any(runtime.glob("jpserver-*-open.html")):  # written after the JSON
            info = next(runtime.glob("jpserver-*.json"))
            return json.loads(info.read_text(encoding="utf-8"))["url"].rstrip("/")
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text('utf-8', 'replace')}")
