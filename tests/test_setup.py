"""course.py and the pins. Here course.py's commands are noted down, and none is run."""

import ast
import importlib.util
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
PINS = {
    "requirements.txt": PROJECT["dependencies"] + EXTRAS["course"],
    "dev/requirements/test.txt": EXTRAS["test"],
    "dev/requirements/labs.txt": EXTRAS["langchain"] + EXTRAS["mcp"],
    "dev/requirements/local.txt": EXTRAS["local"],
    "dev/requirements/lint.txt": EXTRAS["lint"],
    "dev/benchmarks/requirements.txt": PROJECT["dependencies"] + EXTRAS["langchain"],
}
PACKAGES, PACKAGE, LABS = "-r requirements.txt", "-e .", "-r dev/requirements/labs.txt"
LOCAL, TEST = "-r dev/requirements/local.txt", "-r dev/requirements/test.txt"


class Clone:
    """A copy of course.py, on a pretend machine where every command works unless it is told."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        self.trouble = {}  # part of a command: its exit status, or an exception
        shutil.copytree(ROOT / "dev" / "requirements", folder / "dev" / "requirements")
        for name in ("course.py", "pyproject.toml", "requirements.txt"):
            shutil.copy(ROOT / name, folder)

    def __call__(self, *args):
        spec = importlib.util.spec_from_file_location("course", self.folder / "course.py")
        course = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(course)
        self.commands, self.python = [], course.PYTHON
        self.monkeypatch.setattr(subprocess, "run", self._run)
        course.hand_over = lambda command, folder: (" ".join(map(str, command[1:])), folder)
        return course.main(list(args))

    def _run(self, command, **options):
        line = " ".join(map(str, command[1:]))
        self.commands.append(line)
        if command[0] == self.python and not self.python.exists():
            raise FileNotFoundError(self.python)
        if line.startswith("-m venv"):
            self.python.parent.mkdir(parents=True)
            self.python.touch()
        outcome = next((self.trouble.pop(part) for part in self.trouble if part in line), 0)
        if not isinstance(outcome, int):
            raise outcome
        return subprocess.CompletedProcess(command, outcome)

    def ran(self):
        steps = ("-m venv", "ensurepip", PACKAGES, PACKAGE, LABS, LOCAL, TEST)
        return [step for line in self.commands for step in steps if step in line]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    return Clone(tmp_path.resolve() / "my 课程", monkeypatch)


def test_the_first_start_sets_up_and_opens_a_copy_of_the_first_lesson(clone, capsys):
    command, folder = clone("--no-browser")
    assert clone.ran() == ["-m venv", PACKAGES, PACKAGE]
    assert folder == clone.folder / "my_work"
    assert clone.commands[-1].endswith(f"react_lite course {folder}")
    assert command.endswith("/lab/tree/notebooks/00_start_here.ipynb --no-browser")
    out, err = capsys.readouterr()
    assert out == "" and re.findall(r"\[(\d)/3\]", err) == ["1", "2", "3"]


def test_a_folder_of_the_users_choice_replaces_ours(clone):
    command, _ = clone("--notebook-dir=elsewhere")
    assert command == "-P -m jupyterlab --notebook-dir=elsewhere"


def test_a_command_is_forwarded_and_finished_work_is_skipped(clone, capsys):
    clone()
    capsys.readouterr()
    assert clone("ask", "Why?", "--json") == ("-P -m react_lite ask Why? --json", Path.cwd())
    assert clone.ran() == [] and capsys.readouterr() == ("", "")


def test_the_tests_and_the_extras_command_add_the_extras_once(clone):
    assert clone("test", "-k", "x") == ("-m pytest -k x", clone.folder)
    assert clone.ran() == ["-m venv", PACKAGES, PACKAGE, LABS, LOCAL, TEST]
    assert clone("extras") == 0 and clone.ran() == []


def test_new_pins_are_installed_and_so_are_new_extras_for_those_who_have_them(clone):
    clone("extras")
    for name in ("requirements.txt", "dev/requirements/labs.txt"):
        (clone.folder / name).write_text("newer==2\n", encoding="ascii")
    clone()
    assert clone.ran() == [PACKAGES, LABS]


def test_extras_that_failed_do_not_block_the_lessons(clone):
    clone.trouble[LABS] = 1
    with pytest.raises(SystemExit, match="The install failed"):
        clone("extras")
    clone()
    assert clone.ran() == []


@pytest.mark.parametrize("step", ["-m venv", PACKAGES, PACKAGE])
@pytest.mark.parametrize("trouble", [KeyboardInterrupt, 1])
def test_a_set_up_that_was_cut_short_carries_on_from_that_step(clone, step, trouble):
    clone.trouble[step] = trouble
    with pytest.raises((KeyboardInterrupt, SystemExit)):
        clone()
    clone()
    every_step = ["-m venv", PACKAGES, PACKAGE]
    assert clone.ran() == every_step[every_step.index(step) :]
    repaired = [line for line in clone.commands if "--ignore-installed" in line]
    assert len(repaired) == (step != "-m venv")


def test_a_moved_folder_gets_a_new_environment(clone):
    clone()
    clone.folder = clone.folder.rename(clone.folder.with_name("moved"))
    clone()
    assert clone.ran() == ["-m venv", PACKAGES, PACKAGE]


def test_an_environment_that_the_user_made_is_kept(clone):
    clone()
    for stamp in clone.folder.glob(".venv/*.stamp"):
        stamp.unlink()
    clone.trouble["import pip"] = 1
    clone()
    assert clone.ran() == ["ensurepip", PACKAGES, PACKAGE]


def test_only_setting_a_model_up_installs_its_extra(clone):
    clone("model", "--list")
    assert LOCAL not in clone.ran()
    assert clone("model", "360M") == ("-P -m react_lite model 360M", Path.cwd())
    assert clone.ran() == [LOCAL]


@pytest.mark.parametrize("was_used", [False, True])
def test_an_environment_that_we_did_not_make_is_never_deleted(clone, was_used):
    clone()
    for stamp in clone.folder.glob(".venv/*.stamp"):
        stamp.unlink()
    (clone.folder / ".venv" / "mine.txt").touch()
    if was_used:
        clone()
        clone.folder = clone.folder.rename(clone.folder.with_name("moved"))
        clone()
        assert clone.ran() == [PACKAGE]
    clone.python.unlink()
    with pytest.raises(SystemExit, match="leaves it alone"):
        clone()
    assert (clone.folder / ".venv" / "mine.txt").exists()


def test_help_installs_nothing(clone, capsys):
    assert clone("--help") == 0 and clone.commands == []
    assert "python course.py extras" in capsys.readouterr().out


def test_an_old_python_is_told_so(monkeypatch):
    tree = ast.parse((ROOT / "course.py").read_bytes().decode("ascii"), feature_version=(3, 5))
    # Nor can Python 2 parse an f-string, or a keyword in a call to print.
    assert not any(isinstance(node, ast.JoinedStr) for node in ast.walk(tree))
    assert not re.search(r"\bprint\(.*=", ast.unparse(tree))
    with pytest.raises(SystemExit, match=r"3\.11 or newer, and this is Python 3\.10"):
        monkeypatch.setattr(sys, "version_info", (3, 10, 13, "final", 0))
        runpy.run_path(str(ROOT / "course.py"))


def pins_in(name):
    lines = (ROOT / name).read_text(encoding="ascii").splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


@pytest.mark.parametrize("name", PINS)
def test_every_version_is_pinned_with_no_url(name):
    assert "://" not in (ROOT / name).read_text(encoding="ascii")
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in pins_in(name))


@pytest.mark.parametrize("name", PINS)
def test_the_pins_hold_what_pyproject_asks_for(name):
    pinned = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins_in(name)}
    for wanted in map(Requirement, PINS[name]):
        assert pinned[canonicalize_name(wanted.name)] in wanted.specifier, "run dev/scripts/pin.py"


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_the_files_agree_on_each_version(python):
    machine = {"python_version": python, "python_full_version": f"{python}.0"}
    versions = {}
    for pin in (pin for name in PINS for pin in pins_in(name)):
        if pin.marker is None or pin.marker.evaluate(machine):
            assert versions.setdefault(pin.name, pin.specifier) == pin.specifier, pin.name


@pytest.mark.parametrize("flag", [["--lang", "zh"], ["--lang=zh"]])
def test_the_language_is_remembered_and_chooses_the_first_lesson(clone, flag):
    command, _ = clone(*flag, "--no-browser")
    assert command.endswith("/tree/zh/notebooks/00_start_here.ipynb --no-browser")
    assert "/tree/zh/notebooks/" in clone()[0]
    assert "/tree/notebooks/" in clone("--lang", "en")[0]


@pytest.mark.parametrize("flag", [["--lang"], ["--lang", "fr"], ["--lang="]])
def test_an_unknown_language_is_refused_before_any_set_up(clone, flag):
    with pytest.raises(SystemExit, match="en or zh"):
        clone(*flag)
    assert not clone.commands
