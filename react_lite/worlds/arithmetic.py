"""A calculator that walks a syntax tree, so that a model's text is never run as code."""

import ast
import math
import operator
import unicodedata
import warnings
from collections.abc import Callable

from ..tools import ToolError, tool

MAX_LENGTH = 300
LARGEST = 1e100
SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"})
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
NOT_ARITHMETIC = "Write only numbers, brackets and + - * / **, with no names, units or $ signs."
TOO_LARGE = "That number is too large for this calculator."


@tool
def calculator(expression: str) -> str:
    """Work out an arithmetic expression."""
    if len(expression) > MAX_LENGTH:
        raise ToolError(f"The expression is longer than {MAX_LENGTH} characters.")
    # Only full-width forms are folded: folding everything would turn 2² into 22.
    folded = (unicodedata.normalize("NFKC", c) if c >= "\u3000" else c for c in expression)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(folded).translate(SIGNS).strip(), mode="eval")
        return show_number(_value(tree.body))
    except (SyntaxError, ValueError):
        raise ToolError(NOT_ARITHMETIC) from None
    except ZeroDivisionError:
        raise ToolError("That divides by zero.") from None
    except OverflowError:
        raise ToolError(TOO_LARGE) from None


def show_number(number: float) -> str:
    """10.4 and not 10.399999999999999; 1000 and not 1000.0."""
    return str(number) if isinstance(number, int) else f"{number:.14g}"


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            result = number
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            result = OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            a, b = _value(left), _value(right)
            if isinstance(op, ast.Pow):
                math.pow(a, b)  # in floats, 9**9**9 overflows at once; in integers it takes hours
            result = OPERATORS[type(op)](a, b)
        case _:
            raise ToolError(NOT_ARITHMETIC)
    if not abs(result) <= LARGEST:
        raise ToolError(TOO_LARGE)
    return result
