"""Other answers to set 15. A function is a right one; WRONG holds edits to the solutions."""

import sqlite3

WRONG = {  # the text to replace, what to put there, and words that the feedback must hold
    "quoted": [
        (""".replace('"', '""')""", "", "twice"),
        ("""'""')""", """'""', 1)""", "twice"),
    ],
    "found_nothing": [
        ("value in (0, None)", "not value", "empty text"),
        ("len(rows) <= 1 and ", "", "Two rows"),
    ],
    "suggest": [
        ("equal or close", "close", "equal value wins"),
        (" or values", "", "return them all"),
    ],
    "authorizer": [
        ("(table, column) in hidden", "any(column == c for _, c in hidden)", "both the table"),
        ("action in allowed", "action != sqlite3.SQLITE_DELETE", "every other action"),
    ],
}


def quoted(name):
    return "".join(['"', *(each * (1 + (each == '"')) for each in name), '"'])


def found_nothing(rows):
    return not rows or (not rows[1:] and set(rows[0]) <= {0, None})


def suggest(wanted, values):
    def rank(value):
        short, long = sorted([wanted.casefold(), value.casefold()], key=len)
        return (short == long) + (short in long)

    return [value for value in values if rank(value) == max(map(rank, values))]


def authorizer(hidden):
    def guard(action, *details):
        if action == sqlite3.SQLITE_READ:
            return int(details[:2] in hidden)
        return int(action not in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION))

    return guard
