"""The tables. Any change here needs a migration in migrations/versions."""

from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from sqlalchemy import JSON, BigInteger, Index, false, text
from sqlmodel import Field, SQLModel

Json = dict[str, Any]
LARGEST_ID = 2**31 - 1
_NEVER_REUSED = {"sqlite_autoincrement": True}


def _unfiled(table: str, column: str) -> Index:
    return Index(f"ix_{table}_unfiled", column, sqlite_where=text("filed = 0"), postgresql_where=text("NOT filed"))


def _text() -> Any:
    """A column that rows from before it was added have empty."""
    return Field(default="", sa_column_kwargs={"server_default": ""})


def now() -> datetime:
    return datetime.now(UTC)


class User(SQLModel, table=True):
    __tablename__ = "users"

    id: str = Field(primary_key=True)  # with its channel: "telegram:42"
    profile: Json = Field(default_factory=dict, sa_type=JSON)
    created_at: datetime = Field(default_factory=now)
    name: str = _text()  # as the channel shows them
    username: str = _text()  # without the @


class Conversation(SQLModel, table=True):
    __tablename__ = "conversations"

    id: str = Field(primary_key=True)
    user_id: str = Field(foreign_key="users.id", index=True, ondelete="CASCADE")
    channel: str
    chat: str = Field(index=True)
    state: Json = Field(default_factory=dict, sa_type=JSON)
    version: int = 0  # counts turns; a turn commits only onto the version that it read


class LoggedTurn(SQLModel, table=True):
    __tablename__ = "turns"
    # Buttons name their turn, so an erased turn's id must never be given out again.
    __table_args__ = (_unfiled("turns", "id"), _NEVER_REUSED)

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
    filed: bool = Field(default=False, sa_column_kwargs={"server_default": false()})  # see bot/review/filing.py
    undelivered: str = _text()  # why the channel refused the reply

    @property
    def reply_text(self) -> str:
        return "".join(part["text"] for part in self.reply["parts"])


class SentFile(SQLModel, table=True):
    __tablename__ = "sent_files"

    id: str = Field(default_factory=lambda: uuid4().hex, primary_key=True)
    turn_id: int = Field(default=None, foreign_key="turns.id", index=True, ondelete="CASCADE")
    kind: str  # voice, photo, document, or file: anything that was kept unread for an operator
    name: str
    data: bytes  # as sent; of a document, its passages as JSON


class Feedback(SQLModel, table=True):
    __tablename__ = "feedback"
    __table_args__ = (_unfiled("feedback", "turn_id"),)

    turn_id: int = Field(primary_key=True, foreign_key="turns.id", ondelete="CASCADE")
    helpful: bool
    created_at: datetime = Field(default_factory=now)
    filed: bool = Field(default=False, sa_column_kwargs={"server_default": false()})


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
    __table_args__ = (Index("ix_inbox_lane", "lane", "id"),)

    id: int | None = Field(default=None, primary_key=True)
    key: str = Field(unique=True)
    fingerprint: str = Field(index=True)  # of a message and its text, since edits arrive with no change of text
    event: Json | None = Field(sa_type=JSON(none_as_null=True))
    received_at: datetime = Field(default_factory=now, index=True)
    lane: str | None = None  # its conversation, until it is handled
    kind: str = Field(default="text", sa_column_kwargs={"server_default": "text"})
    claimed_by: str | None = None
    available_at: float = Field(default=0, sa_column_kwargs={"server_default": "0"})  # when a claim runs out
    attempts: int = Field(default=0, sa_column_kwargs={"server_default": "0"})


class Outgoing(SQLModel, table=True):
    """A message that waits here until the channel accepts it."""

    __tablename__ = "outbox"
    __table_args__ = (Index("ix_outbox_chat", "chat", "id"), _NEVER_REUSED)

    id: int | None = Field(default=None, primary_key=True)
    chat: int = Field(sa_type=BigInteger)
    payload: Json = Field(sa_type=JSON)
    turn_id: int | None = None  # whose reply it is


class TurnTerm(SQLModel, table=True):
    """A word of a turn, or a fact about it such as "route=faq". Unlike a full-text index, it erases without trace."""

    __tablename__ = "turn_terms"
    __table_args__ = ({"sqlite_with_rowid": False},)

    term: str = Field(primary_key=True)
    turn_id: int = Field(primary_key=True, foreign_key="turns.id", index=True, ondelete="CASCADE")


class TermCount(SQLModel, table=True):
    """How many of a day's turns in the log have a fact. It falls when turns are erased."""

    __tablename__ = "term_counts"
    __table_args__ = ({"sqlite_with_rowid": False},)

    fact: str = Field(primary_key=True)
    day: str = Field(primary_key=True)
    value: str = Field(primary_key=True)
    count: int = Field(sa_type=BigInteger)


class StaleTurn(SQLModel, table=True):
    """A turn whose terms were made by an earlier release, and are to be made again."""

    __tablename__ = "stale_turns"

    turn_id: int = Field(primary_key=True, foreign_key="turns.id", ondelete="CASCADE")


class DailyCount(SQLModel, table=True):
    """Totals that name nobody, and outlast the turns."""

    __tablename__ = "daily_counts"

    day: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    count: int = Field(sa_type=BigInteger)


class Correction(SQLModel, table=True):
    """How an operator settled some turns. Editing makes a new one, and undoing deletes it."""

    __tablename__ = "corrections"
    __table_args__ = (_NEVER_REUSED,)

    id: int | None = Field(default=None, primary_key=True)
    kind: str  # answer, pointer, intent or dismissal
    question: str  # the operator's, which users are shown; it may be empty
    wordings: list[str] = Field(default_factory=list, sa_type=JSON)  # users' words: matched against, never shown
    answer: str = ""
    intent: str = ""
    scope: str = ""
    source: Json | None = Field(default=None, sa_type=JSON(none_as_null=True))  # the passage pointed to, or overruled
    author: str
    created_at: datetime = Field(default_factory=now)
    revision: int = Field(default=0, sa_column_kwargs={"server_default": "0"})  # counts changes to the wordings


class Suggestion(SQLModel, table=True):
    """A correction that waits for an operator. It changes nothing until then."""

    __tablename__ = "suggestions"
    __table_args__ = (_NEVER_REUSED,)

    id: int | None = Field(default=None, primary_key=True)
    origin: str  # handoff, helped or export
    wording: str
    answer: str
    source: Json | None = Field(default=None, sa_type=JSON(none_as_null=True))  # the passage that helped
    turn_id: int | None = Field(default=None, foreign_key="turns.id", index=True, ondelete="CASCADE")  # the question
    group_id: int | None = Field(default=None, index=True)  # the suggestion that began the group
    vector: bytes | None = None
    digest: str = ""  # of an imported exchange, so that the next export does not bring it again
    correction_id: int | None = Field(default=None, foreign_key="corrections.id", index=True, ondelete="SET NULL")
    created_at: datetime = Field(default_factory=now)


class ReviewItem(SQLModel, table=True):
    __tablename__ = "review_items"
    __table_args__ = (Index("ix_review_items_open", "correction_id", "group_id", "turn_id"),)

    turn_id: int = Field(primary_key=True, foreign_key="turns.id", ondelete="CASCADE")
    reason: str
    wording: str = _text()  # masked; empty where the turn is about the user's own file, and can make no general rule
    group_id: int | None = None  # the turn that began the group
    vector: bytes | None = None  # only of a turn that began a group, which may since have been merged
    correction_id: int | None = Field(default=None, foreign_key="corrections.id", ondelete="SET NULL")


HANDOFF_IN_PROGRESS = ("waiting", "active")


class Handoff(SQLModel, table=True):
    __tablename__ = "handoffs"
    __table_args__ = (_NEVER_REUSED,)

    id: int | None = Field(default=None, primary_key=True)
    conversation_id: str = Field(foreign_key="conversations.id", index=True, ondelete="CASCADE")
    state: str = Field(index=True)  # waiting, active, ticket or closed
    opened_at: datetime = Field(default_factory=now)
    changed_at: datetime = Field(default_factory=now)
    is_unanswered: bool = True  # the user wrote last


class Operator(SQLModel, table=True):
    __tablename__ = "operators"

    name: str = Field(primary_key=True)
    password_hash: str
    created_at: datetime = Field(default_factory=now)


class Credential(SQLModel, table=True):
    __tablename__ = "credentials"

    digest: str = Field(primary_key=True)  # of the secret, which is not kept
    kind: str  # session, token or pairing
    name: str
    created_at: datetime = Field(default_factory=now)
    made_by: str = _text()  # the operator who made a token in the console


class SharedFile(SQLModel, table=True):
    """One of the bot's files, on its way to workers."""

    __tablename__ = "shared_files"

    path: str = Field(primary_key=True)
    stamp: str
    scope: str
    data: bytes


class Mark(SQLModel, table=True):
    """Something that was done once, and must not be done again after a restart."""

    __tablename__ = "marks"

    name: str = Field(primary_key=True)
    value: str
