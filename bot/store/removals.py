"""A record of the users, operators and tokens that were removed, so that no backup brings them back.

It names nobody. Each entry is a digest that includes the microsecond at which the row was made, and only a backup
still holds that. Someone who returns after being erased is a new row, and matches no entry.
"""

import hashlib
from datetime import UTC
from typing import TypeVar

from sqlmodel import Session, col, select

from bot.store.schema import Credential, Mark, Operator, User

PREFIX = "removed "
Removable = TypeVar("Removable", User, Operator, Credential)


def record(session: Session, row: User | Operator | Credential) -> None:
    """In the transaction that deletes the row."""
    session.merge(Mark(name=_entry(row), value=""))


def among(session: Session, table: type[Removable]) -> list[Removable]:
    """The rows that are there although they were removed."""
    entries = set(session.exec(select(Mark.name).where(col(Mark.name).startswith(PREFIX))))
    rows = session.exec(select(table).execution_options(yield_per=1000)) if entries else ()
    return [row for row in rows if _entry(row) in entries]


def _entry(row: User | Operator | Credential) -> str:
    key = row.id if isinstance(row, User) else row.name
    return PREFIX + hashlib.sha256(f"{key} {row.created_at.astimezone(UTC).isoformat()}".encode()).hexdigest()
