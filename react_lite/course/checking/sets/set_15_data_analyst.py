"""Checks for project 15: the tools of a data analyst."""

import sqlite3
from contextlib import closing
from random import Random

from ....i18n import tr
from ..comparing import Cases, Function, in_rounds, run_cases
from ..guard import Halt
from ..inputs import CHINESE_NAMES, THINGS

TABLES = "CREATE TABLE riders (name, card); CREATE TABLE shops (card);"


@in_rounds
def check_quoted(random: Random) -> Cases:
    name, chinese = random.choice(THINGS), random.choice(CHINESE_NAMES)
    return [  # name, expected, cause
        (name, f'"{name}"', tr("Put double quotes around the name.")),
        (f"{chinese} (kg)", f'"{chinese} (kg)"', tr("Keep every other character as it is.")),
        (f"{name}'s", f'"{name}\'s"', tr("Keep every other character as it is.")),
        (f'"{name}" 5"', f'"""{name}"" 5"""', tr("Write each double quote twice.")),
    ]


@in_rounds
def check_found_nothing(random: Random) -> Cases:
    name, number = random.choice(THINGS), random.randrange(1, 99)
    return [  # rows, expected, cause
        ([], True, tr("No rows means that nothing was found.")),
        ([(number,)], False, tr("A row with a value is a result.")),
        ([(0,)], True, tr("A count of no rows is 0.")),
        ([(None,)], True, tr("A sum of no rows is None.")),
        ([(0, None)], True, tr("Look at every value in the row.")),
        ([(0, name)], False, tr("Look at every value in the row.")),
        ([("",)], False, tr("An empty text is a value.")),
        ([(0,), (0,)], False, tr("Two rows are always a result.")),
    ]


@in_rounds
def check_suggest(random: Random) -> Cases:
    one, two = random.sample(["mill", "harbour", "gate", "zoo", "中央"], 2)
    long, part = f"{one.upper()} Rd", tr("One text may be a part of the other, in any case.")
    return [  # wanted, values, expected, cause
        (one, [two, long], [long], part),
        (long, [two, one.title()], [one.title()], part),
        (one, [long, two, f"old {one}"], [long, f"old {one}"], tr("Keep the values' order.")),
        (one, [f"old {one}", two, long], [f"old {one}", long], tr("Keep the values' order.")),
        (one.title(), [long, one.upper()], [one.upper()], tr("An equal value wins over a part.")),
        ("Spain", [one, two], [one, two], tr("If none is close, return them all.")),
    ]


def check_authorizer(answer: Function) -> str:
    def is_allowed(hidden: set[tuple[str, str]], sql: str) -> bool:
        if not callable(guard := answer(hidden)):
            raise Halt(tr("Return a function, which SQLite will call."))
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
            database.executescript(TABLES)
            database.set_authorizer(guard)
            try:
                database.execute(sql)
            except sqlite3.DatabaseError:
                return False
        return True

    card, reads = {("riders", "card")}, tr("Allow a query that only reads.")
    writes, hides = tr("Deny every other action."), tr("Deny the reading of a hidden column.")
    cases = [
        (set(), "SELECT card FROM riders", True, reads),
        (set(), "SELECT max(name) FROM riders", True, tr("Allow functions, such as `max`.")),
        (set(), "DELETE FROM riders", False, writes),
        (set(), "ATTACH ':memory:' AS other", False, writes),
        (set(), "PRAGMA user_version = 7", False, writes),
        (card, "SELECT name FROM riders", True, reads),
        (card, "SELECT card FROM shops", True, tr("Compare both the table and the column.")),
        (card, "SELECT * FROM riders", False, hides),
        (card, "SELECT name FROM riders WHERE card LIKE '4%'", False, hides),
    ]
    return run_cases(is_allowed, cases)
