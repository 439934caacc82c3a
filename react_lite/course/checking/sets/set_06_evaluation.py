"""Checks for lab 6: scoring an answer, and comparing and combining methods."""

from decimal import Decimal
from itertools import product
from numbers import Real
from random import Random
from typing import Any

from ....i18n import tr
from ..comparing import Cases, Such, in_rounds
from ..inputs import THINGS, price


@in_rounds
def check_last_number(random: Random) -> Cases:
    cost, thing, small = price(random), random.choice(THINGS), random.randrange(2, 10)
    large = random.randrange(10**6, 10**8)
    return [  # text, expected, cause
        (cost, float(cost), tr("Return the number as a float, with its decimals.")),
        (f"It is {small}", small, tr("A number may have no decimals.")),
        (f"It is {cost}.", float(cost), tr("A sentence's period is not a decimal point.")),
        (f"{small} or 12", 12, tr("Of several numbers, return the last.")),
        (f"12 or {small}", small, tr("Of several numbers, return the last, and not the largest.")),
        (f"It is {cost}25", float(f"{cost}25"), tr("A number can have several decimals.")),
        (f"一共是{cost}元", float(cost), tr("Chinese has no spaces, so `\\b` finds no edge here.")),
        (f"It is -{small} °C", -small, tr("Keep the minus sign.")),
        (f"It has {large:,}", large, tr("A comma before three digits groups thousands.")),
        (f"It has {large}", large, tr("A long number may have no commas.")),
        (f"Its sizes: {small},12", 12, tr("A comma groups thousands only before three digits.")),
        (f"It has {large:,}.5", large + 0.5, tr("A number can have both commas and decimals.")),
        (f"{small} less {small} is 0", 0, tr("Zero is a number too.")),
        (f"There is no {thing}.", None, tr("With no number in the text, return `None`.")),
    ]


@in_rounds
def check_hybrid(random: Random) -> Cases:
    one, two, three = random.sample(THINGS, 3)
    tie = tr("Of guesses that tie, take the one that came earliest in the list.")
    return [  # found, guesses, expected, cause
        (one, [two, two], one, tr("When the agent has an answer, the guesses do not count.")),
        (None, [one, two, two], two, tr("With no answer, take the guess that is most common.")),
        (None, [None, None, one], one, tr("A guess of `None` is not a vote. Leave it out.")),
        (None, [one, two], one, tie),
        (None, [two, one], two, tie),
        (None, [three, one, two, two, one], one, tie),
        (None, [], None, tr("With no answer and no vote, return `None`.")),
        (None, [None], None, tr("With no answer and no vote, return `None`.")),
        (0, [7, 7], 0, tr("Zero is an answer too. Test with `is None`.")),
        (None, [7, 0, 0], 0, tr("Zero is a vote too. Test with `is None`.")),
    ]


@in_rounds
def check_sign_test(random: Random) -> Cases:
    few, many = random.randrange(1, 3), random.randrange(5, 8)
    for only_first, only_second, agreed, cause in (
        (many - 2, 0, 0, tr("Count splits this uneven in either direction.")),
        (many, few, 0, tr("Count this split, and every split that is more uneven.")),
        (few, many, 0, tr("The order of the two methods makes no difference.")),
        (many, few, 6, tr("Questions on which the methods agree say nothing. Leave them out.")),
        (many, many, 0, tr("An even split gives 1. A chance is never more than that.")),
        (0, 0, 12, tr("With no disagreement the result is 1, and never more.")),
    ):
        marks = _marks(random, only_first, only_second, agreed)
        yield *marks, _close_to(_by_counting(only_first, only_second)), cause


def _marks(random: Random, only_first: int, only_second: int, agreed: int) -> tuple[Any, ...]:
    pairs = [(True, False)] * only_first + [(False, True)] * only_second
    pairs += [(number % 3 > 0,) * 2 for number in range(agreed)]
    random.shuffle(pairs)
    return [first for first, _ in pairs], [second for _, second in pairs]


def _by_counting(only_first: int, only_second: int) -> float:
    """The definition itself: go through every way in which the coins could land."""
    gaps = [abs(sum(coins)) for coins in product((1, -1), repeat=only_first + only_second)]
    return sum(gap >= abs(only_first - only_second) for gap in gaps) / len(gaps)


def _close_to(expected: float) -> Such:
    def fault(value: Any) -> str | None:
        return (
            None
            if isinstance(value, (Real, Decimal)) and abs(float(value) - expected) < 1e-6
            else ""
        )

    return Such(f"{expected:.6g}", fault)
