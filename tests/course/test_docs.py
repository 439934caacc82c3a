"""The docs' examples run, and every link in the docs and the notebooks leads somewhere."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
NOTEBOOKS = [
    path
    for folder in ("notebooks", "exercises", "solutions")
    for path in [*ROOT.glob(f"{folder}/*.ipynb"), *ROOT.glob(f"zh/{folder}/*.ipynb")]
]
EXAMPLE = re.compile(r"^```python( live)?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"^(`{3,}).*?^\1$|`[^`\n]+`", re.MULTILINE | re.DOTALL)


def name(path):
    return path.relative_to(ROOT).as_posix()


def prose(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".ipynb":
        return text
    cells = json.loads(text)["cells"]
    return "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")


def anchors(path):
    """What a link may name after its #: on GitHub for a page, in JupyterLab for a notebook."""
    headings = re.findall(r"^#+ (.+)", prose(path), re.MULTILINE)
    if path.suffix == ".md":
        headings = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
    return {heading.replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(prose(page))], ids=name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for needs_a_provider, source in EXAMPLE.findall(prose(page)):
        code = compile(source, name(page), "exec")
        if not needs_a_provider:
            exec(code, namespace)


@pytest.mark.parametrize("path", PAGES + NOTEBOOKS, ids=name)
def test_links_resolve(path):
    broken = []
    for link in re.findall(r"\]\((?!https?://)([^)\s]+)\)", CODE.sub("", prose(path))):
        file, _, anchor = unquote(link).partition("#")
        target = path.parent / file if file else path
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken
