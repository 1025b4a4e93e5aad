"""The index: one SQLite file that holds passages, their keywords and their vectors, so that they change together."""

import hashlib
import json
import logging
import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from core.answers import Place, Source
from core.limits import MEGABYTE
from core.text.detection import language_of
from core.text.words import stems, words
from retrieval import sheet_store
from retrieval.passages import Passage

log = logging.getLogger(__name__)

_CHECKED_AT_START = 20 * MEGABYTE  # in a larger index, damage is found by whatever reads it
# Raise it when reading, cutting or stemming changes. The index is then built afresh.
_VERSION = 10
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
{sheet_store.SCHEMA}
CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, stamp TEXT, scope TEXT, problem TEXT, passages INT, pairs INT, language TEXT,
    notices TEXT, is_held INT, words TEXT);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, scope TEXT, language TEXT, digest BLOB,
    question TEXT, unit TEXT, place TEXT, headings TEXT, text TEXT, asked TEXT);
CREATE INDEX IF NOT EXISTS passages_by_title ON passages (asked);
CREATE INDEX IF NOT EXISTS passages_by_path ON passages (path);
CREATE INDEX IF NOT EXISTS questions ON passages (id) WHERE question != '';
CREATE VIRTUAL TABLE IF NOT EXISTS keywords USING fts5(
    title, text, scope UNINDEXED, tokenize = 'unicode61 remove_diacritics 0');
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5vocab(keywords, row);
CREATE INDEX IF NOT EXISTS passages_by_digest ON passages (digest, language, scope);
CREATE TABLE IF NOT EXISTS vectors (
    number INTEGER PRIMARY KEY AUTOINCREMENT, model TEXT, digest BLOB, data BLOB, UNIQUE (model, digest));
"""
_FOREIGN_SHARE = 0.2  # below it, a file's odd passages are names and quotations rather than another language


@dataclass(frozen=True)
class IndexedFile:
    path: str
    stamp: str
    scope: str
    problem: str = ""
    passages: int = 0
    pairs: int = 0
    language: str = "en"
    notices: str = ""  # what was left out or assumed in reading it, a line each
    is_held: bool = False  # it holds personal records, and waits for the operator to publish or restrict it


@dataclass(frozen=True)
class Entry:
    id: int
    file: str
    scope: str
    language: str
    digest: bytes  # of the text, so that an edit costs only the changed passages their vectors
    passage: Passage


class Index:
    def __init__(self, folder: Path | None) -> None:
        """With no folder it lives in memory, for one thread at a time."""
        self._local: Any = threading.local() if folder else SimpleNamespace()
        self.sheets = sheet_store.SheetStore(lambda: self.connection)
        if not folder:
            self._local.connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            self.connection.executescript(_SCHEMA)
            return
        self.path = folder / f"index-{_VERSION}.db"
        for outdated in folder.glob("index-*"):
            if not outdated.name.startswith(self.path.name):
                outdated.unlink(missing_ok=True)
        try:
            self.connection.executescript(_SCHEMA)
            is_whole = self.path.stat().st_size > _CHECKED_AT_START or not self.is_damaged()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):  # locked or out of space, which starting again would not mend
                raise
            is_whole = False
        if not is_whole:
            self.start_afresh()

    def is_damaged(self) -> bool:
        try:
            return self.connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok"
        except sqlite3.DatabaseError as error:
            return is_damage(error)

    def start_afresh(self) -> None:
        log.warning("The index is damaged, and is built again from the files")
        for damaged in self.path.parent.glob(f"{self.path.name}*"):
            damaged.unlink(missing_ok=True)
        self._local = threading.local()
        self.connection.executescript(_SCHEMA)

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = sqlite3.connect(self.path, timeout=60, isolation_level=None)
            self._local.connection.execute("PRAGMA synchronous = NORMAL")
        return self._local.connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    def files(self) -> dict[str, IndexedFile]:
        rows = self.connection.execute(
            "SELECT path, stamp, scope, problem, passages, pairs, language, notices, is_held FROM files ORDER BY 1"
        )
        return {row[0]: IndexedFile(*row) for row in rows}

    def add(
        self,
        path: str,
        stamp: str,
        scope: str,
        passages: Sequence[Passage],
        problem: str = "",
        notices: str = "",
        *,
        is_held: bool = False,
    ) -> None:
        languages = [language_of(f"{passage.title} {passage.text[:300]}") for passage in passages]
        foreign = [language for language in languages if language not in ("en", None)]
        mixed = len(foreign) > _FOREIGN_SHARE * len(passages)
        main_language = str(max(set(foreign), key=foreign.count)) if mixed else "en"
        vocabulary: set[str] = set()
        for passage, language in zip(passages, languages, strict=True):
            title = " ".join([*passage.headings, passage.question])
            vocabulary.update(words(f"{title} {passage.text}"))
            digest = hashlib.blake2b(f"{passage.label}\0{passage.text}".encode(), digest_size=16).digest()
            written = (passage.question, *astuple(passage.place), json.dumps(passage.headings), passage.text)
            row = (path, scope, (mixed and language) or main_language, digest, *written, " ".join(words(passage.title)))
            added = self.connection.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            self.connection.execute(
                "INSERT INTO keywords (rowid, title, text, scope) VALUES (?, ?, ?, ?)",
                (added.lastrowid, " ".join(stems(title)), " ".join(stems(passage.text)), scope),
            )
        pairs = sum(bool(passage.question) for passage in passages)
        file = IndexedFile(path, stamp, scope, problem, len(passages) - pairs, pairs, main_language, notices, is_held)
        self.connection.execute(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*astuple(file), " ".join(vocabulary))
        )

    def remove(self, path: str) -> None:
        self.connection.execute("DELETE FROM keywords WHERE rowid IN (SELECT id FROM passages WHERE path = ?)", (path,))
        self.connection.execute("DELETE FROM passages WHERE path = ?", (path,))
        self.sheets.remove(path)
        self.connection.execute("DELETE FROM files WHERE path = ?", (path,))

    def entries(self, ids: Collection[int]) -> list[Entry]:
        rows = self.connection.execute(f"SELECT * FROM passages WHERE id IN ({marks(ids)})", list(ids))
        return [
            Entry(
                number,
                path,
                scope,
                language,
                digest,
                Passage(text, tuple(json.loads(headings)), Place(*place), question),
            )
            for number, path, scope, language, digest, question, *place, headings, text, _ in rows
        ]

    def matching(self, terms: Collection[str], scopes: Collection[str] | None, limit: int) -> dict[int, float]:
        """The BM25 score of the best passages that hold any of the terms. Without scopes it is twice as fast."""
        if not terms:
            return {}
        query = " OR ".join('"' + term.replace('"', '""') + '"' for term in terms)
        visible = "" if scopes is None else f"AND scope IN ({marks(scopes)})"
        rows = self.connection.execute(
            f"SELECT rowid, -bm25(keywords, 1.5, 1) AS score FROM keywords WHERE keywords MATCH ? {visible} "
            "ORDER BY score DESC LIMIT ?",
            (query, *(scopes or ()), limit),
        )
        return dict(rows.fetchall())

    def in_section(self, source: Source, scopes: Collection[str], limit: int = -1) -> list[int]:
        """The passages under the same heading as a source, in their order."""
        rows = self.connection.execute(
            f"SELECT id FROM passages WHERE path = ?1 AND scope IN ({marks(scopes, 4)}) AND (headings, question) IN "
            "(SELECT headings, question FROM passages WHERE path = ?1 AND text = ?2) ORDER BY id LIMIT ?3",
            (source.file, source.context, limit, *scopes),
        )
        return [passage_id for (passage_id,) in rows]

    def titled(self, text: str, scopes: Collection[str], limit: int) -> list[int]:
        """The passages whose heading or question is the text, word for word."""
        query = f"SELECT id FROM passages WHERE asked = ? AND asked != '' AND scope IN ({marks(scopes)}) LIMIT ?"
        return [number for (number,) in self.connection.execute(query, (" ".join(words(text)), *scopes, limit))]

    def holds(self, source: Source) -> bool:
        query = "SELECT 1 FROM passages WHERE path = ? AND text = ? AND scope = ?"
        return bool(self.connection.execute(query, (source.file, source.context, source.scope)).fetchone())

    def in_file(self, path: str) -> list[int]:
        return [
            number
            for (number,) in self.connection.execute("SELECT id FROM passages WHERE path = ? LIMIT 5000", (path,))
        ]

    def title_of(self, path: str) -> str:
        row = self.connection.execute("SELECT headings FROM passages WHERE path = ? LIMIT 1", (path,)).fetchone()
        return "".join(json.loads(row[0])[:1]) if row else ""

    def passages_with(self, term: str) -> int:
        row = self.connection.execute("SELECT doc FROM terms WHERE term = ?", (term,)).fetchone()
        return row[0] if row else 0

    def vocabulary(self, scopes: Collection[str]) -> set[str]:
        rows = self.connection.execute(f"SELECT words FROM files WHERE scope IN ({marks(scopes)})", list(scopes))
        return set().union(*(listed.split() for (listed,) in rows))

    def questions(self, scopes: Collection[str], limit: int) -> list[str]:
        query = f"SELECT question FROM passages WHERE question != '' AND scope IN ({marks(scopes)}) LIMIT ?"
        return [question for (question,) in self.connection.execute(query, (*scopes, limit))]

    def titles(self, scopes: Collection[str], limit: int) -> list[str]:
        query = f"SELECT DISTINCT headings, question FROM passages WHERE scope IN ({marks(scopes)}) LIMIT ?"
        rows = self.connection.execute(query, (*scopes, limit))
        return [title for headings, question in rows for title in (*json.loads(headings), question)]

    def passage_ids(self) -> set[int]:
        return set(json.loads(self.connection.execute("SELECT json_group_array(id) FROM passages").fetchone()[0]))


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def marks(values: Collection[object], first: int | None = None) -> str:
    return ", ".join(f"?{first + n}" if first else "?" for n in range(len(values)))
