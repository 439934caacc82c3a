"""Run a notebook as a learner would: as it stands, or with one of its "try this" edits."""

import copy
import os
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parents[2]
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def execute(
    notebook: NotebookNode, folder: Path, settings: dict[str, str], set_up: str = ""
) -> NotebookNode:
    """A copy with fresh outputs, and nothing in it that differs between runs or machines."""
    notebook = copy.deepcopy(notebook)
    NotebookClient(
        notebook,
        timeout=None,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=[f"--IPKernelApp.code_to_run={set_up}"] if set_up else [],
        resources={"metadata": {"path": folder}},
    ).execute(env=os.environ | settings)
    notebook.metadata.update(METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            # A saved widget shows as "model not found" in a new kernel. Its static view stays.
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return notebook


def edited_versions(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    """One copy for each edit in a cell's metadata: `"try": [{"replace": ..., "with": ...}]`."""
    for index, cell in enumerate(notebook.cells):
        for edit in cell.metadata.get("try", ()):
            if cell.source.count(edit["replace"]) != 1:
                raise ValueError(f"{edit['replace']!r} must stand exactly once in cell {index}.")
            version = copy.deepcopy(notebook)
            version.cells[index].source = cell.source.replace(edit["replace"], edit["with"])
            yield edit["with"], version
