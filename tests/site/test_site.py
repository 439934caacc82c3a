"""The built site, in Chromium, under a sub-path, with every other host blocked."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from mock_server import MockServer
from playwright.sync_api import expect
from visiting import PHONE, open_site

ROOT = Path(__file__).parents[2]
LESSONS = [path.name for path in sorted(ROOT.glob("notebooks/*.ipynb"))]
NEED_AN_INSTALL = ("09", "12", "14")
START, SET = "notebooks/00_start_here.ipynb", "exercises/01_raw_prompting.ipynb"


@pytest.fixture(scope="module")
def site(request):
    if (folder := request.config.getoption("--site")) is None:
        pytest.skip(
            "needs a built site. Run `python course.py site FOLDER`, and pass --site=FOLDER"
        )
    return Path(folder).resolve()


@pytest.fixture
def visit(site):
    """A browser that has never been here."""
    with open_site(site) as visit:
        yield visit
        assert not visit.elsewhere


def answer_of(name, exercise_set="01_raw_prompting"):
    from react_lite.course.checking.solutions import parts_of

    return parts_of(exercise_set, name)["answer"]


def test_one_click_leads_to_a_stepper_that_steps_and_forks_in_under_25_mb(visit):
    page = visit.page
    page.goto(visit.address)
    expect(page.locator("iframe")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Start in English").click()
    first_words = page.get_by_role("paragraph").filter(has_text="can only write text")
    expect(first_words).to_be_visible()
    expect(page.get_by_text("Python is starting")).to_be_visible()
    assert "wrote:\n\nThought" in page.get_by_text("(recorded) wrote:").text_content()
    stepper = visit.run_cell("Make apples cost").locator(".react-lite-stepper")
    events = stepper.get_by_role("region", name="Events")
    stepper.get_by_role("button", name="Next", exact=True).click()
    expect(events).to_contain_text("Thought")
    expect(page.get_by_text("Python is starting")).to_be_hidden()
    stepper.get_by_role("button", name="Run", exact=True).click()
    expect(events).to_contain_text("cost 10.4")
    stepper.get_by_role("button", name="Make apples cost 5 yuan").click()
    expect(events).to_contain_text("apple: 5.0")
    stepper.get_by_role("button", name="Run", exact=True).click()
    expect(events).to_contain_text("cost 14.8")
    assert visit.compressed_bytes() < 25_000_000


def test_a_lesson_and_its_exercises_each_keep_a_kernel_of_their_own(visit):
    page = visit.open(lesson := "notebooks/01_raw_prompting.ipynb")
    visit.execute("kept = 'in the lesson'")
    visit.follow("the exercises", SET)
    where = "import os; print(os.getcwd(), globals().get('kept'))"
    assert visit.execute(where) == "/drive/exercises None\n"
    page.get_by_role("tab", name="01_raw_prompting").first.click()
    visit.wait_for(lesson)
    assert visit.execute(where) == "/drive/notebooks in the lesson\n"


def test_a_learner_changes_language_both_ways_and_finds_pictures_of_what_was_stepped(visit):
    def step_to_the_end(run, answer):
        cell = visit.run_cell("Stepper(")
        cell.get_by_role("button", name=run, exact=True).click()
        expect(cell.locator(".react-lite-stepper")).to_contain_text(answer)
        return cell

    def expect_a_picture(cell, answer, invitation):
        expect(cell.get_by_text(answer).last).to_be_visible()
        expect(cell.get_by_text(invitation)).to_be_visible()
        expect(page.get_by_text("Loading widget")).to_have_count(0)

    page = visit.open(START)
    cell = step_to_the_end("Run", "cost 10.4")
    visit.wait_until_saved()
    page.goto(visit.address)
    visit.follow("中文", f"zh/{START}")
    expect(page.get_by_role("menuitem", name="文件")).to_be_visible()
    expect(page.get_by_role("tab", name="00_start_here")).to_have_count(1)
    step_to_the_end("运行", "10.4元")

    page.get_by_role("button", name="English").click()
    visit.wait_for(START)
    expect(page.get_by_role("menuitem", name="File")).to_be_visible()
    expect_a_picture(cell, "cost 10.4", "run this cell")
    visit.follow("中文版", f"zh/{START}")
    expect_a_picture(cell, "10.4元", "运行这个单元格")


def test_a_phone_steps_through_start_here_and_reads_a_lesson_by_touch(site):
    with open_site(site, **PHONE) as visit:
        page = visit.page
        page.goto(visit.address)
        page.get_by_role("link", name="Start in English").tap()
        page.get_by_role("button", name="Run cell").first.tap()
        page.get_by_role("button", name="Next", exact=True).tap()
        expect(page.get_by_role("region", name="Events")).to_contain_text("Thought")
        page.get_by_role("link", name="1. Raw prompting").first.tap()
        title = page.get_by_role("heading", name="Raw prompting", level=1)
        expect(title).to_be_in_viewport(ratio=1)
        assert title.bounding_box()["width"] > 300


def words_of(cell):
    return "".join(
        "".join(output.get("text") or output.get("data", {}).get("text/plain") or output["ename"])
        for output in cell["outputs"]
        if "image/png" not in output.get("data", {})
    )


@pytest.mark.parametrize("name", [name for name in LESSONS if not name.startswith(NEED_AN_INSTALL)])
def test_a_lesson_gives_its_saved_outputs(visit, name):
    saved = json.loads((ROOT / "notebooks" / name).read_bytes())["cells"]
    visit.open(f"notebooks/{name}")
    visit.execute("import os; os.environ['REACT_LITE_STATIC'] = '1'")
    for ours, theirs in zip(saved, visit.run_all(), strict=True):
        if ours["cell_type"] == "code":
            assert all(output["output_type"] != "error" for output in theirs["outputs"]), theirs
            assert "pip install" not in words_of(theirs)
            differs_here = ("RecordingMiss", "course_progress", "plot", "pydantic_monty")
            if not any(words in "".join(ours["source"]) for words in differs_here):
                assert words_of(theirs) == words_of(ours)


@pytest.mark.parametrize("name", [name for name in LESSONS if name.startswith(NEED_AN_INSTALL)])
def test_a_lab_that_cannot_run_here_says_so_in_its_first_cell(site, name):
    first = json.loads((site / "course/files/notebooks" / name).read_bytes())["cells"][0]
    assert "web site" in (text := "".join(first["source"])) and "python course.py" in text


def test_every_solution_passes_its_check_and_the_capstone_needs_no_socket(visit):
    visit.open(SET)
    printed = visit.execute(
        "import os; os.chdir('/tmp')\n"  # away from the learner's files, which are slow
        "from react_lite.course.checking.sets import SETS, checks_of, judge\n"
        "from react_lite.course.checking.solutions import parts_of, run_alone, solutions_path\n"
        "for each in SETS:\n"
        "    for name in checks_of(each):\n"
        "        answer = solutions_path(each).with_name('my_agent.py')\n"
        "        if each != 'capstone':\n"
        "            answer = run_alone(each, name, parts_of(each, name)['answer'])[name]\n"
        "        print(judge(each, name, answer))"
    )
    assert "Passed: my_agent" in printed
    assert [line for line in printed.splitlines() if not line.startswith("✓")] == []


def test_work_outlives_an_endless_loop_a_reload_and_a_new_build_and_is_graded(visit, tmp_path):
    page = visit.open(SET)
    visit.run_cell("Exercises(")
    visit.write_cell("def describe_tool", "def describe_tool(function):\n    while True: pass")
    expect(visit.run_cell("describe_tool.check")).to_contain_text("still running")
    visit.write_cell("def describe_tool", answer_of("describe_tool"))
    expect(visit.run_cell("describe_tool.check")).to_contain_text("Passed")
    visit.write_cell("describe_tool.hint", "while True: pass")
    page.get_by_role("button", name="Restart the kernel", exact=False).first.click()
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(visit.write_cell("while True: pass", "print(6 * 7)")).to_contain_text("42")
    visit.wait_until_saved()

    visit.change_file(SET, lambda text: text.replace("Describe a tool", "A new title"))
    visit.open(SET)
    expect(page.get_by_text("inspect.getdoc(function)").first).to_be_visible()
    visit.open(START)
    expect(visit.run_cell("course_progress()")).to_contain_text("Next: fill_template")
    visit.execute("open('../.env', 'w').write('DEEPSEEK_API_KEY=secret')")
    visit.run_cell("MyWork()").get_by_role("button", name="Pack my work").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my_work.zip").click()
    download.value.save_as(handed_in := tmp_path / "ann.zip")
    assert sorted(zipfile.ZipFile(handed_in).namelist()) == [SET, "progress.json"]
    command = [sys.executable, "-m", "react_lite", "grade", handed_in, "--trust", "--json"]
    marks = json.loads(subprocess.check_output(command))
    assert [mark["exercise"] for mark in marks if mark["status"] == "passed"] == ["describe_tool"]


def test_the_regex_lab_gives_up_on_a_runaway_pattern_and_goes_on(visit):
    visit.open(SET)
    code = "from react_lite.widgets import RegexLab\nRegexLab('a', ['a' * 60 + '!'])"
    lab = visit.write_cell("Exercises(", code).locator(".react-lite-regex-lab")
    lab.get_by_label("Pattern").fill("(a+)+$")
    expect(lab).to_contain_text("Gave up after")
    lab.get_by_label("Pattern").fill("!")
    expect(lab).to_contain_text("1 match")


def test_a_saved_notebook_holds_what_was_stepped_and_never_a_key(visit):
    page = visit.open(START)
    page.get_by_role("menuitem", name="Settings").click()
    page.get_by_text("Save Widget State Automatically").click()
    stepper = visit.run_cell("Make apples cost").locator(".react-lite-stepper")
    stepper.get_by_role("button", name="Run", exact=True).click()
    expect(stepper.get_by_role("status")).to_have_text("Answered.")
    form = visit.run_cell("GoLive()").locator(".react-lite-go-live")
    form.get_by_label("A provider").check()
    form.get_by_label("API key").press_sequentially("open-sesame")
    visit.command("docmanager:save")
    read = "name => jupyterapp.serviceManager.contents.get(name, {content: true})"
    saved = page.evaluate(read, START)["content"]
    assert "API key" in str(saved["metadata"]["widgets"]) and "sesame" not in str(saved)
    assert "cost 10.4" in str(saved["cells"][1]["outputs"])


def test_going_live_and_what_is_said_when_the_browser_blocks_it(visit):
    visit.open(START)
    expect(visit.run_cell("Make apples cost").locator(".react-lite-stepper")).to_be_visible()
    miss = visit.run_cell("except RecordingMiss")
    expect(miss).to_contain_text('choose "A provider"')
    expect(miss).not_to_contain_text("This computer")
    form = visit.run_cell("GoLive()").locator(".react-lite-go-live")
    form.get_by_label("A provider").check()
    expect(form.get_by_role("radio")).to_have_count(2)
    expect(form).to_contain_text("kept in this browser's storage")
    form.get_by_label("Provider", exact=True).select_option(label="another server")

    question = "print(fruit.ENGLISH.agent(connect(timeout={})).run('Which is cheaper?'))"

    def ask(server, timeout=None):
        form.get_by_label("API key").fill("key-for-the-mock")
        form.get_by_label("Base URL").fill(server.url)
        form.get_by_role("button", name="Save").click()
        expect(form).to_contain_text(f"127.0.0.1:{server.port}, with a key")
        return visit.write_cell("Which is cheaper", question.format(timeout))

    with MockServer("Final Answer: The peaches, says the script.", cors=True) as server:
        expect(ask(server)).to_contain_text("The peaches, says the script.")
    assert server.requests[-1].headers["authorization"] == "Bearer key-for-the-mock"
    with MockServer("Final Answer: Never read.") as server:
        expect(ask(server)).to_contain_text("requests from web pages (CORS)")
    with MockServer(lambda _: server.closing.wait() and "Late.", cors=True) as server:
        expect(ask(server, timeout=3)).to_contain_text("timed out after 3 seconds")
    assert len(server.bodies) == 1


def test_a_tool_with_its_own_schema_has_its_arguments_checked(visit):
    visit.open(SET)
    printed = visit.execute(
        "from react_lite import Action, tool\n"
        "from react_lite.tools import call_tool\n"
        "schema = {'type': 'object', 'properties': {'n': {'maximum': 9}}}\n"
        "double = tool(lambda n: 2 * n, name='double', description='Twice n.', parameters=schema)\n"
        "for n in (4, 10): print(call_tool({'double': double}, Action('double', {'n': n})))"
    )
    accepted, refused = printed.split("\n", 1)
    assert accepted.endswith("8") and "maximum of 9" in refused
