"""The inbox and the outbox."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from bot.store.database import Database
from bot.store.tables import Incoming, Outgoing, now

# Telegram repeats an update for a day, and lets a message be edited for two.
_REMEMBERED_FOR = timedelta(days=3)


class Mailbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def receive(self, updates: Sequence[tuple[Incoming, bool]]) -> list[Incoming]:
        """Store updates, and return the new ones. An edit is new only if its text is."""
        fresh = []
        with self._database.write() as session:
            for incoming, by_text in updates:
                same = Incoming.fingerprint == incoming.fingerprint if by_text else Incoming.key == incoming.key
                if session.exec(select(Incoming.id).where(same)).first() is None:
                    session.add(incoming)
                    fresh.append(incoming)
        return fresh

    def unhandled(self) -> Sequence[Incoming]:
        with self._database.read() as session:
            waiting = select(Incoming).where(col(Incoming.event).is_not(None)).order_by(col(Incoming.id))
            return session.exec(waiting).all()

    @staticmethod
    def settle(session: Session, handled: Sequence[Incoming], replies: Sequence[Outgoing]) -> None:
        """Inside the turn's own transaction, so that an update is handled once or not at all."""
        ids = [incoming.id for incoming in handled]
        session.connection().execute(update(Incoming).where(col(Incoming.id).in_(ids)).values(event=None))
        session.add_all(replies)

    def unsent(self) -> Sequence[Outgoing]:
        with self._database.read() as session:
            return session.exec(select(Outgoing).order_by(col(Outgoing.id))).all()

    def sent(self, outgoing: Outgoing) -> None:
        with self._database.write() as session:
            session.exec(delete(Outgoing).where(col(Outgoing.id) == outgoing.id))

    def prune(self) -> None:
        with self._database.write() as session:
            old = col(Incoming.received_at) < now() - _REMEMBERED_FOR
            session.exec(delete(Incoming).where(old, col(Incoming.event).is_(None)))
