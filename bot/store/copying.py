"""Copying one database into another, of either kind."""

from typing import Any

from sqlalchemy import Connection, Integer, Table, func, select, text
from sqlmodel import SQLModel

from bot.store.database import Database
from bot.store.schema import Correction, User

_QUEUES = ("inbox", "outbox")
_REBUILT = ("shared_files", "marks")
_ROWS_AT_ONCE, _FILES_AT_ONCE = 2000, 5


def is_unused(database: Database) -> bool:
    with database.read() as session:
        return not any(session.scalar(select(table).limit(1)) for table in (User, Correction))


def copy(source: Database, target: Database) -> None:
    """In one transaction. A target that is in use keeps its own queues: the source's were answered long ago."""
    left_alone = _REBUILT if is_unused(target) else _REBUILT + _QUEUES
    tables = [table for table in SQLModel.metadata.sorted_tables if table.name not in left_alone]
    with source.snapshot() as reading, target.write() as session:
        writing = session.connection()
        if target.is_shared:
            writing.execute(text(f"LOCK {', '.join(table.name for table in tables)} IN EXCLUSIVE MODE"))
        for table in reversed(tables):
            writing.execute(table.delete())
        for table in tables:
            size = _FILES_AT_ONCE if table.name == "sent_files" else _ROWS_AT_ONCE
            for rows in reading.execute(table.select().execution_options(yield_per=size)).partitions():
                writing.execute(table.insert(), [_storable(row._asdict()) for row in rows])
            if target.is_shared:
                _advance_ids(writing, table)


def _storable(row: dict[str, Any]) -> dict[str, Any]:
    """PostgreSQL's text cannot hold a zero byte."""
    return {name: value.replace("\0", "") if isinstance(value, str) else value for name, value in row.items()}


def _advance_ids(connection: Connection, table: Table) -> None:
    if "id" in table.c and isinstance(table.c.id.type, Integer):
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, func.greatest(func.max(table.c.id), func.nextval(sequence)))))
