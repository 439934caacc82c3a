"""Make the mutants of a piece of code: copies of it, each with one small change."""

import ast
import copy
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

OPERATORS: dict[type, list[type]] = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.GtE, ast.NotEq],
    ast.LtE: [ast.Lt, ast.Gt, ast.Eq],
    ast.Gt: [ast.GtE, ast.LtE, ast.NotEq],
    ast.GtE: [ast.Gt, ast.Lt, ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
LOOKALIKES = {  # functions, methods and exceptions that are easy to take for one another
    "strip": ["lstrip", "rstrip"],
    "lstrip": ["rstrip", "strip"],
    "rstrip": ["lstrip", "strip"],
    "partition": ["rpartition"],
    "rpartition": ["partition"],
    "startswith": ["endswith", "__contains__"],
    "endswith": ["startswith", "__contains__"],
    "removeprefix": ["removesuffix", "lstrip"],
    "splitlines": ["split"],
    "lower": ["upper"],
    "search": ["match"],
    "match": ["search", "fullmatch"],
    "fullmatch": ["match", "search"],
    "append": ["extend"],
    "extend": ["append"],
    "min": ["max"],
    "max": ["min"],
    "sum": ["max"],
    "any": ["all"],
    "all": ["any"],
    "int": ["float"],
    "float": ["int"],
    "str": ["repr"],
    "set": ["list"],
    "ValueError": ["TypeError"],
    "Exception": ["ValueError", "BaseException"],
}
PATTERN_PIECE = re.compile(r"(?:\\u\w{4}|\w)-(?:\\u\w{4}|\w)|\\.|\(\?:|\{[\d,]+\}|\w[\w ]*|.", re.S)
CONTEXT = 6  # words and signs on each side of a change, in a mutant's name


def mutants(code: str, lines: range | None = None) -> dict[str, str]:
    """Each mutant's code, by a name that shows its change. `lines` limits where changes fall."""
    tree = ast.parse(code)
    original, found, names = ast.unparse(tree), {}, Counter[str]()
    seen = {original}
    for holder, key, node in list(_places(tree)):
        if lines and getattr(node, "lineno", None) not in lines:
            continue
        for changed in _changes(node, key[0]):
            _put(holder, key, changed)
            mutant = ast.unparse(tree)
            _put(holder, key, node)
            if mutant not in seen:
                seen.add(mutant)
                names[name := _name(original, mutant)] += 1
                found[name if names[name] == 1 else f"{name} ({names[name]})"] = mutant
    return found


Key = tuple[str, int | None]  # a field of a node, and the position in it if that is a list


def _places(holder: ast.AST) -> Iterator[tuple[Any, Key, ast.AST]]:
    """Every node, with where it hangs. Docstrings and annotations do nothing, and are left out."""
    for field, value in ast.iter_fields(holder):
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if (
                isinstance(node, ast.AST)
                and not docstring
                and field not in ("annotation", "returns")
            ):
                yield holder, (field, index), node
                yield from _places(node)


def _put(holder: ast.AST, key: Key, node: ast.AST) -> None:
    field, index = key
    if index is None:
        setattr(holder, field, node)
    else:
        getattr(holder, field)[index] = node


def _but(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _each_left_out(node: ast.AST, field: str) -> Iterator[ast.AST]:
    items = getattr(node, field)
    for index in range(len(items)):
        yield _but(node, **{field: items[:index] + items[index + 1 :]})


def _changes(node: ast.AST, field: str) -> Iterator[ast.AST]:
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return
    if field in ("test", "ifs", "guard"):
        yield from (ast.Constant(True), ast.Constant(False))
    if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef):
        yield ast.Pass()
    if isinstance(node, (ast.BinOp, ast.BoolOp, ast.AugAssign)):
        yield from (_but(node, op=other()) for other in OPERATORS.get(type(node.op), ()))
    match node:
        case ast.Compare():
            yield from _comparisons(node)
        case ast.Call():
            yield from _calls(node)
        case ast.Constant(value):
            yield from map(ast.Constant, _other_values(value))
        case ast.BoolOp():
            yield from _each_left_out(node, "values")
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BinOp(left, _, right):
            yield from (left, right)
        case ast.AugAssign(target, _, value):
            yield ast.copy_location(ast.Assign([target], value), node)
        case ast.FormattedValue():
            yield ast.Constant("")
        case ast.List() | ast.Tuple() | ast.Set():
            yield from _each_left_out(node, "elts")
        case ast.Slice():
            yield from (_but(node, lower=None), _but(node, upper=None))
        case ast.Name(name):
            yield from map(ast.Name, LOOKALIKES.get(name, ()))
        case ast.Attribute(attr=name):
            yield from (_but(node, attr=other) for other in LOOKALIKES.get(name, ()))
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()


def _comparisons(node: ast.Compare) -> Iterator[ast.AST]:
    for index, sign in enumerate(node.ops):
        for other in OPERATORS[type(sign)]:
            yield _but(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]])
    if ast.unparse(node).endswith(" is None"):
        yield ast.UnaryOp(ast.Not(), node.left)
    if ast.unparse(node).endswith(" is not None"):
        yield node.left


def _calls(node: ast.Call) -> Iterator[ast.AST]:
    """The call left out, in favour of what it works on. Or an option left out. Or a new pattern."""
    if isinstance(node.func, ast.Attribute):
        yield node.func.value
    if len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
        yield node.args[0]
    yield from _each_left_out(node, "keywords")
    if re.fullmatch(r"re\.\w+", ast.unparse(node.func)) and node.args:
        first, *rest = node.args
        yield from (_but(node, args=[other, *rest]) for other in _other_patterns(first))
        if rest and ast.unparse(rest[-1]).startswith("re."):  # its flags
            yield _but(node, args=node.args[:-1])


def _other_values(value: object) -> list[Any]:
    match value:
        case bool():
            return [not value]
        case int() | float():
            return [value + 1, value - 1]
        case str():
            return ["" if value else "?"]
    return [0] if value is None else []


def _other_patterns(node: ast.expr) -> Iterator[ast.AST]:
    """A regular expression is a small program, so each of its pieces is changed too."""
    match node:
        case ast.JoinedStr(parts):
            for index, part in enumerate(parts):
                for text in _edited(part.value) if isinstance(part, ast.Constant) else ():
                    yield ast.JoinedStr([*parts[:index], ast.Constant(text), *parts[index + 1 :]])
        case ast.Constant(str(pattern)):
            yield from map(ast.Constant, filter(_is_pattern, _edited(pattern)))


def _edited(pattern: str) -> Iterator[str]:
    for piece in PATTERN_PIECE.finditer(pattern):
        others = {"+": ["*"], "*": ["+"]}.get(piece[0], [])
        if piece[0].startswith("{"):
            for number in re.finditer(r"\d+", piece[0]):
                others += [_swap(number, str(n)) for n in _other_values(int(number[0]))]
        yield from (_swap(piece, other) for other in ["", *others])


def _swap(found: re.Match[str], text: str) -> str:
    return found.string[: found.start()] + text + found.string[found.end() :]


def _is_pattern(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(text)
    except (re.error, FutureWarning):
        return False
    return True


def _name(original: str, mutant: str) -> str:
    """The change, as `before«old→new»after`."""
    old, new = _words(original), _words(mutant)
    start = _in_common(old, new)
    end = _in_common(old[start:][::-1], new[start:][::-1])
    before = "".join(old[:start][-CONTEXT:]).rpartition("\n")[2]
    after = "".join(old[len(old) - end :][:CONTEXT]).partition("\n")[0]
    gone, come = (_brief("".join(words[start : len(words) - end])) for words in (old, new))
    return f"{before}«{gone}→{come}»{after}".strip()


def _in_common(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _words(code: str) -> list[str]:
    # Versions of Python differ in the quotes that they write, and a name must not.
    code = re.sub(r"\\?['\"]", '"', re.sub("'{3}|\"{3}", '"', code)).replace("\\\\", "\\")
    return re.findall(r"\\?\w+ *|\n *|. *", code)


def _brief(text: str) -> str:
    text = re.sub(r"\n *", " ", text)
    return text if len(text) <= 50 else f"{text[:49]}…"
