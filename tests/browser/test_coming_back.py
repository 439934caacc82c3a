"""A learner works, saves, and stops JupyterLab. The next day they start it again."""

import nbformat
import pytest
from playwright.sync_api import expect
from real_lab import ROOT, open_lab

from react_lite.course.copying import copy_course
from react_lite.course.jupyter import WIDGET_VIEW

LESSON = "notebooks/02_regex_parsing.ipynb"
EXERCISES = "exercises/08_safety.ipynb"
AS_A_LEARNER = {"REACT_LITE_STATIC": "0"}


def outputs_of(path):
    cells = nbformat.read(path, as_version=4).cells
    return [output.get("data", {}) for cell in cells for output in cell.get("outputs", ())]


def write_answers(path):
    notebook = nbformat.read(path, as_version=4)
    solved = nbformat.read(ROOT / "solutions" / path.name, as_version=4)
    answers = {cell.id: cell.source for cell in solved.cells}
    for cell in notebook.cells:
        if cell.cell_type == "code" and "raise NotImplementedError" in cell.source:
            cell.source = answers[cell.id]
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    """JupyterLab on the second day."""
    folder, home = tmp_path_factory.mktemp("my_work"), tmp_path_factory.mktemp("jupyter")
    copy_course(ROOT, folder)
    write_answers(folder / EXERCISES)
    with open_lab(folder, AS_A_LEARNER, home=home) as lab:
        page = lab.open(LESSON)
        lab.run_all()
        page.get_by_role("button", name="Next", exact=True).click()
        expect(page.get_by_role("status").filter(has_text="Next reads on")).to_be_visible()
        lab.command("docmanager:save")
        lab.open(EXERCISES)
        lab.run_all()
        expect(page.get_by_text("3 of 3")).to_be_visible()
        lab.command("docmanager:save")
    with open_lab(folder, AS_A_LEARNER, home=home) as lab:
        yield lab


def test_a_lesson_reopens_with_pictures_of_what_was_stepped(lab):
    assert not any(WIDGET_VIEW in data for data in outputs_of(lab.folder / LESSON))
    page = lab.open(LESSON)
    stepper = page.locator(".jp-OutputArea").filter(has_text="in JupyterLab to step through it")
    expect(stepper.get_by_text("Thought", exact=True)).to_be_visible()
    expect(stepper.get_by_text("Question", exact=True)).to_have_count(1)
    expect(stepper).not_to_contain_text("Observation")
    expect(page.get_by_text("in JupyterLab to edit the pattern").first).to_be_visible()
    expect(page.locator(".jp-OutputArea .jupyter-widgets")).to_have_count(0)


def test_an_exercise_set_reopens_with_its_cards_and_its_progress(lab):
    page = lab.open(EXERCISES)
    expect(page.locator(".jp-OutputArea").filter(has_text="Right on all")).to_have_count(3)
    lab.command("notebook:clear-all-cell-outputs")
    lab.run_cell("import Exercises")
    expect(lab.run_cell("exercises.progress()")).to_contain_text("3 of 3")


def test_other_peoples_widgets_are_saved_as_they_are(lab):
    lab.write("slider.ipynb", "import ipywidgets\nipywidgets.IntSlider()")
    lab.open("slider.ipynb")
    expect(lab.run_cell("IntSlider").get_by_role("slider")).to_be_visible()
    lab.command("docmanager:save")
    assert [WIDGET_VIEW in data for data in outputs_of(lab.folder / "slider.ipynb")] == [True]
