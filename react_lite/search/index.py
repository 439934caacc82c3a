"""Find the chunks that fit a query: by keywords, by meaning, or by both."""

import sqlite3
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, get_args

from ..memory.words import INDEX, index_terms, query_terms  # a word is what it is for Notes
from ..tools import Tool, tool
from .chunks import Chunk
from .vectors import Embed, similarity

By = Literal["keywords", "meaning", "both"]
NOTHING = "Nothing was found. Try other words."


class Index:
    """With no `embed`, it searches by keywords, and needs no model."""

    def __init__(self, chunks: Iterable[Chunk], embed: Embed | None = None) -> None:
        self.chunks = tuple(chunks)
        if not all(isinstance(chunk, Chunk) for chunk in self.chunks):
            raise TypeError('An Index takes chunks: Index(read_folder("my_notes")).')
        self.embed = embed
        self._vectors = [embed(chunk.content) for chunk in self.chunks] if embed else []
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute(f"CREATE VIRTUAL TABLE {INDEX}")
        rows = enumerate(" ".join(index_terms(chunk.content)) for chunk in self.chunks)
        self._db.executemany("INSERT INTO search (rowid, terms) VALUES (?, ?)", rows)

    def search(self, query: str, limit: int = 3, by: By | None = None) -> list[Chunk]:
        """The chunks that fit best, best first. Of two that fit as well, the earlier is first."""
        by = self._checked(limit, by)
        if not query.strip():
            return []
        rankings = [] if by == "meaning" else [self._by_keywords(query)]
        if by != "keywords" and self.embed:
            wanted = self.embed(query)
            scores = [similarity(wanted, vector) for vector in self._vectors]
            rankings.append(sorted(range(len(scores)), key=lambda number: -scores[number]))
        return [self.chunks[number] for number in fuse(rankings)[:limit]]

    def as_tool(self, limit: int = 3, by: By | None = None) -> Tool:
        """A tool named `search`, which gives one chunk a line, each after its source."""
        self._checked(limit, by)

        def search(query: str) -> str:
            """Search the documents."""
            return "\n".join(map(str, self.search(query, limit, by))) or NOTHING

        return tool(search)

    def _by_keywords(self, query: str) -> list[int]:
        """The chunks that share a word with the query. A rare word counts for more (BM25)."""
        terms = dict.fromkeys(query_terms(query) or index_terms(query))
        with self._lock:
            rows = self._db.execute(
                # Processors differ in a score's last digits, which must not break a tie.
                "SELECT rowid FROM search WHERE search MATCH ? ORDER BY round(rank, 9), rowid",
                (" OR ".join(f'"{term}"' for term in terms) or '""',),
            )
            return [number for (number,) in rows]

    def _checked(self, limit: int, by: By | None) -> By:
        if not isinstance(limit, int) or limit < 1:
            raise ValueError(f"limit must be a whole number, 1 or more, and not {limit!r}.")
        by = by or ("both" if self.embed else "keywords")
        ways = get_args(By) if self.embed else ("keywords",)
        if by not in ways:
            raise ValueError(f"by is one of {ways}, not {by!r}. Meaning needs an `embed`.")
        return by


def fuse(rankings: Iterable[list[int]]) -> list[int]:
    """Reciprocal rank fusion. It adds up places, since two searches' scores cannot be compared."""
    scores: dict[int, Fraction] = defaultdict(Fraction)
    for ranking in rankings:
        for place, number in enumerate(ranking, 1):
            scores[number] += Fraction(1, 60 + place)
    return sorted(scores, key=lambda number: (-scores[number], number))
