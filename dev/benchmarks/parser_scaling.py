"""Does `parse` take time in line with a reply's length, even on a hostile reply?

For each shape it prints how much longer a reply eight times the size takes. Linear is 8.
"""

import sys
import time
from contextlib import suppress
from itertools import product

from react_lite import ParseError, parse
from react_lite.course.gauntlet import TOOLS

OPENINGS = (
    "",
    "Action: ",
    "Action: get_weather",
    "Action: get_weather\nAction Input: ",
    'Action: send-note\nAction Input: {"title": ',
    "Final Answer: x\n",
)
FILLERS = (
    *" \n{[(\"'`*\\a1>“",
    *("Thought: x\n", "Action: None\n", "Action: x\n", "Answer: x\n", "Observation: x\n"),
    *("Action: get_time\n", "a. Action: ", "location: x\n", "```\n", "{}\n", "/*", "<think>"),
    *("<think></think>", "</think>", "<|a|>", " <|end|> a", "<tool_call>", "<function=a>"),
    *("[a(b=", "\nUser: x", "a. {", "[TOOL_CALLS]", "<parameter=a>", "<s>", "\\_", '\\"', "<a>"),
)
SMALL, GROWTH = 5_000, 8
TOO_SLOW = 24  # well above the noise, and well below the 64 of a quadratic


def seconds(reply: str, dialect: str) -> float:
    start = time.process_time()
    with suppress(ParseError):
        parse(reply, TOOLS, dialect)
    return max(time.process_time() - start, 1e-4)


def growth(opening: str, filler: str, dialect: str) -> float:
    small, large = (opening + filler * (n // len(filler)) + "x" for n in (SMALL, SMALL * GROWTH))
    ratio = seconds(large, dialect) / seconds(small, dialect)
    if ratio > TOO_SLOW / 2:  # once more, in case it was noise
        return min(ratio, seconds(large, dialect) / seconds(small, dialect))
    return ratio


def main() -> None:
    ratios = {shape: growth(*shape) for shape in product(OPENINGS, FILLERS, ("react", "native"))}
    print(f"The steepest of {len(ratios)} shapes:")
    for shape in sorted(ratios, key=ratios.__getitem__, reverse=True)[:10]:
        print(f"{ratios[shape]:5.1f} x  {shape}")
    sys.exit(max(ratios.values()) > TOO_SLOW)


if __name__ == "__main__":
    main()
