"""Make exercises/ from solutions/, and refresh the outputs of both. See docs/contributing.md."""

import argparse
import ast
import copy
import re
from collections import Counter
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from notebook_runs import METADATA, ROOT, execute, read

from react_lite.course.checking.sets import AGENT_FILE, CAPSTONE, SETS, checks_of
from react_lite.course.checking.solutions import labelled, parts_of, solutions_path, split_hints
from react_lite.files import write_whole

LEVEL = re.compile(r"^\*(Easy|Medium|Hard)\b.*\*$", re.MULTILINE)
YOUR_PART = re.compile(r"(?<=# Your part begins here\.\n).*(?=# Your part ends here\.)", re.DOTALL)


def stub_of(code: str, name: str) -> str:
    """The function's signature and docstring. Its body and its helpers are the answer."""
    [function] = [node for node in ast.parse(code).body if getattr(node, "name", "") == name]
    if not ast.get_docstring(function):
        raise ValueError(f"{name} needs a docstring, which is all that its stub will say.")
    head = code.splitlines()[function.lineno - 1 : function.body[0].end_lineno]
    return "\n".join([*head, "    raise NotImplementedError"])


def handed_out(exercise_set: str, name: str) -> str:
    """The code that the learner starts from."""
    parts = parts_of(exercise_set, name)
    if exercise_set == CAPSTONE:
        return YOUR_PART.sub(lambda part: f"\n\n{stub_of(part[0], 'solve')}\n\n\n", parts["answer"])
    if "starter" in parts:
        return parts["starter"].removeprefix("```python\n").removesuffix("\n```")
    return stub_of(parts["answer"], name)


def length_of(exercise_set: str, name: str) -> str:
    def lines(code: str) -> Counter[str]:
        return Counter(line for line in map(str.strip, code.splitlines()) if line[:1] not in "#")

    new = lines(parts_of(exercise_set, name)["answer"]) - lines(handed_out(exercise_set, name))
    return "1 line" if new.total() == 1 else f"about {new.total()} lines"


def help_cell(exercise_set: str, name: str) -> str:
    """With no space after the #, deleting that one character leaves no indent."""
    hints = split_hints(parts_of(exercise_set, name)["hints"])
    calls = [*(f"hint({number})" for number in range(1, len(hints) + 1)), "solution()"]
    lines = [f"#exercises.{name}.{call}" for call in calls]
    return "\n".join(["# Stuck? Take the # off a line, and run this cell.", *lines])


def solutions_notebook(exercise_set: str) -> NotebookNode:
    """The solutions as they are, with the metadata and the answers' lengths brought up to date."""
    notebook = read(solutions_path(exercise_set))
    notebook.metadata = {**METADATA, "react_lite": {"exercises": exercise_set, "solutions": True}}
    cells = list(labelled(notebook.cells))
    names = [name for _, name, role in cells if role == "task"]
    if names != list(checks_of(exercise_set)):
        raise ValueError(f"{exercise_set} has the exercises {names}, which differ from its checks.")
    for cell, name, role in cells:
        cell.metadata = {"react_lite": {"exercise": name}} if name else {}
        if role == "task":
            line = rf"*\1 · {length_of(exercise_set, name)} to write*"
            cell.source, found = LEVEL.subn(line, cell.source, count=1)
            if not found:
                raise ValueError(f"The task of {name} needs a line: *Easy*, *Medium* or *Hard*.")
    return notebook


def learners_notebook(exercise_set: str) -> NotebookNode:
    notebook = solutions_notebook(exercise_set)
    del notebook.metadata["react_lite"]["solutions"]
    notebook.cells[0].source = notebook.cells[0].source.replace("# Solutions", "# Exercises", 1)
    cells = []
    for cell, name, role in labelled(copy.deepcopy(notebook.cells)):
        if role == "answer":
            cell.source = handed_out(exercise_set, name)
        if role == "hints":
            help_ = help_cell(exercise_set, name)
            cell = nbformat.v4.new_code_cell(help_, id=cell.id, metadata=cell.metadata)
        if cell.cell_type == "code":
            cell.outputs = []
        if role not in ("starter", "why"):
            cells.append(cell)
    notebook.cells = cells
    return notebook


def write(notebook: NotebookNode, path: Path) -> None:
    text = nbformat.writes(execute(notebook, path.parent, {"REACT_LITE_OFFLINE": "1"}))
    write_whole(path, f"{text}\n".encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help="such as 03_the_loop (default: all)")
    for exercise_set in [Path(each).stem for each in parser.parse_args().sets] or SETS:
        print(exercise_set, flush=True)
        write(solutions_notebook(exercise_set), solutions_path(exercise_set))
        if exercise_set == CAPSTONE:
            skeleton = handed_out(CAPSTONE, "my_agent")
            write_whole(ROOT / "exercises" / AGENT_FILE, skeleton.encode())
        write(learners_notebook(exercise_set), ROOT / "exercises" / f"{exercise_set}.ipynb")


if __name__ == "__main__":
    main()
