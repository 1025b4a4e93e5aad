"""Copying one database into another, of either kind."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, Integer, Table, func, or_, select, text
from sqlmodel import Session, SQLModel, col

from bot.store import moved_chats, removals
from bot.store.database import Database
from bot.store.schema import Correction, Mark, User

_QUEUES = ("inbox", "outbox")
_REBUILT = ("shared_files", "marks")
_LASTING_MARKS = or_(*(col(Mark.name).startswith(prefix) for prefix in (removals.PREFIX, moved_chats.PREFIX)))
_ROWS_AT_ONCE, _FILES_AT_ONCE = 2000, 5


def is_unused(database: Database) -> bool:
    with database.read() as session:
        signs = (select(User), select(Correction), select(Mark).where(col(Mark.name).startswith(removals.PREFIX)))
        return not any(session.scalar(sign.limit(1)) for sign in signs)


def copy(source: Database, target: Database, prepare: Callable[[Session], None] = lambda _: None) -> None:
    """In one transaction, which `prepare` begins.

    A target that is in use keeps its own queues: the source's were answered long ago.
    """
    left_alone = _REBUILT if is_unused(target) else _REBUILT + _QUEUES
    tables = [table for table in SQLModel.metadata.sorted_tables if table.name not in left_alone]
    with target.write() as session:
        writing = session.connection()
        if target.is_shared:
            writing.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            writing.execute(text(f"LOCK {', '.join(table.name for table in tables)} IN EXCLUSIVE MODE"))
        prepare(session)
        with source.snapshot() as reading:
            copy_lasting_marks(reading, session)
            for table in reversed(tables):
                writing.execute(table.delete())
            for table in tables:
                size = _FILES_AT_ONCE if table.name == "sent_files" else _ROWS_AT_ONCE
                for rows in reading.execute(table.select().execution_options(yield_per=size)).partitions():
                    writing.execute(table.insert(), [_storable(row._asdict()) for row in rows])
                if target.is_shared:
                    _advance_ids(writing, table)


def copy_lasting_marks(source: Connection, target: Session) -> None:
    """Removals and moved groups stay true wherever the data goes."""
    known = set(target.scalars(select(col(Mark.name)).where(_LASTING_MARKS)))
    marks = source.execute(select(Mark).where(_LASTING_MARKS))
    target.add_all(Mark(name=mark.name, value=mark.value) for mark in marks if mark.name not in known)
    target.flush()


def _storable(row: dict[str, Any]) -> dict[str, Any]:
    """PostgreSQL's text cannot hold a zero byte."""
    return {name: value.replace("\0", "") if isinstance(value, str) else value for name, value in row.items()}


def _advance_ids(connection: Connection, table: Table) -> None:
    if "id" in table.c and isinstance(table.c.id.type, Integer):
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, func.greatest(func.max(table.c.id), func.nextval(sequence)))))
