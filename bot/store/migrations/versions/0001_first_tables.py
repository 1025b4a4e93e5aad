"""Users, conversations, turns, feedback, finished forms, owners, inbox and outbox."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.DateTime(timezone=True)


def required(name: str, kind: Any, *constraints: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *constraints, nullable=False, **options)


def part_of(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "users", required("id", sa.String, primary_key=True), required("profile", sa.JSON), required("created_at", TIME)
    )
    op.create_table(
        "conversations",
        required("id", sa.String, primary_key=True),
        required("user_id", sa.String, part_of("users.id"), index=True),
        required("channel", sa.String),
        required("chat", sa.String, index=True),
        required("state", sa.JSON),
        required("version", sa.Integer),
    )
    op.create_table(
        "turns",
        required("id", sa.Integer, primary_key=True),
        required("conversation_id", sa.String, part_of("conversations.id"), index=True),
        required("number", sa.Integer),
        required("created_at", TIME, index=True),
        required("text", sa.String),
        required("status", sa.String),
        required("route", sa.String),
        sa.Column("intent", sa.String),
        required("confidence", sa.Float),
        required("reply", sa.JSON),
        required("trace", sa.JSON),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "feedback",
        required("turn_id", sa.Integer, part_of("turns.id"), primary_key=True),
        required("helpful", sa.Boolean),
        required("created_at", TIME),
    )
    op.create_table(
        "finished_forms",
        required("id", sa.Integer, primary_key=True),
        required("user_id", sa.String, part_of("users.id"), index=True),
        required("form", sa.String),
        required("slots", sa.JSON),
        required("created_at", TIME),
    )
    op.create_table("owners", required("user_id", sa.String, primary_key=True), required("paired_at", TIME))
    op.create_table(
        "inbox",
        required("id", sa.Integer, primary_key=True),
        required("key", sa.String, unique=True),
        required("fingerprint", sa.String, index=True),
        sa.Column("event", sa.JSON),
        required("received_at", TIME, index=True),
    )
    op.create_table(
        "outbox",
        required("id", sa.Integer, primary_key=True),
        required("chat", sa.BigInteger),
        required("payload", sa.JSON),
        sqlite_autoincrement=True,
    )
