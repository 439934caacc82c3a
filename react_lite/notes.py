"""Long-term memory: notes in SQLite, found by the words that they share with a question."""

import os
import re
import sqlite3
import unicodedata
import weakref
from collections.abc import Sequence
from pathlib import Path

from .events import Event, Note, Question
from .run import Run

VERSION = 1
HAN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts that are searched by character
WORDS = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+)")
# Words that every sentence has say nothing about which note is meant.
COMMON_WORDS = re.compile(
    "a|an|and|are|as|at|be|by|can|did|do|does|for|from|how|i|in|is|it|many|me|much|my|of|on|or"
    "|s|that|the|this|to|was|what|when|where|which|who|with|you|your"
)
COMMON_CHARACTERS = re.compile("什么|多少|怎么样?|[的了吗呢吧是我你他她在和]")


class Notes:
    """Each answered question becomes a note, and `add` stores any other fact."""

    def __init__(self, path: str | os.PathLike[str] = ":memory:", limit: int = 3) -> None:
        self.limit = limit
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        try:
            self._db = sqlite3.connect(path, timeout=30, check_same_thread=False)
            self.close = weakref.finalize(self, self._db.close)
            self._prepare()
        except sqlite3.DatabaseError as error:
            raise ValueError(f"{path} cannot be used as a notes database: {error}.") from None

    def add(self, text: str) -> None:
        """Store a note, unless the very same one is there already."""
        with self._db:
            added = self._db.execute("INSERT OR IGNORE INTO notes (text) VALUES (?)", (text,))
            if added.rowcount:
                row = (added.lastrowid, " ".join(_index_terms(text)))
                self._db.execute("INSERT INTO search (rowid, terms) VALUES (?, ?)", row)

    def search(self, query: str) -> list[str]:
        """The notes that fit best, best first."""
        terms = dict.fromkeys(_query_terms(query) or _index_terms(query))
        rows = self._db.execute(
            "SELECT text FROM search JOIN notes ON notes.id = search.rowid "
            "WHERE search MATCH ? ORDER BY rank, notes.id DESC LIMIT ?",
            (" OR ".join(f'"{term}"' for term in terms) or '""', self.limit),
        )
        return [text for (text,) in rows]

    def recall(self, question: str) -> Sequence[Event]:
        return [Note(text) for text in self.search(question)]

    def remember(self, run: Run) -> None:
        if run.answer is not None and isinstance(question := run.events[0], Question):
            self.add(f"{question.text} -> {run.answer}")

    def _prepare(self) -> None:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")  # two kernels may open a new file at once
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise sqlite3.DatabaseError(f"it has format version {version}. Upgrade react_lite")
            if version == 0:
                self._db.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT UNIQUE)")
                self._db.execute("CREATE VIRTUAL TABLE search USING fts5(terms, tokenize=porter)")
                self._db.execute(f"PRAGMA user_version = {VERSION}")


def _index_terms(text: str) -> list[str]:
    """Chinese has no spaces, so each character and each pair of neighbours is a term."""
    terms: list[str] = []
    for han, word in WORDS.findall(_normal(text)):
        terms += [word] if word else [*han, *_pairs(han)]
    return terms


def _query_terms(query: str) -> list[str]:
    """Pairs where there are any, so that 苹果 (apple) does not find 芒果 (mango)."""
    terms: list[str] = []
    for han, word in WORDS.findall(COMMON_CHARACTERS.sub(" ", _normal(query))):
        terms += [word] if word else _pairs(han) or [han]
    return [term for term in terms if not COMMON_WORDS.fullmatch(term)]


def _pairs(characters: str) -> list[str]:
    return [characters[i : i + 2] for i in range(len(characters) - 1)]


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
