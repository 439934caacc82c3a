"""Whether an answer is right, and how far a score can be trusted."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from statistics import NormalDist

TOKEN = re.compile(
    r"""
    (?P<time>   \d{1,2} (?: :\d\d )+ (?!\d) )
  | (?P<number> (?: (?<![a-z\d)-]) - )?                    # not the dash of 3-4 or of Route-66
                (?: \d{1,3} (?: ,\d{3} )+ (?!\d) | \d+ | (?<![\w.]) (?=\.\d) )
                (?: \.\d+ )? (?: e[-+]?\d{1,3} (?!\w) )? )
  | [^\W\d_\u2e80-\U0010ffff]+                             # a word
  | \S                                                     # Chinese has no spaces: one character
    """,
    re.VERBOSE,
)
ROUNDING = Context(prec=14)  # so that 10.399999999999999 is 10.4
Z = NormalDist().inv_cdf(0.975)


class AnyOf:
    """Several ways to say one thing, of which an answer needs only one."""

    def __init__(self, *choices: "Expected") -> None:
        self.choices = choices

    def __repr__(self) -> str:
        return f"AnyOf({', '.join(map(repr, self.choices))})"


Expected = str | float | AnyOf | Sequence["Expected"] | Callable[[str], object]


def is_right(answer: str, expected: Expected) -> bool:
    """Whether the answer mentions what is expected: whole words, and numbers by their value."""
    check_expected(expected)
    if isinstance(expected, AnyOf):
        return any(is_right(answer, choice) for choice in expected.choices)
    if isinstance(expected, (list, tuple)):
        return all(is_right(answer, part) for part in expected)
    if callable(expected):
        return bool(expected(answer))
    said, wanted = _tokens(answer), _tokens(str(expected))
    return any(said[start : start + len(wanted)] == wanted for start in range(len(said)))


def check_expected(expected: object) -> None:
    """Refuse what would make every answer right, or none."""
    if isinstance(expected, (AnyOf, list, tuple)):
        parts = expected.choices if isinstance(expected, AnyOf) else expected
        if not parts:
            raise ValueError(f"The expected answer {expected!r} is empty.")
        for part in parts:
            check_expected(part)
    elif isinstance(expected, (str, int, float)) and not isinstance(expected, bool):
        is_finite = not isinstance(expected, float) or math.isfinite(expected)
        if not (is_finite and _tokens(str(expected))):
            raise ValueError(f"The expected answer {expected!r} holds no word and no number.")
    elif not callable(expected):
        raise ValueError(
            "An expected answer is text, a number, a list of those, AnyOf(...) or a function, "
            f"not {expected!r}."
        )


def _tokens(text: str) -> list[str | Decimal]:
    # A Chinese comma never groups digits. Only full-width forms are folded: 2² is not 22.
    text = unicodedata.normalize("NFC", text).replace("，", " ").replace("−", "-")
    text = "".join(unicodedata.normalize("NFKC", c) if c >= "\u3000" else c for c in text)
    tokens: list[str | Decimal] = []
    for match in TOKEN.finditer(text.casefold()):
        if match["time"]:
            tokens.append(match["time"].removeprefix("0"))
        elif match["number"]:
            digits = match["number"].replace(",", "")
            tokens.append(ROUNDING.create_decimal(digits) if "." in digits else Decimal(digits))
        elif not unicodedata.category(match[0][0]).startswith(("P", "C")):  # marks, and invisibles
            tokens.append(match[0])
    return tokens


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The 95% interval for a share. Unlike "plus or minus", it holds up at 0% and at 100%."""
    if not 0 <= right <= total:
        raise ValueError(f"{right} right out of {total} is not a score.")
    if total == 0:
        return 0.0, 1.0
    centre = (right + Z**2 / 2) / (total + Z**2)
    margin = Z * math.sqrt(right * (total - right) / total + Z**2 / 4) / (total + Z**2)
    return (centre - margin if right else 0.0), (centre + margin if right < total else 1.0)
