"""Other answers to set 14. A function is a right one; WRONG holds edits to the solutions."""

import ast
import posixpath
import re
from pathlib import PurePosixPath

WRONG = {  # the text to replace, what to put there, and words that the feedback must hold
    "safe_path": [
        ('folder + "/"', "folder", "folder"),
        ("posixpath.join(folder, name)", 'folder + "/" + name', "folder"),
    ],
    "same_code": [
        ("ast.dump(ast.parse(old)) == ast.dump(ast.parse(new))", "old == new", "change nothing"),
        ("return False", "return True", "not Python"),
    ],
    "failures": [
        ('"E "', '"E"', "only the lines"),
        ("list(dict.fromkeys(lines))", "lines", "only once"),
    ],
    "replace_function": [
        ("node.name == name", "node.name.startswith(name)", "by its name"),
        ("node.end_lineno :", "node.lineno :", "all the lines"),
    ],
}


def safe_path(folder, name):
    path = PurePosixPath(posixpath.normpath(PurePosixPath(folder, name)))
    return str(path) if PurePosixPath(folder) in path.parents else None


def same_code(old, new):
    try:
        return len({ast.unparse(ast.parse(code)) for code in (old, new)}) == 1
    except SyntaxError:
        return False


def failures(output, most):
    found = re.findall("(?m)^E .*", output)
    once = sorted(set(found), key=found.index)
    more = [f"({len(once[most:])} more)"] if once[most:] else []
    return "\n".join(once[:most] + more) or output


def replace_function(text, name, code):
    found = {it.name: it for it in ast.parse(text).body if type(it) is ast.FunctionDef}
    if name not in found:
        return None
    lines = text.split("\n")
    lines[found[name].lineno - 1 : found[name].end_lineno] = [code]
    return "\n".join(lines)
