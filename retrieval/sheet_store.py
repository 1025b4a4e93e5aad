"""The index's tables of data."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence

from pydantic import TypeAdapter

from core.files.blocks import Sheet

SCHEMA = """
CREATE TABLE IF NOT EXISTS sheets (path TEXT, sheet BLOB);
CREATE INDEX IF NOT EXISTS sheets_by_path ON sheets (path);
"""
_SHEET = TypeAdapter(Sheet)


class SheetStore:
    def __init__(self, connection: Callable[[], sqlite3.Connection]) -> None:
        self._connection = connection

    def add(self, path: str, sheets: Sequence[Sheet]) -> None:
        rows = [(path, _SHEET.dump_json(sheet)) for sheet in sheets]
        self._connection().executemany("INSERT INTO sheets VALUES (?, ?)", rows)

    def remove(self, path: str) -> None:
        self._connection().execute("DELETE FROM sheets WHERE path = ?", (path,))

    def files(self) -> list[str]:
        return [path for (path,) in self._connection().execute("SELECT DISTINCT path FROM sheets ORDER BY path")]

    def of(self, path: str) -> list[Sheet]:
        return [_SHEET.validate_json(stored) for stored in self._stored(path)]

    def digest(self, path: str) -> str:
        stored = self._stored(path)
        return hashlib.blake2b(b"".join(stored), digest_size=16).hexdigest() if stored else ""

    def _stored(self, path: str) -> list[bytes]:
        return [sheet for (sheet,) in self._connection().execute("SELECT sheet FROM sheets WHERE path = ?", (path,))]
