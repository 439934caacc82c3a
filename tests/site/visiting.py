"""Serve a built site under a sub-path, and visit it in Chromium."""

import gzip
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from browser.real_lab import BROWSER_FLAGS, LAPTOP, PATIENCE, Lab, find_chromium
from playwright.sync_api import Page, expect, sync_playwright

PREFIX = "/school/agents"
PANEL = "jupyterapp.shell.currentWidget"
CELLS = ".jp-NotebookPanel:not(.lm-mod-hidden) .jp-CodeCell"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
EXECUTE = f"""async code => {{
    let text = "";
    const future = {PANEL}.sessionContext.session.kernel.requestExecute({{code}});
    future.onIOPub = ({{content}}) => text += content.text ?? content.traceback?.join("\\n") ?? "";
    const tooLong = new Promise((_, fail) => setTimeout(fail, {PATIENCE * 1000}, text));
    await Promise.race([future.done, tooLong]);
    return text;
}}"""


@dataclass
class Visit:
    site: Path
    page: Page
    address: str = ""
    served: set = field(default_factory=set)
    changed: dict = field(default_factory=dict)  # as if by a new build
    elsewhere: list = field(default_factory=list)  # requests to any other host

    command = Lab.command

    def open(self, name):
        self.page.goto(f"{self.address}course/lab/index.html?path={name}")
        return self.wait_for(name)

    def follow(self, link, name):
        """Click a link of the open notebook, which leads to the notebook of this name."""
        self.page.get_by_role("link", name=link).first.click()
        return self.wait_for(name)

    def wait_for(self, name):
        """Wait until this notebook is in front, and its kernel answers."""
        has_kernel = f"window.{PANEL.replace('.', '?.')}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"name => {has_kernel} && {PANEL}.context.path === name", arg=name
        )
        self.execute("")
        return self.page

    def execute(self, code):
        """What this code prints, in the open notebook's kernel."""
        return self.page.evaluate(EXECUTE, code)

    def run_all(self):
        self.command("notebook:run-all-cells")
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells")

    def run_cell(self, words):
        """Run the open notebook's first code cell that holds these words, and return it."""
        cell = self.page.locator(CELLS).filter(has_text=words).first
        cell.locator(".cm-line").first.click()
        self.page.keyboard.press("Shift+Enter")
        return cell

    def write_cell(self, words, code):
        """Replace the first code cell that holds these words, and run it."""
        cells = self.page.locator(CELLS)
        index = next(n for n, text in enumerate(cells.all_text_contents()) if words in text)
        cells.nth(index).locator(".cm-content").fill(code)
        self.page.keyboard.press("Shift+Enter")
        return cells.nth(index)

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{PANEL}.model.dirty")

    def change_file(self, name, change):
        path = self.site / "course" / "files" / name
        self.changed[path] = change(path.read_text(encoding="utf-8")).encode()

    def compressed_bytes(self):
        return sum(len(gzip.compress(path.read_bytes(), 6)) for path in self.served)


def _handler(visit):
    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            self.directory = str(visit.site / ("" if path.startswith(PREFIX) else "nowhere"))
            return super().translate_path(path.removeprefix(PREFIX))

        def do_GET(self):
            path = Path(self.translate_path(self.path))
            visit.served |= {path} if path.is_file() else set()
            if path not in visit.changed:
                return super().do_GET()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(visit.changed[path])

        def log_message(self, *_):
            pass

    return Handler


@contextmanager
def open_site(site, **device):
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=BROWSER_FLAGS)
        context = browser.new_context(**{"viewport": LAPTOP} | device)
        context.set_default_timeout(PATIENCE * 1000)
        visit = Visit(site, context.new_page())
        visit.page.on("dialog", lambda dialog: dialog.accept())

        def note(request):
            if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
                visit.elsewhere.append(request.url)

        context.on("request", note)
        with ThreadingHTTPServer(("127.0.0.1", 0), _handler(visit)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            visit.address = f"http://127.0.0.1:{server.server_port}{PREFIX}/"
            try:
                yield visit
            finally:
                browser.close()
                server.shutdown()
