"""The analyst's made-up database of a bike hire firm, and questions about it.

They are model-written. The agent was tuned on TUNING, and TEST was fixed before any was run.
Each question has the query that answers it, or None if the data cannot.
"""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

SCHEMA = """
CREATE TABLE stations (id INTEGER PRIMARY KEY, name TEXT, district TEXT, docks INTEGER);
CREATE TABLE bikes (id INTEGER PRIMARY KEY, kind TEXT, year_bought INTEGER);
CREATE TABLE riders (id INTEGER PRIMARY KEY, country TEXT, plan TEXT);
CREATE TABLE rides (id INTEGER PRIMARY KEY, rider_id REFERENCES riders, bike_id REFERENCES bikes, \
station_id REFERENCES stations, day TEXT, minutes INTEGER, price INTEGER);
CREATE TABLE repairs (id INTEGER PRIMARY KEY, bike_id REFERENCES bikes, part TEXT, cost INTEGER);
"""
STATIONS = [
    ("Harbour Sq", "S", 24), ("Mill Rd", "N", 12), ("Central Stn", "C", 40),
    ("Univ Gate", "N", 30), ("Town Hall", "C", 18), ("Zoo", "S", 9),
]  # fmt: skip
KINDS = ["city", "city", "e-bike", "e-bike", "e-bike", "cargo"]
COUNTRIES = ["UK", "UK", "UK", "USA", "USA", "中国", "中国", "Spain", "Norway"]
PLANS = ["payg", "payg", "payg", "monthly", "monthly", "annual"]
PARTS = ["tyre", "tyre", "tyre", "brake", "brake", "chain", "light"]


def make_database(path: Path) -> None:
    """The seed is fixed, so everyone gets the same rows."""
    random = Random(7)

    def pick(choices: Any) -> Any:
        return choices[int(random.random() * len(choices))]  # only random() never changes

    def ride() -> tuple[Any, ...]:
        day, minutes = f"2025-{pick(range(1, 13)):02}-{pick(range(1, 29)):02}", pick(range(3, 60))
        minutes *= pick([1] * 50 + [2, 3])
        ids = pick(range(1, 401)), pick(range(1, 81)), pick([1, 2, 3, 3, 4, 5, 6])
        return *ids, day, minutes, min(2 + 3 * minutes, 90)

    tables: dict[str, list[Any]] = {
        "stations": STATIONS,
        "bikes": [(pick(KINDS), pick(range(2019, 2025))) for _ in range(80)],
        "riders": [(pick(COUNTRIES), pick(PLANS)) for _ in range(400)],
        "rides": [ride() for _ in range(3000)],
        "repairs": [(pick(range(1, 81)), pick(PARTS), pick(range(5, 70))) for _ in range(250)],
    }
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        for name, rows in tables.items():
            database.executemany(f"INSERT INTO {name} VALUES (NULL{', ?' * len(rows[0])})", rows)


_RIDERS = "rides JOIN riders ON riders.id = rider_id"
_BIKES = "JOIN bikes ON bikes.id = bike_id"
_STATIONS = "rides JOIN stations ON stations.id = station_id"
_TOP = "GROUP BY 1 ORDER BY count(*) DESC"
TUNING = {
    "How many riders are from the United Kingdom?": "count(*) FROM riders WHERE country = 'UK'",
    "How many rides were on electric bikes?": f"count(*) FROM rides {_BIKES} WHERE kind = 'e-bike'",
    "How many rides began at Mill Road?": "count(*) FROM rides WHERE station_id = 2",
    "Which country do most riders come from?": f"country FROM riders {_TOP}",
    "有多少骑行者来自挪威？": "count(*) FROM riders WHERE country = 'Norway'",
    "What is the top speed of a cargo bike?": None,
}
TEST = {
    "How many bikes were bought in 2021?": "count(*) FROM bikes WHERE year_bought = 2021",
    "How many minutes was the longest ride?": "max(minutes) FROM rides",
    "Which station has the most docks?": "name FROM stations ORDER BY docks DESC",
    "Which part is repaired most often?": f"part FROM repairs {_TOP}",
    "How many rides were there in March 2025?": "count(*) FROM rides WHERE day LIKE '2025-03%'",
    "所有维修一共花了多少钱？": "sum(cost) FROM repairs",
    "How many riders are from the United States?": "count(*) FROM riders WHERE country = 'USA'",
    "How many riders are from China?": "count(*) FROM riders WHERE country = '中国'",
    "How many riders pay as they go?": "count(*) FROM riders WHERE plan = 'payg'",
    "What did the repairs of tires cost in all?": "sum(cost) FROM repairs WHERE part = 'tyre'",
    "How many docks has Central Station?": "docks FROM stations WHERE id = 3",
    "有多少辆电动自行车？": "count(*) FROM bikes WHERE kind = 'e-bike'",
    "How many rides began at the Zoo?": "count(*) FROM rides WHERE station_id = 6",
    "At which station did the most rides begin?": f"name FROM {_STATIONS} {_TOP}",
    "What did riders from Spain pay in all?": f"sum(price) FROM {_RIDERS} WHERE country = 'Spain'",
    "How many repairs had cargo bikes?": f"count(*) FROM repairs {_BIKES} WHERE kind = 'cargo'",
    "How many rides did yearly members take?": f"count(*) FROM {_RIDERS} WHERE plan = 'annual'",
    "How many rides began in the north?": f"count(*) FROM {_STATIONS} WHERE district = 'N'",
    "What is the average age of the riders?": None,
    "How many rides were taken in the rain?": None,
}


def declines(answer: str) -> bool:
    """Whether an answer says that the data cannot tell, and gives no figure."""
    return bool(re.search(r"cannot|can't|does not|doesn't", answer)) and not re.search(
        r"\d", answer
    )


def with_answers(questions: dict[str, str | None], path: Path) -> dict[str, Any]:
    """The questions as `evaluate` takes them. Each right answer comes from the database."""
    with closing(sqlite3.connect(path)) as database:
        return {
            question: database.execute(f"SELECT {query}").fetchone()[0] if query else declines
            for question, query in questions.items()
        }
