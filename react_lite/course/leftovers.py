"""Notice a value that is still in the kernel, though no cell makes it any more.

A syntax error, a crash, a slip in a name, a deleted cell and an edit to an earlier cell each
leave one there.
"""

import ast
import builtins
import dis
import math
import re
import sys
import traceback
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .checking.solutions import defines
from .progress import digest, functions_of, globals_in

DEFINED = re.compile(r"^(?:async\s+)?(?:def|class)\s+(\w+)", re.MULTILINE)
Sources = dict[str, frozenset[str]]  # for each name, the names that its statements read


@dataclass(frozen=True)
class Made:
    value: object
    sources: frozenset[str] = frozenset()  # the names that its statements read
    is_update: bool = False  # it needs an earlier value of the same name, as `n += 1` does
    cell: str = ""  # the code that made it
    built_on: frozenset[str] = frozenset()  # the code that had then made the values that it read


class Leftovers:
    """Follows the cells of one kernel.

    The cell None stands for all that ran before we began, or that the front end gave no id.
    """

    def __init__(self, shell: Any) -> None:
        self.shell, self._names = shell, vars(sys.modules["__main__"])
        self._latest = {name: Made(value) for name, value in self._names.items()}
        self._cells: dict[str | None, dict[str, Made]] = {None: dict(self._latest)}
        self._running: dict[str, Made] = {}  # what the cell that runs now is about to make
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    def used_by(self, answer: object) -> list[str]:
        """The answer's own name, and the names in its code and in its helpers' code."""
        known = [name for name, made in self._known().items() if made.cell or made.value is answer]
        own = [name for name in known if self._names.get(name) is answer]
        return own[:1] + [name for f in functions_of(answer) for name in globals_in(f.__code__)]

    def first_in(self, answer: object) -> str | None:
        """A name behind the answer that a new kernel would not have, or not with this value."""
        used = self.used_by(answer)
        names = list(used)
        for name in names:  # the list grows, by what each name was made from
            if not self._is_in(self._latest, name):
                continue  # a built-in, or a value that no finished cell gave
            cells = [cell for cell in self._cells.values() if name in cell]
            # A source was read when its cell ran, so its value now does not matter.
            is_current = name not in used or any(self._is_in(cell, name) for cell in cells)
            if not is_current or all(cell[name].is_update for cell in cells):
                return name
            names += sorted(self._latest[name].sources.difference(names))
        now = {digest(made.cell) for cell in self._cells.values() for made in cell.values()}
        found = self.defined(used).items()
        return next((name for name, made in found if {*map(digest, made.built_on)} - now), None)

    def defined(self, names: Iterable[str]) -> dict[str, Made]:
        """Those of the names that a cell made with `def` or `=`."""
        known = self._known()
        return {n: known[n] for n in sorted(names) if n in known and defines(known[n].cell, n)}

    def cells_behind(self, names: Iterable[str]) -> frozenset[str]:
        """The code of the cells that made these names, and of the cells that those built on."""
        return frozenset(c for m in self.defined(names).values() for c in (m.cell, *m.built_on))

    def _known(self) -> dict[str, Made]:
        new = {n: made for n, made in self._running.items() if not self._is_in(self._latest, n)}
        return self._latest | new

    def _is_in(self, made: dict[str, Made], name: str) -> bool:
        """Is this name there, with the value that it has now?"""
        return name in made and name in self._names and made[name].value is self._names[name]

    def _before_cell(self, info: Any) -> None:
        # JupyterLab sends these with each run. An older IPython does not pass them on.
        for deleted in (getattr(info, "cell_meta", None) or {}).get("deletedCells", ()):
            self._cells.pop(deleted, None)
        self._running = self._made_by(info)  # the cell may hold a check of its own
        if info.cell_id:
            self._note(info, self._running, finished=False)

    def _after_cell(self, result: Any) -> None:
        self._running = {}
        if result and result.info.raw_cell.strip():
            made = self._made_by(result.info, self._line_of(result.error_in_exec))
            self._note(result.info, made, result.success)

    def _line_of(self, crash: BaseException | None) -> float:
        steps = traceback.walk_tb(crash.__traceback__ if crash else None)
        return next((line for frame, line in steps if frame.f_globals is self._names), math.inf)

    def _note(self, info: Any, made: dict[str, Made], finished: bool) -> None:
        if info.raw_cell.lstrip().startswith("%%"):
            return  # its body may not be Python at all
        # A `def` that runs makes a new object, so one that is still the same has not run.
        defined = [] if finished else DEFINED.findall(info.raw_cell)
        not_run = {name for name in defined if self._is_in(self._latest, name)}
        made = {name: made[name] for name in made if name in self._names and name not in not_run}
        self._latest |= made
        for name in not_run.union(name for name in made if not made[name].is_update):
            self._cells[None].pop(name, None)
        self._cells[info.cell_id] = made if info.cell_id else self._cells[None] | made

    def _made_by(self, info: Any, before_line: float = math.inf) -> dict[str, Made]:
        assigned, read_first = _assignments(self.shell, info.raw_cell, before_line)
        updated = read_first.difference(vars(builtins)) if info.cell_id else set()
        made = {}
        for name, sources in assigned.items():
            value, built_on = self._names.get(name), self.cells_behind(sources & read_first)
            made[name] = Made(value, sources, name in updated, info.raw_cell, built_on)
        return made


def _assignments(shell: Any, cell: str, before: float) -> tuple[Sources, set[str]]:
    """What a cell assigns before this line, and the names that it reads before it assigns them."""
    found: Sources = {}
    read_first: set[str] = set()
    try:
        with warnings.catch_warnings(action="ignore"):  # IPython gives them when it runs the cell
            codes = [
                compile(ast.Module([each], []), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                for each in ast.parse(shell.transform_cell(cell)).body
                if (each.end_lineno or 0) < before
            ]
    except (SyntaxError, ValueError):
        return found, read_first
    for code in codes:
        steps = list(dis.get_instructions(code))
        reads = {step.argval for step in steps if step.opname == "LOAD_NAME"}
        for step in steps:
            name = step.argval
            if step.opname == "LOAD_NAME" and name not in found:
                read_first.add(name)
            if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
                found[name] = found.get(name, frozenset()).union(reads, globals_in(code))
    return found, read_first
