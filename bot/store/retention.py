"""Deleting what is older than the operator chose to keep."""

from datetime import timedelta
from typing import Any

from sqlalchemy import delete
from sqlmodel import col, select

from bot.store import term_counts
from bot.store.credentials import SESSION_LIFETIME
from bot.store.database import Database
from bot.store.schema import Conversation, Credential, LoggedTurn, SentFile, now

_AT_ONCE = 500  # turns wait while a deletion holds the database


def expire(database: Database, turn_days: int | None, media_days: int | None) -> None:
    ended = (Credential.kind == "session", Credential.created_at < now() - SESSION_LIFETIME)
    _delete(database, Credential, Credential.digest, *ended)
    deleted = 0
    if media_days:
        old = select(LoggedTurn.id).where(
            LoggedTurn.id == SentFile.turn_id, LoggedTurn.created_at < now() - timedelta(days=media_days)
        )
        deleted += _delete(database, SentFile, SentFile.id, old.exists())
    if turn_days:
        deleted += _delete(
            database, LoggedTurn, LoggedTurn.id, LoggedTurn.created_at < now() - timedelta(days=turn_days)
        )
        # A conversation's state holds its last question and slots.
        turns = select(LoggedTurn.id).where(LoggedTurn.conversation_id == Conversation.id)
        deleted += _delete(database, Conversation, Conversation.id, ~turns.exists())
    if deleted:
        database.scrub()


def _delete(database: Database, table: Any, key: Any, *conditions: Any) -> int:
    total = 0
    while True:
        with database.read() as session:
            keys = session.exec(select(key).where(*conditions).limit(_AT_ONCE)).all()
        if not keys:
            return total
        with database.write() as session:
            if table is LoggedTurn:
                term_counts.subtract(session, keys)
            total += session.exec(delete(table).where(col(key).in_(keys), *conditions)).rowcount
