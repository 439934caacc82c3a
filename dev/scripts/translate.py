"""Bring the Chinese edition into step with the English. See docs/contributing.md."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from catalogues import COMPILED, Catalogue, catalogues, compiled
from nbformat import NotebookNode
from notebook_runs import ROOT, execute, read
from notebook_texts import in_code, in_notebook

from react_lite.files import write_whole

REPLAY = {"REACT_LITE_OFFLINE": "1", "REACT_LITE_STATIC": "1", "REACT_LITE_LANG": ""}


def chinese_files(catalogue: Catalogue) -> Iterator[tuple[Path, NotebookNode | str]]:
    """Each file that this catalogue makes, with no outputs yet. A notebook's module comes first."""
    known = catalogue.translations()
    labels = {text: known[text, context] for text, context in known if context == "label"}

    def say(text: str, context: str | None) -> str:
        return known[text, context]

    for source in sorted(catalogue.sources, key=lambda path: path.suffix != ".py"):
        path = ROOT / "zh" / source.relative_to(ROOT)
        if source.suffix == ".py":
            yield path, in_code(source.read_text(encoding="utf-8"), say)
        else:
            yield path, in_notebook(read(source), say, labels)


def write(path: Path, content: NotebookNode | str) -> None:
    print(path.relative_to(ROOT), flush=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str):
        content = f"{nbformat.writes(execute(content, path.parent, REPLAY))}\n"
    write_whole(path, content.encode())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as notebooks/03, or checks")
    parser.add_argument("--no-notebooks", action="store_true", help="leave zh/ as it is")
    args = parser.parse_args()
    chosen = [each for each in catalogues() if each.name.startswith(tuple(args.names) or "")]
    if not chosen:
        parser.error("No file in zh/po has such a name.")
    unfinished = []
    for each in chosen:
        each.update()
        if left := each.out_of_step():
            unfinished.append(each)
            print(f"{each.path.relative_to(ROOT)}: {len(left)} entries are empty or fuzzy")
    COMPILED.parent.mkdir(parents=True, exist_ok=True)
    write_whole(COMPILED, compiled())
    for each in chosen:
        if each.is_for_notebooks and each not in unfinished and not args.no_notebooks:
            for path, content in chinese_files(each):
                write(path, content)
    return 1 if unfinished else 0


if __name__ == "__main__":
    sys.exit(main())
