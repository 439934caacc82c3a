"""Which differences in score are too large to be luck, when all answer the same questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from math import comb

LEVEL = 0.05


@dataclass(frozen=True)
class Pair:
    ahead: str
    behind: str
    wins: int  # questions that only `ahead` got right
    losses: int  # and that only `behind` did
    p: float
    corrected: float  # for the number of pairs that were tested


def mcnemar(wins: int, losses: int) -> float:
    """The exact two-sided test: how often a fair coin would give a split this uneven."""
    tosses = wins + losses
    tail = sum(comb(tosses, heads) for heads in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / 2**tosses)


def holm(values: Sequence[float]) -> list[float]:
    """Holm's correction of p-values. Among many tests, some look good by luck alone."""
    order = sorted(range(len(values)), key=values.__getitem__)
    scaled = (min(1.0, values[index] * (len(values) - rank)) for rank, index in enumerate(order))
    corrected = dict(zip(order, accumulate(scaled, max), strict=True))
    return [corrected[index] for index in range(len(values))]


def all_pairs(marks: Mapping[str, Sequence[bool]]) -> list[Pair]:
    """Test each contender against each other. `marks` says which questions each got right."""
    splits = []
    for ahead, behind in combinations(sorted(marks, key=lambda name: -sum(marks[name])), 2):
        both = list(zip(marks[ahead], marks[behind], strict=True))
        splits.append((ahead, behind, both.count((True, False)), both.count((False, True))))
    values = [mcnemar(wins, losses) for _, _, wins, losses in splits]
    return [
        Pair(*split, p, corrected)
        for split, p, corrected in zip(splits, values, holm(values), strict=True)
    ]


def winner(pairs: Sequence[Pair]) -> str | None:
    """The contender that is shown to beat every other, if there is one."""
    for name in {pair.ahead for pair in pairs}:
        own = [pair for pair in pairs if name in (pair.ahead, pair.behind)]
        if all(pair.ahead == name and pair.corrected < LEVEL for pair in own):
            return name
    return None
