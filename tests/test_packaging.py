"""Build the wheel, unpack it, and use it from another folder with only its own dependencies."""

import json
import re
import subprocess
import sys
import zipfile
from email import message_from_bytes
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
SCRIPT = """
import json, sys
site, absent = json.loads(sys.stdin.read())
sys.path.insert(0, site)
sys.modules.update({name: None for name in absent if name not in sys.modules})  # import fails

import react_lite
from react_lite.__main__ import main
assert react_lite.__file__.startswith(site), react_lite.__file__
sys.exit(main(["ask", "How much are 5 oranges?"]) or main(["course", "mine", "--lang=zh"]))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def plain_install(site):
    """The names of all that `pip install react-lite` brings, with no extra."""
    metadata = message_from_bytes(next(site.glob("*.dist-info/METADATA")).read_bytes())
    waiting, seen = [(line, "") for line in metadata.get_all("Requires-Dist")], set()
    while waiting:
        line, extra = waiting.pop()
        needed = Requirement(line)
        if needed.marker is None or needed.marker.evaluate({"extra": extra}):
            for own_extra in ("", *needed.extras):
                if (key := (canonicalize_name(needed.name), own_extra)) not in seen:
                    seen.add(key)
                    waiting += [(line, own_extra) for line in requires(needed.name) or ()]
    return {name for name, _ in seen}


def test_the_wheel_holds_one_package_with_its_data(site):
    tops = [path.name for path in site.iterdir() if not path.name.startswith("react_lite-")]
    assert tops == ["react_lite"]
    assert len(list(site.glob("*.data/data/*/jupyter/**/react_lite.json"))) == 2
    package = site / "react_lite"
    assert (package / "py.typed").is_file()
    for path in ROOT.glob("react_lite/recordings/*.jsonl"):
        assert (package / "recordings" / path.name).is_file()
    scripts = next(site.glob("*.dist-info/entry_points.txt")).read_text(encoding="utf-8")
    assert "react-lite = react_lite.__main__:main" in scripts


def test_the_plain_install_brings_no_jupyter_and_no_framework(site):
    names = plain_install(site)
    assert {"openai", "socksio"} <= names
    heavy = ("jupyter", "ipy", "nb", "matplotlib", "numpy", "langchain", "mcp")
    assert not [name for name in names if name.startswith(heavy)]


def test_the_plain_install_answers_and_writes_the_course_from_another_folder(site, tmp_path):
    installed = plain_install(site) | {"react-lite"}
    absent = [
        module
        for module, owners in packages_distributions().items()
        if not installed & set(map(canonicalize_name, owners))
        and module not in sys.stdlib_module_names
    ]
    assert "ipywidgets" in absent
    done = subprocess.run(
        [sys.executable, "-I", "-c", SCRIPT],
        input=json.dumps([str(site), absent]),
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert "Answer: 5 oranges cost 17.5" in done.stdout
    for folder in ("notebooks", "exercises"):
        originals = {path.name for path in (ROOT / folder).glob("*.ipynb")}
        copies = {path.name for path in (tmp_path / "mine" / folder).glob("*.ipynb")}
        assert copies == originals and copies
    page = (tmp_path / "mine/README.zh.md").read_text(encoding="utf-8")
    links = re.findall(r"\]\(([^)#:]+)[)#]", page)
    assert links and [link for link in links if not (tmp_path / "mine" / link).is_file()] == []
