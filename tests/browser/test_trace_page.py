"""A run's page, and the site's front page, from file:// with the network blocked."""

import runpy
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from real_lab import find_chromium

from react_lite import Action, Answer, Observation, Question, Run

MARKUP = "</script></title><img src=x onerror=alert(1)>"
HELPER = Run((Question("Which port?"), Answer("青岛")))
RUN = Run(
    (
        Question(MARKUP),
        Action("ask", {MARKUP: MARKUP}),
        Observation("x" * 2000 + "The end.", run=HELPER),
        Action("ask", {MARKUP: MARKUP}),
        Observation("Offline.", error=True),
        Answer("六点四十分。"),
    )
)


@pytest.fixture(scope="module")
def visit(chromium):
    @contextmanager
    def opened(path, **options):
        with browser.new_context(offline=True, **options) as context:
            page, asked = context.new_page(), []
            page.on("request", lambda request: asked.append(request.url))
            page.goto(path.as_uri())
            yield page, asked

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield opened
        browser.close()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "run.html").write_text(RUN.to_html(), encoding="utf-8")
    return tmp_path / "run.html"


def test_it_steps_by_buttons_and_keys_on_a_phone(visit, path):
    with visit(path, viewport={"width": 390, "height": 844}) as (page, asked):
        shown = page.locator("section:visible")
        expect(shown).to_contain_text([MARKUP])
        page.keyboard.press("ArrowLeft")
        page.get_by_role("button", name="Next").click()
        page.keyboard.press("ArrowRight")
        expect(shown).to_have_count(3)
        for fold, inside in [("helper's run", "Which port?"), ("more characters", "The end.")]:
            assert inside not in page.inner_text("main")
            page.get_by_text(fold).click()
            assert inside in page.inner_text("main")
        page.get_by_role("button", name="Show all").click()
        expect(page.get_by_text("六点四十分。")).to_be_in_viewport()
        expect(shown.nth(3)).to_contain_text("repeated call")
        expect(shown.nth(4)).to_contain_text("error")
        page.get_by_role("button", name="Back").click()
        page.keyboard.press("ArrowLeft")
        expect(shown).to_have_count(4)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert (asked, page.locator("img").count()) == ([path.as_uri()], 0)


def test_with_scripts_off_all_of_it_shows(visit, path):
    with visit(path, java_script_enabled=False) as (page, _):
        expect(page.locator("section:visible")).to_have_count(len(RUN.events))
        expect(page.get_by_role("button")).to_have_count(0)


def test_the_front_pages_first_step_needs_under_100_kb(visit, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(site := Path(__file__).parents[2] / "dev" / "site")
    runpy.run_path(str(site / "build.py"))["add_front_page"](tmp_path)
    files = {path.as_uri(): path.stat().st_size for path in tmp_path.iterdir()}
    with visit(tmp_path / "index.html") as (page, asked):
        run = page.frame_locator("iframe")
        run.get_by_role("button", name="Next").click()
        expect(run.locator("section:visible").last).to_contain_text("recorded")
        assert sum(files[address] for address in asked) < 100_000
