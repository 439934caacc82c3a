"""A coding agent: it makes the failing tests of a Python program pass, one function at a time.

    python coding_agent.py FOLDER --test "python -m pytest -q" --provider local --model 3B

It shows each diff, and asks before it writes. Read the diff: after a yes, your test command runs
the model's code, with no sandbox. The model is sent the tests' output and the functions it reads.
"""

import argparse
import ast
import difflib
import os
import subprocess
import sys
import tempfile
import textwrap
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from react_lite import (
    Action,
    Agent,
    Answer,
    ModelError,
    Observation,
    Question,
    Thought,
    ToolError,
    connect,
    has_provider,
)
from react_lite.context import fit
from react_lite.files import write_whole
from react_lite.models import Model
from react_lite.printing import inert

Function = ast.FunctionDef | ast.AsyncFunctionDef
PASSED = "All tests pass."
JOB = "You fix bugs in a Python program. Put strings in single quotes."
EXAMPLE = [
    Question("Make the tests pass.\nassert capped(120) == 90 failed"),
    Thought("capped fails. I read it."),
    Action("read_function", {"name": "capped"}),
    Observation(
        "Its job: The price, but never more than 90.\ndef capped(price):\n    return max(price, 90)"
    ),
    Thought("It must never be more than 90, but max takes the larger. It needs min."),
    Action(
        "write_function",
        {"name": "capped", "code": "def capped(price):\n    return min(price, 90)"},
    ),
    Observation(PASSED),
    Answer("I fixed it."),
]


@dataclass(frozen=True)
class Project:
    folder: Path
    command: str
    seconds: float

    def functions(self) -> dict[str, tuple[Path, Function]]:
        """Each function and method, by its full name. The model never gives a path."""
        found = {}
        for root, folders, files in os.walk(self.folder):
            folders[:] = sorted(name for name in folders if is_program(Path(root, name)))
            for path in (Path(root, name) for name in sorted(files) if name.endswith(".py")):
                if is_program(path):
                    module = ".".join(path.relative_to(self.folder).with_suffix("").parts)
                    for name, node in defined_in(ast.parse(path.read_bytes(), path), module):
                        found[name] = path, node
        return found

    def find(self, name: str) -> tuple[Path, Function]:
        every = self.functions()
        matches = [full for full in every if f".{full}".endswith(f".{name}")]
        if len(matches) != 1:
            near = matches or difflib.get_close_matches(name, every, 20, 0)
            raise ToolError(
                f"{name} is not one function that you may change. Try: {', '.join(near)}."
            )
        return every[matches[0]]

    def read_function(self, name: str) -> str:
        """Read a function."""
        _, node = self.find(name)
        if job := ast.get_docstring(node):
            node.body = node.body[1:]
        node.decorator_list = []
        return f"Its job: {job or 'see its name and the tests.'}\n{ast.unparse(node)}"

    def write_function(self, name: str, code: str) -> str:
        """Replace a whole function, and run the tests."""
        path, _, content = self.change(name, code)
        write_whole(path, content)
        return self.run_tests()

    def change(self, name: str, code: str) -> tuple[Path, str, bytes]:
        """The file, the diff, and the new content, with the file's own encoding and line ends."""
        path, old = self.find(name)
        with tokenize.open(path) as file:
            lines, ending = file.readlines(), "\r\n" if file.newlines == "\r\n" else "\n"
        lines[-1] = lines[-1].removesuffix("\n") + "\n"
        new = rewritten(lines, old, code)
        diff = "".join(difflib.unified_diff(lines, new, str(path), str(path)))
        return path, diff, "".join(new).replace("\n", ending).encode(file.encoding)

    def approve(self, action: Action) -> bool | str:
        if action.tool != "write_function":
            return True
        try:
            print(inert(self.change(**action.arguments)[1]))
        except ToolError as error:
            return str(error)
        said = input("Write this, and run the tests? [y/N, or say why not] ").strip()
        return said.lower() in ("y", "yes") or f"The user said no. {said}"

    def run_tests(self) -> str:
        # Python would reuse its compiled copy of a file with the same size and second.
        with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as output:
            tests = subprocess.Popen(
                self.command, shell=True, cwd=self.folder,
                env=os.environ | {"PYTHONPYCACHEPREFIX": cache},
                stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True,
            )  # fmt: skip
            try:
                tests.wait(self.seconds)
            except subprocess.TimeoutExpired:
                return (
                    f"The tests were stopped after {self.seconds:g} seconds. Does a loop never end?"
                )
            finally:
                stop(tests)
            output.seek(0)
            said = output.read().decode(errors="replace").strip()
        if tests.returncode in (126, 127, 9009):  # how a shell says that it has no such command
            raise OSError(f"The test command cannot be run. {said}")
        return PASSED if tests.returncode == 0 else f"The tests fail.\n{said[-3000:]}"


def stop(tests: subprocess.Popen[bytes]) -> None:
    """End the shell, and whatever it started."""
    if tests.poll() is None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(tests.pid)], capture_output=True)
        else:
            os.killpg(tests.pid, 9)
        tests.wait()


def is_program(path: Path) -> bool:
    """Tests, links, hidden files and installed packages are not the agent's to read or change."""
    is_test = {"test", "tests", "conftest"} & {*path.stem.lower().split("_")}
    is_installed = (path / "pyvenv.cfg").exists() or path.name == "node_modules"
    return not (is_test or is_installed or path.is_symlink() or path.name.startswith("."))


def defined_in(parent: ast.Module | ast.ClassDef, prefix: str) -> Iterator[tuple[str, Function]]:
    for node in parent.body:
        if isinstance(node, ast.ClassDef):
            yield from defined_in(node, f"{prefix}.{node.name}")
        elif isinstance(node, Function):
            yield f"{prefix}.{node.name}", node


def rewritten(lines: list[str], old: Function, code: str) -> list[str]:
    """The file with a new body for one function. What did not change stays as it was typed."""
    try:
        [new] = ast.parse(textwrap.dedent(code)).body
    except (SyntaxError, ValueError):
        raise ToolError("Not written. Give one whole function, in correct Python.") from None
    if not isinstance(new, Function) or parameters(new) != parameters(old):
        raise ToolError(f"Not written. Begin with `def {old.name}({ast.unparse(old.args)}):`.")
    documented = bool(ast.get_docstring(old))
    before, after = old.body[documented:], new.body[bool(ast.get_docstring(new)) :]
    if [*map(ast.dump, before)] == [*map(ast.dump, after)]:
        raise ToolError("Not written: that is the old code. Do the job in another way.")
    first = old.body[0]
    if (margin := lines[first.lineno - 1][: first.col_offset]).strip():
        raise ToolError("Not written: the function's body must begin on a line of its own.")
    start = first.end_lineno if documented else first.lineno - 1
    edges = pairwise([start, *(statement.end_lineno for statement in before)])
    typed = {ast.dump(it): lines[top:end] for it, (top, end) in zip(before, edges, strict=True)}
    gone = [line for it in typed if it not in map(ast.dump, after) for line in typed[it]]
    comments, body = [line for line in gone if line.lstrip().startswith("#")], []
    for statement in after:
        if kept := typed.get(ast.dump(statement)):
            body += kept
        else:
            body += [*comments, *(f"{margin}{it}\n" for it in ast.unparse(statement).split("\n"))]
            comments = []
    return [*lines[:start], *body, *lines[old.end_lineno :]]


def parameters(function: Function) -> list[str]:
    return [function.name, *(it.arg for it in ast.walk(function.args) if isinstance(it, ast.arg))]


def fix(project: Project, model: Model) -> bool:
    """Whether the tests pass in the end. They decide that, and not the model."""
    if not project.functions():
        raise ValueError(f"{project.folder} is not a folder with Python functions in it.")
    print(inert(result := project.run_tests()))
    tools, view = [project.read_function, project.write_function], fit(characters=16_000)
    agent = Agent(
        model, tools, instructions=JOB, examples=[EXAMPLE], approve=project.approve, view=view
    )
    for event in agent.steps(f"Make the tests pass.\n{result}") if result != PASSED else ():
        if not isinstance(event, Question):
            print(inert(str(event)))
        if isinstance(event, Observation) and event.text == PASSED:
            return True
    return result == PASSED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--test", default=f'"{sys.executable}" -m pytest -q -x --tb=short')
    parser.add_argument("--seconds", type=float, default=120, help="how long the tests may take")
    parser.add_argument("--provider", help="such as local or deepseek (default: your settings)")
    parser.add_argument("--model")
    args = parser.parse_args()
    try:
        if not (args.provider or has_provider()):
            raise ValueError("This needs a real model. Give one with --provider, such as local.")
        project = Project(args.folder.expanduser(), args.test, args.seconds)
        if not fix(project, connect(args.provider, model=args.model)):
            sys.exit("The tests still fail. The changes that you approved are in your files.")
    except (ModelError, OSError, SyntaxError, ValueError) as error:
        sys.exit(inert(str(error)))
    except (EOFError, KeyboardInterrupt):
        sys.exit("Stopped. Only the changes that you approved were written.")


if __name__ == "__main__":
    main()
