"""The index's tables of data, column by column."""

import hashlib
import sqlite3
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from pydantic import TypeAdapter
from pydantic_core import to_json

from core.files.blocks import Sheet
from core.packed import PackedColumn, PackedRows, Texts

SCHEMA = """
CREATE TABLE IF NOT EXISTS sheets (id INTEGER PRIMARY KEY, path TEXT, digest TEXT, outline BLOB, numbers BLOB);
CREATE INDEX IF NOT EXISTS sheets_by_path ON sheets (path);
CREATE TABLE IF NOT EXISTS sheet_columns (sheet INTEGER, texts BLOB, bounds BLOB, codes BLOB);
CREATE INDEX IF NOT EXISTS columns_by_sheet ON sheet_columns (sheet);
"""
_SHEET = TypeAdapter(Sheet)


class SheetStore:
    def __init__(self, connection: Callable[[], sqlite3.Connection]) -> None:
        self._connection = connection

    def add(self, path: str, sheets: Sequence[Sheet]) -> None:
        digest = hashlib.blake2b(digest_size=16)
        for piece in (piece for sheet in sheets for piece in _as_json(sheet)):
            digest.update(piece)
        for sheet in sheets:
            outline = _SHEET.dump_json(replace(sheet, rows=[], numbers=[]))
            row = (path, digest.hexdigest(), outline, array("i", sheet.numbers).tobytes())
            number = self._connection().execute("INSERT INTO sheets VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            columns = PackedRows.of(sheet.rows, len(sheet.header)).columns
            self._connection().executemany(
                "INSERT INTO sheet_columns VALUES (?, ?, ?, ?)",
                ((number, one.texts.data, one.texts.bounds.tobytes(), one.codes.tobytes()) for one in columns),
            )

    def remove(self, path: str) -> None:
        own = "SELECT id FROM sheets WHERE path = ?"
        self._connection().execute(f"DELETE FROM sheet_columns WHERE sheet IN ({own})", (path,))
        self._connection().execute("DELETE FROM sheets WHERE path = ?", (path,))

    def files(self) -> list[str]:
        return [path for (path,) in self._connection().execute("SELECT DISTINCT path FROM sheets ORDER BY path")]

    def of(self, path: str) -> list[Sheet]:
        # The cursor stays open meanwhile, so the columns are read from the same state of the index.
        stored = self._connection().execute("SELECT id, outline, numbers FROM sheets WHERE path = ?", (path,))
        return [
            replace(_SHEET.validate_json(outline), rows=self._rows(number), numbers=array("i", numbers))
            for number, outline, numbers in stored
        ]

    def digest(self, path: str) -> str:
        found = self._connection().execute("SELECT digest FROM sheets WHERE path = ?", (path,)).fetchone()
        return found[0] if found else ""

    def _rows(self, sheet: int) -> PackedRows:
        query = "SELECT texts, bounds, codes FROM sheet_columns WHERE sheet = ? ORDER BY rowid"
        return PackedRows.from_columns(
            PackedColumn(Texts(texts, np.frombuffer(bounds, np.int32)), np.frombuffer(codes, np.int32))
            for texts, bounds, codes in self._connection().execute(query, (sheet,))
        )


def _as_json(sheet: Sheet) -> Iterator[bytes]:
    """A row at a time. Stored corrections keep the digest of their table, so this form must not change."""
    yield to_json({"name": sheet.name, "header": sheet.header})[:-1] + b',"rows":['
    for number, row in enumerate(sheet.rows):
        yield b"," * bool(number) + to_json(row)
    yield b"]," + to_json({"numbers": list(sheet.numbers), "is_exact": sheet.is_exact, "place": sheet.place})[1:]
