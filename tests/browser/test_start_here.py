"""The first notebook, as a learner meets it: the stepper, and then the form."""

import pytest
from playwright.sync_api import expect
from real_lab import LAPTOP, ROOT, open_lab

from react_lite.course.copying import copy_course

START = "notebooks/00_start_here.ipynb"
SPILLING = """frame => [...frame.querySelectorAll('button, .status, .status *, .scroller')]
    .filter(each => each.getBoundingClientRect().right > frame.getBoundingClientRect().right
        || each.scrollWidth > each.clientWidth + 1)
    .map(each => each.textContent)"""
STAND_IN = """import time, rich
rich.print("[bold]Downloading:[/] 40%", flush=True)
time.sleep(600)"""
USE_THE_STAND_IN = """import os
from react_lite.course.widgets import get_model
os.environ["REACT_LITE_HOME"] = "no models"
get_model.launcher = lambda: 'stand_in.py'"""


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    copy_course(ROOT, folder := tmp_path_factory.mktemp("my_work"))
    with open_lab(folder, {"REACT_LITE_STATIC": "0"}) as lab:
        yield lab


@pytest.mark.parametrize("screen", [LAPTOP, {"width": 390, "height": 844}], ids=["laptop", "phone"])
def test_the_stepper_appears_with_room_to_read_and_next_stays_under_the_pointer(lab, screen):
    lab.page.set_viewport_size(screen)
    page = lab.open(START)
    if screen is LAPTOP:
        page.evaluate("jupyterapp.shell.expandLeft()")
    cell = lab.run_cell("Stepper(")
    stepper = cell.locator(".react-lite-stepper")
    inside, events = (stepper.get_by_role("region", name=name) for name in ("Inside", "Events"))
    expect(inside).to_be_in_viewport(ratio=1 if screen is LAPTOP else 0.5)
    assert inside.bounding_box()["height"] > 200

    place = stepper.get_by_role("button", name="Next", exact=True).bounding_box()
    for kind in ["Thought", "Action", "Observation"] * 3 + ["Thought", "Answer"]:
        page.mouse.click(place["x"] + 10, place["y"] + 10)
        expect(events.locator("[style*=uppercase]").last).to_have_text(kind)
    expect(events.get_by_text("cost 10.4")).to_be_in_viewport(ratio=1)
    assert stepper.evaluate(SPILLING) == []
    expect(cell.locator(".jp-OutputArea-child:visible")).to_have_count(1)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    page.set_viewport_size(LAPTOP)


def test_nothing_typed_in_the_form_is_saved_with_the_widgets_state(lab):
    def saved_notebook():
        lab.command("docmanager:save")
        text = (lab.folder / START).read_text(encoding="utf-8")
        assert '"description": "API key"' in text, "no state was saved, so this shows nothing"
        return text

    page = lab.open(START)
    page.get_by_role("menuitem", name="Settings").click()
    page.get_by_text("Save Widget State Automatically").click()
    form = lab.run_cell("GoLive()").locator(".react-lite-go-live")
    form.get_by_label("A provider").check()
    for label in ("Base URL", "Model", "API key"):  # the right field last
        form.get_by_label(label, exact=True).press_sequentially("open-sesame")
    assert "sesame" not in saved_notebook()

    form.get_by_role("button", name="Save").click()
    expect(form).to_contain_text("Not saved")
    assert "sesame" not in saved_notebook()

    for label in ("Base URL", "Model"):
        form.get_by_label(label, exact=True).clear()
    form.get_by_role("button", name="Save").click()
    expect(form.get_by_label("API key")).to_have_value("")
    assert "sesame" not in saved_notebook()
    assert "DEEPSEEK_API_KEY='open-sesame'" in (lab.folder / ".env").read_text(encoding="utf-8")


def test_running_the_forms_cell_again_keeps_sight_of_the_download(lab):
    (lab.folder / "stand_in.py").write_text(STAND_IN, encoding="utf-8")
    lab.write("form.ipynb", USE_THE_STAND_IN, "from react_lite.widgets import GoLive\nGoLive()")
    lab.open("form.ipynb")
    lab.run_cell("launcher")
    form = (cell := lab.run_cell("GoLive()")).locator(".react-lite-go-live")
    form.get_by_label("This computer").check()
    form.get_by_role("button", name="Get the model").click()
    expect(form).to_contain_text("40%")
    lab.run_cell("GoLive()")
    expect(cell.locator(".jp-InputPrompt")).to_have_text("[3]:")
    expect(form).to_contain_text("Getting itDownloading: 40%")  # with no escape code between
    expect(form.get_by_label("This computer")).to_be_checked()
    form.get_by_role("button", name="Stop").click()
    expect(form).to_contain_text("Not set up")
    expect(form.get_by_role("button", name="Get the model")).to_be_visible()
