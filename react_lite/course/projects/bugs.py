"""The coding project's program, the bugs that we plant in it, and a safe way to run its tests.

All of it is model-written. The tools were tuned on TUNING, and TEST was fixed before any was run.
"""

import ast
from pathlib import Path

from ...sandbox import run_code

PROGRAM = Path(__file__).with_name("bike_hire")
TESTS = "test_hire.py"
PASSED = "All tests pass."
JOB = """You fix bugs in a program. Its files and their functions are:
prices.py: ride_price, discounted, capped, late_fee
clock.py: to_minutes, to_time, is_open, is_weekend
riders.py: initials, masked, may_ride, tidy_email
reports.py: average, longest, tally, empty_stations, takings"""

# The function with the bug: the right code, and what takes its place.
EXAMPLE = {"capped": ("min(price", "max(price")}
TUNING = {
    "ride_price": ("2 + 3 * minutes", "(2 + 3) * minutes"),
    "to_time": ("% 60:02", "% 60"),
    "initials": (".upper()", ""),
    "tally": ("get(name, 0) + 1", "get(name, 1)"),
}
TEST = {
    "discounted": ("price - price * percent", "price * percent"),
    "late_fee": ("max(0, minutes - 30)", "(minutes - 30)"),
    "to_minutes": ("* 60 +", "* 100 +"),
    "is_open": ("<= 22", "< 22"),
    "is_weekend": ('in ("Sat", "Sun")', '== "Sat"'),
    "masked": ("card[-4:]", "card[:4]"),
    "may_ride": ("16 and has_card", "16 or has_card"),
    "tidy_email": (".strip()", ""),
    "average": ("/ len", "// len"),
    "longest": (", reverse=True", ""),
    "empty_stations": ("count == 0", "count > 0"),
    "takings": ("total += price", "total = price"),
}

# It runs in the sandbox, once for each call in the tests.
CHECK = """
try:
    got = {call}
except Exception as error:
    got = error
if got != {right}:
    print({call!r}, "gave", repr(got) + ", but should give", repr({right}))
"""


def plant(bug: str, folder: Path) -> None:
    """Write the program into this folder, with one bug in it."""
    right, wrong = (EXAMPLE | TUNING | TEST)[bug]
    for path in PROGRAM.glob("*.py"):
        code = path.read_text(encoding="utf-8")
        code = code.replace(right, wrong) if f"def {bug}(" in code else code
        (folder / path.name).write_text(code, encoding="utf-8")


def run_tests(folder: Path) -> str:
    """A line for each call that fails. The sandbox has no files, so it gets them as one text."""
    files = {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.py"))}
    checks = [
        CHECK.format(call=ast.unparse(call), right=ast.unparse(right))
        for node in ast.walk(ast.parse(files.pop(TESTS)))
        for call, right in _pairs(node)
    ]
    for name, code in files.items():
        try:
            ast.parse(code)
        except SyntaxError as error:
            return f"{name}, line {error.lineno}: SyntaxError"
    result = run_code("\n".join([*files.values(), *checks, "print('.')"]))
    return result.text if result.error else result.text.removesuffix(".").strip() or PASSED


def _pairs(node: ast.AST) -> list[tuple[ast.expr, ast.expr]]:
    """Each test compares a list of calls with a list of right values."""
    match node:
        case ast.Assert(ast.Compare(ast.List(calls), _, [ast.List(values)])):
            return list(zip(calls, values, strict=True))
    return []
