"""A learner works, saves, and stops JupyterLab. The next day they start it again."""

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect
from real_lab import ROOT, open_lab

from react_lite.course.copying import copy_course
from react_lite.course.jupyter import WIDGET_VIEW

START, LESSON = "notebooks/00_start_here.ipynb", "notebooks/02_regex_parsing.ipynb"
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


def save_as_the_release_did(path, picture, home):
    """A trusted notebook that still names two widgets: ours, and somebody else's."""
    view = {WIDGET_VIEW: {"model_id": "gone", "version_major": 2, "version_minor": 0}}
    bundles = [view | {"text/html": picture}, view | {"text/html": "<b>A slider</b>"}]
    outputs = [nbformat.v4.new_output("display_data", bundle) for bundle in bundles]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    cells = [nbformat.v4.new_code_cell("...", outputs=outputs)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, path)
    NotebookNotary(data_dir=str(home / "_DATA")).sign(notebook)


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
    pictures = [data.get("text/html", "") for data in outputs_of(folder / LESSON)]
    stepper = next(html for html in pictures if "step through it" in html)
    save_as_the_release_did(folder / "old.ipynb", stepper, home)
    with open_lab(folder, AS_A_LEARNER, home=home) as lab:
        yield lab


def test_a_lesson_reopens_with_pictures_that_say_to_run_the_cell(lab):
    assert not any(WIDGET_VIEW in data for data in outputs_of(lab.folder / LESSON))
    page = lab.open(LESSON)
    expect(page.get_by_text("run this cell in JupyterLab to step through it")).to_be_visible()
    expect(page.get_by_text("in JupyterLab to edit the pattern").first).to_be_visible()
    expect(page.locator(".jp-OutputArea .jupyter-widgets")).to_have_count(0)


def test_an_exercise_set_reopens_with_its_cards_and_its_progress(lab):
    page = lab.open(EXERCISES)
    expect(page.locator(".jp-OutputArea").filter(has_text="Right on all")).to_have_count(3)
    lab.command("notebook:clear-all-cell-outputs")
    lab.run_cell("import Exercises")
    expect(lab.run_cell("exercises.progress()")).to_contain_text("3 of 3")


def test_a_notebook_that_the_release_saved_reopens_too_and_other_widgets_are_left_alone(lab):
    page = lab.open("old.ipynb")
    expect(page.get_by_text("model not found")).to_have_count(1)
    expect(page.get_by_text("run this cell in JupyterLab to step through it")).to_be_visible()
    lab.command("docmanager:save")
    assert [WIDGET_VIEW in data for data in outputs_of(lab.folder / "old.ipynb")] == [False, True]


def test_the_first_answer_is_on_a_laptops_screen_with_no_scrolling_and_no_pop_up(lab):
    page = lab.open(START)
    page.evaluate("jupyterapp.shell.expandLeft()")
    stepper = lab.run_cell("Stepper(").locator(".react-lite-stepper")
    run = stepper.get_by_role("button", name="Run", exact=True)
    run.click()
    answer = stepper.get_by_role("region", name="Events").get_by_text("cost 10.4")
    expect(answer).to_be_in_viewport(ratio=1)
    expect(run).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
