"""The widgets, clicked in real JupyterLab. One notebook holds them all."""

import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect
from widget_cells import MARKUP, looking

from react_lite.widgets import Stepper

SHOW_ALL = """import widget_cells

def crashing():
    yield "Fine so far."
    yield {}["oops"]

widget_cells.show_all(crashing)"""


@pytest.fixture(scope="module")
def page(lab):
    shutil.copy(Path(__file__).with_name("widget_cells.py"), lab.folder)
    lab.write("widgets.ipynb", SHOW_ALL)
    notebook = nbformat.read(lab.folder / "widgets.ipynb", as_version=4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REACT_LITE_STATIC", "1")
        html = Stepper(looking("a sheep"), MARKUP)._repr_mimebundle_()["text/html"]
    output = nbformat.v4.new_output("display_data", {"text/html": html})
    notebook.cells.append(nbformat.v4.new_code_cell("# never run", outputs=[output]))
    nbformat.write(notebook, lab.folder / "widgets.ipynb")
    page = lab.open("widgets.ipynb")
    lab.command("notebook:run-cell")
    return page


class Widget:
    def __init__(self, page, name):
        self.root = page.locator(f".test-{name}")
        self.trace = self.root.get_by_role("region", name="Events")
        self.status = self.root.get_by_role("status")

    def button(self, label):
        return self.root.get_by_role("button", name=label, exact=True)

    def press(self, label, then):
        """Click, and wait until the status line says what should come of it."""
        self.button(label).click()
        expect(self.status).to_contain_text(then)

    def type(self, label, text):
        self.root.get_by_label(label, exact=True).fill(text)


def test_next_back_run_and_restart_on_a_recorded_run(page):
    stepper = Widget(page, "recorded")
    stepper.press("Next", "Next reads on")
    expect(stepper.trace).to_contain_text("I need the price")
    expect(stepper.trace).not_to_contain_text("query_fruit_unit_price")
    stepper.press("Next", "The tool has not run yet")
    expect(stepper.trace).not_to_contain_text("2.8")
    stepper.press("Next", "Next asks the model")
    expect(stepper.trace).to_contain_text("apple: 2.8")
    stepper.press("Back", "already happened")
    expect(stepper.trace).not_to_contain_text("2.8")
    stepper.press("Run", "Answered")
    expect(stepper.trace).to_contain_text("cost 10.4")
    expect(stepper.trace.get_by_text("Answer", exact=True)).to_be_visible()
    expect(stepper.root.get_by_role("region", name="Inside")).to_contain_text("New in this step")
    stepper.press("Restart", "Next asks the model")
    expect(stepper.trace).not_to_contain_text("Thought")


def test_a_slow_reply_streams_in_survives_a_double_click_and_can_be_stopped(page, lab):
    stepper = Widget(page, "slow")
    stepper.button("Next").dblclick()
    expect(stepper.trace).to_contain_text("Request 1 begins")
    stepper.press("Stop", "Next asks the model")
    stepper.press("Next", "The model is writing")
    expect(stepper.trace).to_contain_text("Request 2 begins")
    (lab.folder / "go on").touch()
    expect(stepper.trace).to_contain_text("Request 2 ended")


def test_a_fork_by_hand_and_a_suggested_one(page):
    stepper = Widget(page, "fork")
    stepper.press("Run", "Answered")
    stepper.button("Fork").click()
    expect(stepper.root.get_by_label("Change it to")).to_have_value("a sheep")
    stepper.type("Change it to", "一只狼")
    stepper.press("Fork from here", "Next asks the model")
    expect(stepper.trace).to_contain_text("一只狼 ✎ edited by you")
    stepper.press("Run", "Answered")
    stepper.button("Compare").click()
    both = stepper.root.get_by_role("region", name="Comparison")
    expect(both).to_contain_text("I saw a sheep")
    expect(both).to_contain_text("I saw 一只狼")
    both.scroll_into_view_if_needed()
    expect(both.get_by_text("I saw 一只狼")).to_be_in_viewport(ratio=1)
    stepper.press("Fog", "Next asks the model")
    stepper.press("Next", "Answered")
    expect(both).to_contain_text("I saw fog")
    stepper.root.get_by_label("Showing").select_option(label="Fork 1")
    expect(both).to_contain_text("I saw 一只狼")
    stepper.root.get_by_label("Compare with").select_option(label="Fog")
    expect(both).to_contain_text("I saw fog")
    expect(both).to_contain_text("I saw 一只狼")
    stepper.press("Restart", "Next asks the model")
    expect(stepper.trace).to_be_visible()


def test_a_recording_miss_lets_the_learner_play_the_model(page):
    stepper = Widget(page, "miss")
    stepper.press("Next", "Not recorded")
    expect(stepper.trace).to_contain_text("The nearest recording")
    stepper.type("Your reply", "Action: calculator\nAction Input: 6 * 7")
    stepper.press("Send as the model", "The tool has not run yet")
    stepper.press("Next", "Next asks the model")
    expect(stepper.trace).to_contain_text("written by you")
    expect(stepper.trace.get_by_text("42", exact=True)).to_be_visible()


def test_run_pauses_for_approval(page):
    stepper = Widget(page, "approval")
    stepper.press("Run", "Approve it, or refuse it")
    stepper.press("Refuse", "Next asks the model")
    expect(stepper.trace).to_contain_text("This call was refused")
    expect(stepper.button("Next")).to_be_focused()
    stepper.press("Back", "already happened")
    stepper.press("Approve", "Next asks the model")
    expect(stepper.trace).to_contain_text("a sheep")


def test_a_learners_own_loop(page):
    stepper = Widget(page, "loop")
    stepper.button("Next").click()
    expect(stepper.trace).to_contain_text("Mine?")
    expect(stepper.trace).not_to_contain_text("Mine.")
    stepper.press("Run", "Answered")
    expect(stepper.trace).to_contain_text("I am thinking.")


def test_a_crash_in_a_learners_loop_names_its_line(page):
    stepper = Widget(page, "crash")
    stepper.press("Run", "That failed")
    expect(stepper.trace).to_contain_text('In crashing, line 5: yield {}["oops"]')


def test_a_helpers_steps_open_in_place(page):
    stepper = Widget(page, "helper")
    stepper.press("Run", "Approve it, or refuse it")
    expect(stepper.trace).to_contain_text("The helper, so far")
    stepper.press("Approve", "Next asks the model")
    stepper.press("Run", "Answered")
    seen_by_the_helper = stepper.trace.get_by_text("a sheep", exact=True)
    expect(seen_by_the_helper).to_be_hidden()
    stepper.trace.get_by_text("The helper's run").click()
    expect(seen_by_the_helper).to_be_visible()


def test_the_keyboard_reaches_and_works_every_control(page):
    stepper = Widget(page, "keyboard")
    stepper.button("Next").focus()
    for key, then in (("Enter", "Next reads on"), ("Space", "The tool has not run yet")):
        page.keyboard.press(key)
        expect(stepper.status).to_contain_text(then)
    buttons = ("Run", "Stop", "Restart", "Look inside", "Fork", "Play the model", "Compare")
    order = [stepper.button(label) for label in buttons]
    order.insert(3, stepper.trace)
    for control in order:
        page.keyboard.press("Tab")
        expect(control).to_be_focused()


def test_markup_stays_text_live_in_a_run_and_in_a_saved_notebook(page):
    stepper = Widget(page, "markup")
    stepper.press("Run", "Answered")
    expect(stepper.trace).to_contain_text(MARKUP)
    expect(stepper.trace.get_by_text("more characters").first).to_be_visible()
    pictures = page.locator(".jp-RenderedHTML .react-lite")
    expect(pictures).to_contain_text([MARKUP, MARKUP])
    expect(pictures.last).to_contain_text("I saw a sheep")
    expect(page.locator(".react-lite :is(img, script, mjx-container, strong)")).to_have_count(0)
    assert page.evaluate("window.hit") is None


def test_the_regex_lab(page):
    lab = Widget(page, "regex")
    for pattern, outcome in [
        ("(unclosed", "missing )"),
        ("(a|aa)+$", "Gave up"),
        (r"Action: (\w+)", "group 1 '地点搜索工具'"),
    ]:
        lab.type("Pattern", pattern)
        expect(lab.root).to_contain_text(outcome)


def test_no_widget_looks_alive_after_a_restart(page, lab):  # last, since it ends them all
    lab.restart_kernel()
    expect(page.locator(".react-lite-frame:not(.jupyter-widgets-disconnected)")).to_have_count(0)
    for name in ("regex", "recorded", "form"):
        root = Widget(page, name).root
        expect(root.get_by_text("stopped or restarted")).to_be_visible()
        expect(root.locator("input, button").first).to_have_css("pointer-events", "none")
