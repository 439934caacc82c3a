"""The translation files in zh/po, and the English that each of them follows."""

import ast
import io
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from notebook_runs import ROOT, read
from notebook_texts import in_code, in_notebook

FOLDER = ROOT / "zh" / "po"
COMPILED = ROOT / "react_lite" / "locale" / "zh" / "LC_MESSAGES" / "react_lite.mo"
HEADER = "# Simplified Chinese. dev/scripts/translate.py keeps it in step with the English."
Key = tuple[str, str | None]  # a text and its context


@dataclass(frozen=True)
class Catalogue:
    name: str
    sources: tuple[Path, ...]

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.po"

    @property
    def is_for_notebooks(self) -> bool:
        return self.sources[0].suffix == ".ipynb"

    def read(self) -> Catalog:
        return read_po(io.BytesIO(self.path.read_bytes() if self.path.exists() else b""))

    def translations(self) -> dict[Key, str]:
        """Those that are finished. A fuzzy one was written for other English."""
        finished = [each for each in self.read() if each.id and each.string and not each.fuzzy]
        return {(each.id, each.context): each.string for each in finished}

    def english(self) -> list[Key]:
        if self.is_for_notebooks:
            return list(dict.fromkeys(self._in_notebooks()))
        return list(dict.fromkeys(key for path in self.sources for key in _marked(_parsed(path))))

    def _in_notebooks(self) -> list[Key]:
        found, code = [], ""

        def note(text: str, context: str | None) -> str:
            found.append((text, context))
            return text

        for path in self.sources:
            if path.suffix == ".py":
                in_code(path.read_text(encoding="utf-8"), note)
            else:
                code += "\n".join(cell.source for cell in in_notebook(read(path), note).cells)
        # Only the translator can tell a label from a prompt, so labels are added by hand.
        labels = [each.id for each in self.read() if each.context == "label"]
        return found + [(label, "label") for label in labels if label in code]

    def out_of_step(self) -> list[str]:
        """The English that has no translation, and the translations whose English has gone."""
        return sorted(text for text, _ in {*self.english()} ^ self.translations().keys())

    def update(self) -> None:
        """Add the new English. A text that has changed keeps its translation, marked as fuzzy."""
        wanted, catalog = Catalog(), self.read()
        for text, context in self.english():
            wanted.add(text, context=context)
        catalog.update(wanted, update_creation_date=False)
        self.write(catalog)

    def write(self, catalog: Catalog) -> None:
        for message in catalog:
            message.flags &= {"fuzzy"}  # Babel takes "70% of" for a format
        written = io.BytesIO()
        write_po(written, catalog, width=0, omit_header=True, ignore_obsolete=True)
        head = f'{HEADER}\nmsgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(head.encode() + written.getvalue().rstrip() + b"\n")


def catalogues() -> Iterator[Catalogue]:
    package = ROOT / "react_lite"
    for path in sorted(ROOT.glob("notebooks/*.ipynb")):
        yield Catalogue(f"notebooks/{path.stem}", (path,))
    for path in sorted(ROOT.glob("solutions/*.ipynb")):
        names = [path.name, *["my_agent.py"] * (path.stem == "capstone")]
        files = [ROOT / folder / name for name in names for folder in ("solutions", "exercises")]
        yield Catalogue(f"solutions/{path.stem}", tuple(files))
    sets = sorted(package.glob("course/checking/sets/set_*.py"))
    for path in sets:
        yield Catalogue(f"checks/{path.stem.removeprefix('set_')}", (path,))
    checking = {*package.glob("course/checking/**/*.py"), *package.glob("course/practice/*.py")}
    yield Catalogue("checking", tuple(sorted(checking - {*sets})))
    rest = [ROOT / "course.py", ROOT / "dev" / "site" / "browser.py", *package.rglob("*.py")]
    yield Catalogue("interface", tuple(sorted({*rest} - checking)))


def compiled() -> bytes:
    """What gettext reads: every message of the package, in one file."""
    whole = Catalog(fuzzy=False)
    whole.creation_date = whole.revision_date = datetime.fromtimestamp(0, UTC)  # the same bytes
    for each in catalogues():
        for (text, context), translation in each.translations().items():
            if not each.is_for_notebooks and translation != text:
                whole.add(text, translation, context=context)
    write_mo(written := io.BytesIO(), whole)
    return written.getvalue()


def _parsed(path: Path) -> ast.AST:
    return ast.parse(path.read_text(encoding="utf-8"))


def _marked(tree: ast.AST) -> Iterator[Key]:
    """The text of each `tr("...")`, and the noun of each `count(n, "...")`."""
    for node in sorted(ast.walk(tree), key=_place):
        match node:
            case ast.Call(ast.Name("tr"), [ast.Constant(str(text)), *_]):
                yield text, None
            case ast.Call(ast.Name("count"), [_, ast.Constant(str(noun))]):
                yield noun, None


def _place(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)
