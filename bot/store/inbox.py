"""The queue of messages. Only the oldest of a conversation can be claimed, and a claim lapses unless it is renewed."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any, Literal
from uuid import uuid4

from sqlalchemy import Select, Update, bindparam, delete, func, insert, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from bot.store.database import Database
from bot.store.schema import Incoming, now

Kind = Literal["text", "voice", "photo"]
KINDS: tuple[Kind, ...] = ("text", "voice", "photo")
CLAIM_SECONDS = 12
# Telegram repeats an update for a day, and lets a message be edited for two.
REMEMBERED_FOR = timedelta(days=3)

_IN_HAND = update(Incoming).where(
    col(Incoming.id).in_(bindparam("ids", expanding=True)), col(Incoming.claimed_by) == bindparam("worker")
)
_HANDLED = {"event": None, "lane": None, "claimed_by": None}
_SETTLE = _IN_HAND.values(_HANDLED)
_ADD = insert(Incoming)
_SAME_KEY = select(Incoming.id).where(Incoming.key == bindparam("value"))
_SAME_TEXT = select(Incoming.id).where(Incoming.fingerprint == bindparam("value"))
_IN_LANE = select(func.count()).where(Incoming.lane == bindparam("lane"))


class ClaimLostError(Exception):
    """The message went to another worker while this one was frozen or cut off."""


class Inbox:
    def __init__(self, database: Database) -> None:
        self._database, self._worker = database, uuid4().hex

    @staticmethod
    def is_known(session: Session, incoming: Incoming, *, by_text: bool) -> bool:
        query, value = (_SAME_TEXT, incoming.fingerprint) if by_text else (_SAME_KEY, incoming.key)
        return session.connection().execute(query, {"value": value}).first() is not None

    @staticmethod
    def add(session: Session, incoming: Incoming) -> None:
        session.connection().execute(_ADD, incoming.model_dump(exclude={"id"}))

    @staticmethod
    def waiting_in(session: Session, lane: str) -> int:
        return session.connection().execute(_IN_LANE, {"lane": lane}).scalar_one()

    def waiting(self) -> int:
        with self._database.read() as session:
            return session.exec(select(func.count()).where(col(Incoming.lane) > "")).one()

    def claim(self, kinds: Collection[str], in_hand: Collection[int] = ()) -> Incoming | None:
        """The row is locked between the two statements: by PostgreSQL, or on SQLite by the lock of its sole `serve`."""
        with self._database.write() as session:
            execute = session.connection().execute
            if not (row := execute(self._oldest, {"kinds": list(kinds), "ids": list(in_hand)}).first()):
                return None
            execute(self._claim, {"claimed": row.id})
        return Incoming.model_validate(row._asdict(), update={"claimed_by": self._worker, "attempts": row.attempts + 1})

    def following(self, incoming: Incoming) -> Sequence[Incoming]:
        later = select(Incoming).where(Incoming.lane == incoming.lane, col(Incoming.id) > incoming.id)
        with self._database.read() as session:
            return session.exec(later.order_by(col(Incoming.id))).all()

    def renew(self, ids: Collection[int]) -> None:
        self._change(ids, available_at=self._database.clock + CLAIM_SECONDS)

    def release(self, ids: Collection[int], *, has_failed: bool = False) -> None:
        self._change(ids, claimed_by=None, available_at=0, attempts=Incoming.attempts - (0 if has_failed else 1))

    def release_all(self) -> None:
        """For a process that knows it is the only worker, and need not wait for a dead one's claims to lapse."""
        with self._database.write() as session:
            session.exec(update(Incoming).where(col(Incoming.lane) > "").values(claimed_by=None, available_at=0))

    def settle(self, session: Session, claimed: Incoming, *with_it: Incoming) -> None:
        """Inside the turn's own transaction, so that a message is handled once or not at all."""
        if not session.connection().execute(_SETTLE, {"ids": [claimed.id], "worker": self._worker}).rowcount:
            raise ClaimLostError
        if with_it:
            session.exec(update(Incoming).where(col(Incoming.id).in_([one.id for one in with_it])).values(_HANDLED))

    def drop(self, claimed: Incoming) -> None:
        self._change([claimed.id or 0], **_HANDLED)

    def prune(self) -> None:
        with self._database.write() as session:
            old = col(Incoming.received_at) < now() - REMEMBERED_FOR
            session.exec(delete(Incoming).where(old, col(Incoming.lane).is_(None)))

    @cached_property
    def _oldest(self) -> Select[Any]:
        waiting = aliased(Incoming)
        heads = select(func.min(waiting.id)).where(col(waiting.lane) > "").group_by(col(waiting.lane))
        return (
            select(Incoming)
            .where(col(Incoming.id).in_(heads), col(Incoming.kind).in_(bindparam("kinds", expanding=True)))
            .where(col(Incoming.lane).is_not(None), col(Incoming.available_at) <= self._database.clock)
            .where(col(Incoming.id).not_in(bindparam("ids", expanding=True)))
            .order_by(col(Incoming.id))
            .limit(1)
            .with_for_update(skip_locked=True)
        )

    @cached_property
    def _claim(self) -> Update:
        until = self._database.clock + CLAIM_SECONDS
        claimed = update(Incoming).where(col(Incoming.id) == bindparam("claimed"))
        return claimed.values(claimed_by=self._worker, available_at=until, attempts=Incoming.attempts + 1)

    def _change(self, ids: Collection[int], **values: object) -> None:
        with self._database.write() as session:
            session.connection().execute(_IN_HAND.values(**values), {"ids": list(ids), "worker": self._worker})
