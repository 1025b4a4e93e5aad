"""The tables. Any change here needs a migration in migrations/versions."""

from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from sqlalchemy import JSON, BigInteger
from sqlmodel import Field, SQLModel

Json = dict[str, Any]


def now() -> datetime:
    return datetime.now(UTC)


class User(SQLModel, table=True):
    __tablename__ = "users"

    id: str = Field(primary_key=True)  # with its channel: "telegram:42"
    profile: Json = Field(default_factory=dict, sa_type=JSON)
    created_at: datetime = Field(default_factory=now)


class Conversation(SQLModel, table=True):
    __tablename__ = "conversations"

    id: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.id", index=True, ondelete="CASCADE")
    channel: str
    chat: str = Field(index=True)
    state: Json = Field(default_factory=dict, sa_type=JSON)
    version: int = 0  # counts turns; a turn commits only onto the version that it read


class Turn(SQLModel, table=True):
    __tablename__ = "turns"
    # Buttons name their turn, so an erased turn's id must never be given out again.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    conversation_id: str = Field(foreign_key="conversations.id", index=True, ondelete="CASCADE")
    number: int  # within the conversation
    created_at: datetime = Field(default_factory=now, index=True)
    text: str
    status: str
    route: str
    intent: str | None
    confidence: float
    reply: Json = Field(sa_type=JSON)
    trace: Json = Field(sa_type=JSON)


class SentFile(SQLModel, table=True):
    __tablename__ = "sent_files"

    id: str = Field(default_factory=lambda: uuid4().hex, primary_key=True)
    turn_id: int = Field(default=None, foreign_key="turns.id", index=True, ondelete="CASCADE")
    kind: str
    name: str
    data: bytes  # as sent; of a document, its passages as JSON


class Feedback(SQLModel, table=True):
    __tablename__ = "feedback"

    turn_id: int = Field(primary_key=True, foreign_key="turns.id", ondelete="CASCADE")
    helpful: bool
    created_at: datetime = Field(default_factory=now)


class FinishedForm(SQLModel, table=True):
    __tablename__ = "finished_forms"

    id: int | None = Field(default=None, primary_key=True)
    user_id: str = Field(foreign_key="users.id", index=True, ondelete="CASCADE")
    form: str
    slots: Json = Field(sa_type=JSON)
    created_at: datetime = Field(default_factory=now)


class Owner(SQLModel, table=True):
    __tablename__ = "owners"

    user_id: str = Field(primary_key=True)
    paired_at: datetime = Field(default_factory=now)


class Incoming(SQLModel, table=True):
    """An update, stored before it is acknowledged. Once handled, only enough stays to recognise a repeat."""

    __tablename__ = "inbox"

    id: int | None = Field(default=None, primary_key=True)
    key: str = Field(unique=True)
    fingerprint: str = Field(index=True)  # of a message and its text, since edits arrive with no change of text
    event: Json | None = Field(sa_type=JSON(none_as_null=True))
    received_at: datetime = Field(default_factory=now, index=True)


class Outgoing(SQLModel, table=True):
    """A message that waits here until the channel accepts it."""

    __tablename__ = "outbox"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    chat: int = Field(sa_type=BigInteger)
    payload: Json = Field(sa_type=JSON)
