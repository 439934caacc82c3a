"""A data analyst: it answers a question about a SQLite database or a CSV file, and cannot write.

    python data_analyst.py FILE "Which month had the most sales?" --provider local --model 3B

Check the queries that it shows. The model is sent the schema, a few values of each text column,
and the queries' results.
"""

import argparse
import csv
import io
import re
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import dropwhile, product, zip_longest
from pathlib import Path

from react_lite import (
    Action,
    Agent,
    Answer,
    ModelError,
    Observation,
    Question,
    Thought,
    ToolError,
    connect,
    has_provider,
)
from react_lite.models import Model
from react_lite.printing import inert

SECONDS, ROWS, CSV_BYTES = 10, 30, 20_000_000
READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}


@dataclass(frozen=True)
class Database:
    connection: sqlite3.Connection

    def select(self, sql: str) -> list[tuple]:
        end = time.monotonic() + SECONDS
        self.connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 10_000_000)
        self.connection.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY
        )
        self.connection.set_progress_handler(lambda: time.monotonic() > end, 1000)
        try:
            return self.connection.execute(sql).fetchmany(ROWS + 1)
        except sqlite3.Error as error:
            why = f"it took over {SECONDS} seconds" if time.monotonic() > end else error
            raise ToolError(f"The query failed: {why}.") from None

    def query(self, sql: str) -> str:
        """Run one SQLite query, which can only read."""
        if len(rows := self.select(sql)) > ROWS:
            raise ToolError(f"That is over {ROWS} rows. Count them, group them, or add a LIMIT.")
        if rows in ([], [(0,)], [(None,)]):
            return (
                f"{rows}. If nothing matched, check your values against those that you were shown."
            )
        return str(rows)

    def look(self, table: str) -> list[str]:
        """What the text in each column of a table is like, from its first rows."""
        cursor = self.connection.execute(f"SELECT * FROM {quoted(table)} LIMIT 5000")
        found = []
        for about, *cells in zip(cursor.description, *cursor, strict=True):
            if values := [f"{it:.40}" for it in dict.fromkeys(cells) if isinstance(it, str)]:
                said = f"is like {values[0]!r}" if len(values) > 12 else f"has {str(values)[1:-1]}"
                found.append(f"{table}.{about[0]} {said}")
        return found


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def analyst(connection: sqlite3.Connection, model: Model) -> Agent:
    database = Database(connection)
    listed = "SELECT name, sql FROM sqlite_master WHERE sql NOT NULL AND type IN ('table', 'view')"
    if not (tables := dict(connection.execute(f"{listed} AND name NOT GLOB 'sqlite_*'"))):
        raise ValueError("This database has no tables.")
    plain = [name for name, sql in tables.items() if not sql.startswith("CREATE VIEW")]
    about = [*tables.values(), *(line for table in plain for line in database.look(table))]
    count = f"SELECT count(*) FROM {quoted(first := [*plain, *tables][0])}"
    [(rows,)] = database.select(count)
    examples = [
        [
            Question("How cold is Mars?"),
            Thought("I need a planet's temperature. No table has such a column."),
            Answer("The database cannot tell."),
        ],
        [
            Question(f"How many rows has {first}?"),
            Thought(f"I need to count {first}."),
            Action("query", {"sql": count}),
            Observation(f"[({rows},)]"),
            Answer(f"{rows} rows."),
        ],
    ]
    job = "\n".join(["You answer questions from this database.", *about])
    return Agent(model, [database.query], instructions=job, examples=examples, max_steps=6)


# A spreadsheet saves each value as it is shown, in the style of its country.


def number(cell: str, group: str, point: str) -> float:
    bare = re.sub(r"[\s'’$€£¥￥元%]", "", cell).replace("−", "-")
    bare = re.sub(r"\A\((.*)\)\Z|\A(.*\d)-\Z", r"-\1\2", bare)  # two ways to write a debt
    whole = rf"0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+"
    if not re.fullmatch(rf"[-+]?(?:{whole})(?:[{point}]\d+)?(?:E[-+]\d+)?", bare):
        raise ValueError(cell)
    return float(bare.replace(group, "").replace(point, "."))


def date(cell: str, form: str) -> str:
    cell = re.sub(
        r"(?<=\w)[-./年月] ?(?=\w)|,? (?=\d{4}\b)|(?<=\d) (?=[A-Z][a-z])|(?<=[a-z]) ", "/", cell
    )
    day, _, clock = cell.replace("日", "").partition(" ")
    found = datetime.strptime(day, form).date()
    hours = "%I:%M %p" if clock.endswith("M") else "%H:%M"
    hours = hours.replace("%M", "%M:%S") if clock.count(":") == 2 else hours
    return f"{found} {datetime.strptime(clock, hours).time()}" if clock else str(found)


DAYS = [
    f"{order}/{year}"
    for order, year in product(["%d/%m", "%m/%d", "%d/%b", "%b/%d", "%d/%B", "%B/%d"], ["%Y", "%y"])
]
READINGS = [
    partial(number, group=",", point="."),
    partial(number, group=".", point=","),
    *(partial(date, form=form) for form in ["%Y/%m/%d", *DAYS]),
]


def column(name: str, cells: tuple[str, ...], delimiter: str) -> list[object]:
    """The one reading that fits every cell. Where commas part the cells, a point is decimal."""
    filled = {cell for cell in cells if cell not in ("", "-", "N/A", "n/a", "#N/A")}
    tries = []
    for read in READINGS:
        tries.append(values := {})
        for cell in filled:
            with suppress(ValueError):
                values[cell] = read(cell)
    whole = [values for values in tries if filled and len(values) == len(filled)]
    whole = whole[:1] if delimiter == "," and tries[0] in whole else whole
    if doubts := sorted(cell for it in whole for cell in filled if it[cell] != whole[0][cell]):
        raise ValueError(
            f"{name}: {doubts[0]} can be read in two ways. Write it as 1200.5 or 2026-03-14."
        )
    best, is_codes = (
        max(tries, key=len),
        any(re.fullmatch(r"0\d+|\d{16,}", cell) for cell in filled),
    )
    if not (whole or is_codes) and len(best) > len(filled) / 2:
        raise ValueError(
            f"{name}: {min(filled - best.keys())!r} is not like the rest of the column."
        )
    return [whole[0].get(cell) if whole else cell or None for cell in cells]


def read_csv(path: Path, encoding: str) -> sqlite3.Connection:
    """A database in memory, with the file as its one table."""
    if path.stat().st_size > CSV_BYTES:
        raise ValueError(f"The file is over {CSV_BYTES:,} bytes. Import it into SQLite first.")
    try:
        text = path.read_text(encoding)
    except UnicodeError:
        cure = 'In Excel, save it as "CSV UTF-8", or give --encoding, such as gbk or cp1252.'
        raise ValueError(f"The file is not {encoding} text. {cure}") from None

    def evenness(mark: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in csv.reader(io.StringIO(text), delimiter=mark))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 1))

    delimiter = max(",;\t", key=evenness)
    lines = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    rows = [cells for row in lines if any(cells := [cell.strip() for cell in row])]
    most = max((sum(map(bool, row)) for row in rows), default=0)
    rows = [*dropwhile(lambda row: sum(map(bool, row)) <= most / 2, rows)]  # a title
    if len(rows) < 2:
        raise ValueError("The file needs a line of headings, and rows under it.")
    names, *rows = rows
    for row in rows:
        if any(row[len(names) :]) or len(row) < sum(map(bool, names)):
            raise ValueError(f"This row does not fit the headings: {delimiter.join(row):.80}")
        if row == names or re.fullmatch(
            r"(?i)(grand |sub)?totals?:?|[合总小]计", next(filter(None, row))
        ):
            raise ValueError(f"Delete this row, which is not data: {delimiter.join(row):.80}")
    columns = {}
    for place, (name, *cells) in enumerate(zip_longest(names, *rows, fillvalue=""), 1):
        if name in columns:
            raise ValueError(f"Two columns have the heading {name}.")
        if name or any(cells):
            columns[name or f"column_{place}"] = column(name, tuple(cells), delimiter)
    connection = sqlite3.connect(":memory:")
    kinds = {
        name: "TEXT" if str in map(type, cells) else "NUMERIC" for name, cells in columns.items()
    }
    heads = ", ".join(f"{quoted(name)} {kind}" for name, kind in kinds.items())
    connection.execute(f"CREATE TABLE data ({heads})")
    connection.executemany(
        f"INSERT INTO data VALUES ({', '.join('?' * len(columns))})",
        zip(*columns.values(), strict=True),
    )
    return connection


def open_file(path: Path, encoding: str = "utf-8-sig") -> sqlite3.Connection:
    if not path.is_file():
        raise ValueError("There is no such file.")
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return read_csv(path, encoding)
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("question")
    parser.add_argument("--encoding", default="utf-8-sig", help="of a CSV file")
    parser.add_argument("--provider", help="such as local or deepseek (default: your settings)")
    parser.add_argument("--model")
    args = parser.parse_args()
    if not (args.provider or has_provider()):
        sys.exit("This needs a real model. Give one with --provider, such as local.")
    try:
        with closing(open_file(args.file.expanduser(), args.encoding)) as connection:
            agent = analyst(connection, connect(args.provider, model=args.model))
            for event in agent.steps(args.question):
                print(inert(str(event)))
    except (
        ModelError,
        ToolError,
        OSError,
        LookupError,
        ValueError,
        csv.Error,
        sqlite3.Error,
    ) as error:
        sys.exit(inert(f"{args.file}: {error}"))
    sys.exit(agent.last_run.answer is None)


if __name__ == "__main__":
    main()
