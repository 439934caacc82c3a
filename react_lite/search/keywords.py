"""Rank texts by the words that they share with a query, and count a rare word for more (BM25)."""

import sqlite3
import threading
import weakref
from collections.abc import Iterable

from ..memory.words import INDEX, index_terms, query_terms  # a word is what it is for Notes


class Keywords:
    def __init__(self, texts: Iterable[str]) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute(f"CREATE VIRTUAL TABLE {INDEX}")
        rows = ((number, " ".join(index_terms(text))) for number, text in enumerate(texts))
        self._db.executemany("INSERT INTO search (rowid, terms) VALUES (?, ?)", rows)

    def rank(self, query: str) -> list[int]:
        """The positions of the texts that share a word with the query, best first."""
        terms = dict.fromkeys(query_terms(query) or index_terms(query))
        with self._lock:
            rows = self._db.execute(
                # Processors differ in a score's last digits, which must not break a tie.
                "SELECT rowid FROM search WHERE search MATCH ? ORDER BY round(rank, 9), rowid",
                (" OR ".join(f'"{term}"' for term in terms) or '""',),
            )
            return [number for (number,) in rows]
