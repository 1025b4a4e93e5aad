"""The inbox as a queue for several workers; the review queue, corrections, handoffs and sign-ins."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

TIME = sa.DateTime(timezone=True)


def required(name: str, kind: Any, *constraints: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *constraints, nullable=False, **options)


def part_of(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")


def upgrade() -> None:
    _queue()
    _log()
    _review()
    _service()


def _queue() -> None:
    op.add_column("inbox", sa.Column("lane", sa.String))
    op.add_column("inbox", required("kind", sa.String, server_default="text"))
    op.add_column("inbox", sa.Column("claimed_by", sa.String))
    op.add_column("inbox", required("available_at", sa.Float, server_default="0"))
    op.add_column("inbox", required("attempts", sa.Integer, server_default="0"))
    op.create_index("ix_inbox_lane", "inbox", ["lane", "id"])
    op.create_index("ix_outbox_chat", "outbox", ["chat", "id"])
    inbox = sa.table("inbox", sa.column("id"), sa.column("event", sa.JSON), sa.column("lane"))
    waiting = op.get_bind().execute(sa.select(inbox.c.id, inbox.c.event).where(inbox.c.event.is_not(None))).all()
    for number, event in waiting:
        lane = f"telegram:{event['chat']}:{event['thread'] or ''}:{event['user']}"
        op.execute(inbox.update().where(inbox.c.id == number).values(lane=lane))


def _log() -> None:
    for table, key in (("turns", "id"), ("feedback", "turn_id")):
        op.add_column(table, required("filed", sa.Boolean, server_default=sa.false()))
        op.create_index(
            f"ix_{table}_unfiled",
            table,
            [key],
            sqlite_where=sa.text("filed = 0"),
            postgresql_where=sa.text("NOT filed"),
        )
    op.create_table(
        "turn_terms",
        required("term", sa.String, primary_key=True),
        required("turn_id", sa.Integer, part_of("turns.id"), primary_key=True, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_counts",
        required("day", sa.String, primary_key=True),
        required("name", sa.String, primary_key=True),
        required("count", sa.BigInteger),
    )


def _review() -> None:
    op.create_table(
        "corrections",
        required("id", sa.Integer, primary_key=True),
        required("kind", sa.String),
        required("question", sa.String),
        required("wordings", sa.JSON),
        required("answer", sa.String),
        required("intent", sa.String),
        required("scope", sa.String),
        sa.Column("source", sa.JSON),
        required("author", sa.String),
        required("created_at", TIME),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "review_items",
        required("turn_id", sa.Integer, part_of("turns.id"), primary_key=True),
        required("reason", sa.String),
        sa.Column("group_id", sa.Integer),
        sa.Column("vector", sa.LargeBinary),
        sa.Column("correction_id", sa.Integer, sa.ForeignKey("corrections.id", ondelete="SET NULL")),
    )
    op.create_index("ix_review_items_open", "review_items", ["correction_id", "group_id", "turn_id"])
    op.create_table(
        "handoffs",
        required("id", sa.Integer, primary_key=True),
        required("conversation_id", sa.String, part_of("conversations.id"), index=True),
        required("state", sa.String, index=True),
        required("opened_at", TIME),
        required("changed_at", TIME),
        required("is_unanswered", sa.Boolean),
        sqlite_autoincrement=True,
    )


def _service() -> None:
    op.create_table(
        "operators",
        required("name", sa.String, primary_key=True),
        required("password_hash", sa.String),
        required("created_at", TIME),
    )
    op.create_table(
        "credentials",
        required("digest", sa.String, primary_key=True),
        required("kind", sa.String),
        required("name", sa.String),
        required("created_at", TIME),
    )
    op.create_table(
        "shared_files",
        required("path", sa.String, primary_key=True),
        required("stamp", sa.String),
        required("scope", sa.String),
        required("data", sa.LargeBinary),
    )
    op.create_table("marks", required("name", sa.String, primary_key=True), required("value", sa.String))
