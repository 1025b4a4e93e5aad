"""Users' names, refused replies, tokens' makers, suggested corrections, and counts that follow the log."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXTS = {
    "users": ("name", "username"),
    "turns": ("undelivered",),
    "credentials": ("made_by",),
    "review_items": ("wording",),
}


def upgrade() -> None:
    for table, names in TEXTS.items():
        for name in names:
            op.add_column(table, sa.Column(name, sa.String, nullable=False, server_default=""))
    op.add_column("outbox", sa.Column("turn_id", sa.Integer))
    _log()
    _review()


def _log() -> None:
    op.create_table(
        "term_counts",
        sa.Column("fact", sa.String, primary_key=True),
        sa.Column("day", sa.String, primary_key=True),
        sa.Column("value", sa.String, primary_key=True),
        sa.Column("count", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "stale_turns", sa.Column("turn_id", sa.Integer, sa.ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True)
    )
    op.execute("INSERT INTO stale_turns SELECT id FROM turns WHERE filed")


def _review() -> None:
    op.add_column("corrections", sa.Column("revision", sa.Integer, nullable=False, server_default="0"))
    # These were copies of users' words, which their turns still hold unless they asked to be forgotten.
    op.execute("UPDATE corrections SET question = '' WHERE kind = 'dismissal'")
    op.create_table(
        "suggestions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("origin", sa.String, nullable=False),
        sa.Column("wording", sa.String, nullable=False),
        sa.Column("answer", sa.String, nullable=False),
        sa.Column("source", sa.JSON),
        sa.Column("turn_id", sa.Integer, sa.ForeignKey("turns.id", ondelete="CASCADE"), index=True),
        sa.Column("group_id", sa.Integer, index=True),
        sa.Column("vector", sa.LargeBinary),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("correction_id", sa.Integer, sa.ForeignKey("corrections.id", ondelete="SET NULL"), index=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
