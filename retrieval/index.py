"""The index: one SQLite file that holds passages, their keywords and their vectors, so that they change together."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pydantic import TypeAdapter

from core.answers import Place, Source
from core.files.blocks import Sheet
from core.text.script import language_of
from core.text.words import FUNCTION_WORDS, stems, words
from retrieval.passages import Passage

# Raise it when reading, cutting or stemming changes. The index is then built afresh.
_VERSION = 3
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, stamp TEXT, scope TEXT, problem TEXT, passages INT, pairs INT, language TEXT, words TEXT);
CREATE TABLE IF NOT EXISTS sheets (path TEXT, sheet BLOB);
CREATE INDEX IF NOT EXISTS sheets_by_path ON sheets (path);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, scope TEXT, language TEXT, digest BLOB,
    question TEXT, unit TEXT, place TEXT, headings TEXT, text TEXT);
CREATE INDEX IF NOT EXISTS passages_by_path ON passages (path);
CREATE VIRTUAL TABLE IF NOT EXISTS keywords USING fts5(
    title, text, scope UNINDEXED, tokenize = 'unicode61 remove_diacritics 0');
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5vocab(keywords, row);
CREATE TABLE IF NOT EXISTS vectors (model TEXT, digest BLOB, data BLOB, PRIMARY KEY (model, digest));
CREATE TABLE IF NOT EXISTS word_vectors (model TEXT, word TEXT, data BLOB, PRIMARY KEY (model, word));
"""
_SHEET = TypeAdapter(Sheet)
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
        if not folder:
            self._local.connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            self._db.executescript(_SCHEMA)
            return
        self.path = folder / f"index-{_VERSION}.db"
        for outdated in folder.glob("index-*"):
            if not outdated.name.startswith(self.path.name):
                outdated.unlink(missing_ok=True)
        try:
            self._db.executescript(_SCHEMA)
        except sqlite3.OperationalError:  # locked or out of space, which starting again would not mend
            raise
        except sqlite3.DatabaseError:
            self._local = threading.local()
            for damaged in folder.glob(f"{self.path.name}*"):
                damaged.unlink(missing_ok=True)
            self._db.executescript(_SCHEMA)

    @property
    def _db(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = sqlite3.connect(self.path, timeout=60, isolation_level=None)
            self._local.connection.execute("PRAGMA synchronous = NORMAL")
        return self._local.connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def files(self) -> dict[str, IndexedFile]:
        rows = self._db.execute("SELECT path, stamp, scope, problem, passages, pairs, language FROM files ORDER BY 1")
        return {row[0]: IndexedFile(*row) for row in rows}

    def add(self, path: str, stamp: str, scope: str, passages: Sequence[Passage], problem: str = "") -> None:
        languages = [language_of(f"{passage.title} {passage.text[:300]}") for passage in passages]
        foreign = [language for language in languages if language not in ("en", None)]
        mixed = len(foreign) > _FOREIGN_SHARE * len(passages)
        main_language = str(max(set(foreign), key=foreign.count)) if mixed else "en"
        vocabulary: set[str] = set()
        for passage, language in zip(passages, languages, strict=True):
            title = " ".join([*passage.headings, passage.question])
            vocabulary.update(words(f"{title} {passage.text}"))
            digest = hashlib.blake2b(f"{passage.title}\0{passage.text}".encode(), digest_size=16).digest()
            written = (passage.question, *astuple(passage.place), json.dumps(passage.headings), passage.text)
            row = (path, scope, (mixed and language) or main_language, digest, *written)
            added = self._db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            self._db.execute(
                "INSERT INTO keywords (rowid, title, text, scope) VALUES (?, ?, ?, ?)",
                (added.lastrowid, " ".join(stems(title)), " ".join(stems(passage.text)), scope),
            )
        pairs = sum(bool(passage.question) for passage in passages)
        file = IndexedFile(path, stamp, scope, problem, len(passages) - pairs, pairs, main_language)
        self._db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*astuple(file), " ".join(vocabulary)))

    def remove(self, path: str) -> None:
        self._db.execute("DELETE FROM keywords WHERE rowid IN (SELECT id FROM passages WHERE path = ?)", (path,))
        self._db.execute("DELETE FROM passages WHERE path = ?", (path,))
        self._db.execute("DELETE FROM sheets WHERE path = ?", (path,))
        self._db.execute("DELETE FROM files WHERE path = ?", (path,))

    def add_sheets(self, path: str, sheets: Sequence[Sheet]) -> None:
        self._db.executemany("INSERT INTO sheets VALUES (?, ?)", [(path, _SHEET.dump_json(sheet)) for sheet in sheets])

    def files_with_sheets(self) -> list[str]:
        return [path for (path,) in self._db.execute("SELECT DISTINCT path FROM sheets ORDER BY path")]

    def sheets(self, path: str) -> list[Sheet]:
        return [
            _SHEET.validate_json(row[0]) for row in self._db.execute("SELECT sheet FROM sheets WHERE path = ?", (path,))
        ]

    def entries(self, ids: Collection[int]) -> list[Entry]:
        rows = self._db.execute(f"SELECT * FROM passages WHERE id IN ({_marks(ids)})", list(ids))
        return [
            Entry(
                number,
                path,
                scope,
                language,
                digest,
                Passage(text, tuple(json.loads(headings)), Place(*place), question),
            )
            for number, path, scope, language, digest, question, *place, headings, text in rows
        ]

    def matching(self, terms: Collection[str], scopes: Collection[str], limit: int) -> dict[int, float]:
        """The BM25 score of the best passages that hold any of the terms."""
        if not terms:
            return {}
        query = " OR ".join('"' + term.replace('"', '""') + '"' for term in terms)
        rows = self._db.execute(
            f"SELECT rowid, -bm25(keywords, 1.5, 1) AS score FROM keywords WHERE keywords MATCH ? "
            f"AND scope IN ({_marks(scopes)}) ORDER BY score DESC LIMIT ?",
            (query, *scopes, limit),
        )
        return dict(rows.fetchall())

    def in_section(self, source: Source, scopes: Collection[str], limit: int = -1) -> list[int]:
        """The passages under the same heading as a source, in their order."""
        rows = self._db.execute(
            f"SELECT id FROM passages WHERE path = ?1 AND scope IN ({_marks(scopes, 4)}) AND (headings, question) IN "
            "(SELECT headings, question FROM passages WHERE path = ?1 AND text = ?2) ORDER BY id LIMIT ?3",
            (source.file, source.context, limit, *scopes),
        )
        return [passage_id for (passage_id,) in rows]

    def holds(self, source: Source) -> bool:
        query = "SELECT 1 FROM passages WHERE path = ? AND text = ? AND scope = ?"
        return bool(self._db.execute(query, (source.file, source.context, source.scope)).fetchone())

    def tables_digest(self, path: str) -> str:
        sheets = [sheet for (sheet,) in self._db.execute("SELECT sheet FROM sheets WHERE path = ?", (path,))]
        return hashlib.blake2b(b"".join(sheets), digest_size=16).hexdigest() if sheets else ""

    def in_file(self, path: str) -> list[int]:
        return [number for (number,) in self._db.execute("SELECT id FROM passages WHERE path = ? LIMIT 5000", (path,))]

    def title_of(self, path: str) -> str:
        row = self._db.execute("SELECT headings FROM passages WHERE path = ? LIMIT 1", (path,)).fetchone()
        return "".join(json.loads(row[0])[:1]) if row else ""

    def has_vectors(self, model: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM vectors WHERE model = ? LIMIT 1", (model,)).fetchone())

    def passages_with(self, term: str) -> int:
        row = self._db.execute("SELECT doc FROM terms WHERE term = ?", (term,)).fetchone()
        return row[0] if row else 0

    def vocabulary(self, scopes: Collection[str]) -> set[str]:
        rows = self._db.execute(f"SELECT words FROM files WHERE scope IN ({_marks(scopes)})", list(scopes))
        return {word for (listed,) in rows for word in listed.split()}

    def questions(self, scopes: Collection[str], limit: int) -> list[str]:
        query = f"SELECT question FROM passages WHERE question != '' AND scope IN ({_marks(scopes)}) LIMIT ?"
        return [question for (question,) in self._db.execute(query, (*scopes, limit))]

    def titles(self, scopes: Collection[str], limit: int) -> list[str]:
        query = f"SELECT DISTINCT headings, question FROM passages WHERE scope IN ({_marks(scopes)}) LIMIT ?"
        rows = self._db.execute(query, (*scopes, limit))
        return [title for headings, question in rows for title in (*json.loads(headings), question)]

    def unembedded(self, model: str, *, english_only: bool) -> list[int]:
        rows = self._db.execute(
            "SELECT min(id) FROM passages WHERE (language = 'en' OR NOT ?) AND NOT EXISTS "
            "(SELECT 1 FROM vectors WHERE model = ? AND digest = passages.digest) GROUP BY digest",
            (english_only, model),
        )
        return [passage_id for (passage_id,) in rows]

    def add_vectors(self, model: str, vectors: dict[bytes, bytes]) -> None:
        with self.transaction():
            rows = [(model, digest, data) for digest, data in vectors.items()]
            self._db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def vectors(self, model: str) -> list[tuple[int, str, bytes]]:
        """Each embedded passage's id, scope and vectors."""
        query = "SELECT id, scope, data FROM passages JOIN vectors USING (digest) WHERE model = ? ORDER BY id"
        return self._db.execute(query, (model,)).fetchall()

    def unembedded_words(self, model: str, *, english_only: bool) -> list[str]:
        rows = self._db.execute("SELECT words FROM files WHERE language = 'en' OR NOT ?", (english_only,))
        wanted = {word for (listed,) in rows for word in listed.split() if len(word) > 2 and word.isalpha()}
        known = (word for (word,) in self._db.execute("SELECT word FROM word_vectors WHERE model = ?", (model,)))
        return sorted(wanted.difference(known, FUNCTION_WORDS))

    def add_word_vectors(self, model: str, rows: Sequence[tuple[str, bytes]]) -> None:
        with self.transaction():
            self._db.executemany(
                "INSERT OR REPLACE INTO word_vectors VALUES (?, ?, ?)", [(model, *row) for row in rows]
            )

    def word_vectors(self, model: str) -> list[tuple[str, bytes]]:
        return self._db.execute("SELECT word, data FROM word_vectors WHERE model = ?", (model,)).fetchall()

    def drop_unused_vectors(self, models: Collection[str]) -> None:
        self._db.execute(
            f"DELETE FROM vectors WHERE model NOT IN ({_marks(models)}) OR digest NOT IN (SELECT digest FROM passages)",
            list(models),
        )


def _marks(values: Collection[object], first: int | None = None) -> str:
    return ", ".join(f"?{first + n}" if first else "?" for n in range(len(values)))
