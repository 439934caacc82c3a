"""Monty makes all of a generator's items at once, so `any(book(r) for r in rooms)` would book
every room. Its `map` waits as Python's does, so whatever should wait is written with that.
"""

import ast
from typing import Any

# This runs in the sandbox. The defaults hold on to names that a block may use for other things.
LAZY = """
import itertools as __iter__

def __each__(step, items, map=map, flat=__iter__.chain.from_iterable):
    return flat(flat(map(step, items)))

def filter(keep, items, bool=bool):
    return __each__(lambda item: [[item]] if (keep or bool)(item) else [], items)

def zip(*lists, strict=False, map=map):
    return map(lambda *row: row, *(lists or [[]]), strict=strict)

def enumerate(iterable, start=0, zip=zip):
    return zip(__iter__.count(start), iterable)
"""


def made_lazy(code: str) -> str:
    """The code with its generators rewritten. Each statement stays on its line."""
    lines: list[Any] = code.encode().splitlines(keepends=True)
    for node in sorted(_outermost(ast.parse(code)), key=lambda it: (-it.lineno, -it.col_offset)):
        first, last = node.lineno - 1, node.end_lineno - 1
        new = f"({ast.unparse(_Rewriter().visit(node))}".encode() + b"\n" * (last - first)
        new = lines[first][: node.col_offset] + new + b")" + lines[last][node.end_col_offset :]
        lines[first : last + 1] = new.splitlines(keepends=True)
    return b"".join(lines).decode()


def _outermost(node: ast.AST) -> list[Any]:
    """An f-string is taken whole, since Python 3.11 is unsure of the places inside one."""
    inner = [found for child in ast.iter_child_nodes(node) for found in _outermost(child)]
    is_whole = isinstance(node, ast.GeneratorExp) or (inner and isinstance(node, ast.JoinedStr))
    return [node] if is_whole else inner


class _Rewriter(ast.NodeTransformer):
    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(self.generic_visit(node))):
            raise SyntaxError("Inside our lambda, := would set another variable.")
        made: Any = ast.List([node.elt])
        for loop in reversed(node.generators):
            items, loop.iter = loop.iter, ast.List([ast.Name("__item__")])
            step = ast.unparse(ast.ListComp(made, [loop]))
            call = f"__each__(lambda __item__: {step}, {ast.unparse(items)})"
            made = ast.parse(call, mode="eval").body
        return made
