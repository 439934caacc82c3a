"""A learner runs and saves a lesson, packs their work, and later gets a newer course."""

import shutil
import zipfile

from playwright.sync_api import expect
from real_lab import ROOT

from react_lite.course.copying import copy_course

RUN, EDITED = "notebooks/01_raw_prompting.ipynb", "notebooks/00_start_here.ipynb"


def test_a_lesson_that_was_only_run_and_saved_is_no_work_and_is_updated(lab, tmp_path):
    shutil.copytree(ROOT / "notebooks", (course := tmp_path / "course") / "notebooks")
    copy_course(course, lab.folder)
    page = lab.open(RUN)
    page.locator(".jp-CodeCell .cm-line").first.click()
    for _ in range(page.locator(".jp-Notebook .jp-Cell").count()):  # and on, past the last cell
        page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-InputPrompt").filter(has_text="*")).to_have_count(0)
    lab.command("docmanager:save")
    assert (lab.folder / RUN).read_bytes() != (course / RUN).read_bytes()

    lab.open(EDITED)
    page.locator(".jp-CodeCell .cm-line").first.click()
    page.keyboard.type("  # my note")
    lab.command("docmanager:save")
    lab.run_cell("MyWork()").get_by_role("button", name="Pack my work").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my_work.zip").click()
    assert zipfile.ZipFile(download.value.path()).namelist() == [EDITED]

    for name in (RUN, EDITED):
        text = (course / name).read_text("utf-8")
        (course / name).write_text(text.replace('"# ', '"# Second edition. ', 1), "utf-8")
    outcomes = copy_course(course, lab.folder)
    assert (outcomes[RUN], outcomes[EDITED]) == ("updated", "outdated")
    assert "# my note" in (lab.folder / EDITED).read_text("utf-8")
    expect(lab.open(RUN).get_by_role("heading", name="Second edition.")).to_be_visible()
