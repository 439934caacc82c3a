"""Long-term memory: notes in SQLite, found by the words that they share with a question."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from ..events import Event, Note, Question
from ..run import Run
from .stopped import with_an_answer
from .words import INDEX, index_terms, query_terms

VERSION = 1


class Notes:
    """Each turn becomes a note, and `add` stores any other fact."""

    def __init__(self, path: str | os.PathLike[str] = ":memory:", limit: int = 3) -> None:
        self.limit = limit
        self._path = os.path.expanduser(path)
        self._lock = threading.Lock()
        self._indexed_at = None  # SQLite's count of others' writes, when we last checked the index
        self._terms = cache(lambda text: " ".join(index_terms(text)))
        Path(self._path).parent.mkdir(parents=True, exist_ok=True)
        with self._turn():
            self._db = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
            self._db.text_factory = lambda data: data.decode(errors="replace")
            self._close = weakref.finalize(self, self._db.close)
            self._prepare()

    def add(self, text: str) -> None:
        """Store a note, unless the very same one is there already."""
        text = text.encode(errors="replace").decode()  # SQLite cannot hold half a character
        with self._turn(), self._db:
            added = self._db.execute("INSERT OR IGNORE INTO notes (text) VALUES (?)", (text,))
            if added.rowcount:
                row = (added.lastrowid, self._terms(text))
                self._db.execute("REPLACE INTO search (rowid, terms) VALUES (?, ?)", row)

    def search(self, query: str) -> list[str]:
        """The notes that fit best, best first."""
        terms = dict.fromkeys(query_terms(query) or index_terms(query))
        with self._turn():
            self._follow_edits()
            rows = self._db.execute(
                "SELECT CAST(text AS TEXT) FROM search JOIN notes ON notes.id = search.rowid "
                "WHERE search MATCH ? ORDER BY rank, notes.id DESC LIMIT ?",
                (" OR ".join(f'"{term}"' for term in terms) or '""', self.limit),
            )
            return [text for (text,) in rows]

    def close(self) -> None:
        with self._lock:
            self._close()

    def recall(self, question: str) -> Sequence[Event]:
        return [Note(text) for text in self.search(question)]

    def remember(self, run: Run) -> None:
        if run.status != "running" and isinstance(question := run.events[0], Question):
            self.add(f"{question.text} -> {with_an_answer(run).answer}")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Let one thread at a time use the database, and name the file if that fails."""
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            raise ValueError(f"{self._path} cannot be used as a notes database: {error}.") from None

    def _prepare(self) -> None:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")  # two kernels may open a new file at once
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            tables = dict(self._db.execute("SELECT name, sql FROM sqlite_master"))
            is_ours = "notes" in tables and INDEX in str(tables.get("search"))
            if version > VERSION and (is_ours or not tables):
                raise sqlite3.DatabaseError(f"it has format version {version}. Upgrade react_lite")
            if not is_ours and (tables or version):
                raise sqlite3.DatabaseError("it is another program's. Choose a new file")
            if not is_ours:
                self._db.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT UNIQUE)")
                self._db.execute(f"CREATE VIRTUAL TABLE {INDEX}")
                self._db.execute(f"PRAGMA user_version = {VERSION}")

    def _follow_edits(self) -> None:
        """Any SQLite client may edit `notes`, and none of them keeps our index up to date."""
        if (writes := self._db.execute("PRAGMA data_version").fetchone()) == self._indexed_at:
            return
        # The index is read first, so a note that another process adds just now is not taken out.
        held = set(self._db.execute("SELECT rowid, terms FROM search"))
        notes = self._db.execute("SELECT id, CAST(text AS TEXT) FROM notes WHERE text NOT NULL")
        wanted = {(number, self._terms(text)) for number, text in notes}
        with self._db:
            for number, _ in held - wanted:
                self._db.execute("DELETE FROM search WHERE rowid = ?", (number,))
            for row in sorted(wanted - held):
                self._db.execute("REPLACE INTO search (rowid, terms) VALUES (?, ?)", row)
        self._indexed_at = writes
