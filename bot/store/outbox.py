"""Messages that wait for Telegram to accept them."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, func, insert
from sqlmodel import Session, col, select

from bot.store import moved_chats
from bot.store.database import Database
from bot.store.schema import Json, Outgoing
from core.text.sentences import split_to_fit

_CHARACTERS = 2000  # within Telegram's limit even if each counts double

_ADD = insert(Outgoing)
_HEADS = select(Outgoing).where(col(Outgoing.id).in_(select(func.min(Outgoing.id)).group_by(col(Outgoing.chat))))
_DELETE = delete(Outgoing).where(col(Outgoing.id) == bindparam("sent"))
_FOR_CHAT = select(func.count()).where(Outgoing.chat == bindparam("chat"))


def post(session: Session, messages: Sequence[Outgoing], turn_id: int | None = None) -> None:
    if messages:
        chats = moved_chats.current_ids(session, {one.chat for one in messages})
        rows = [{"chat": chats[one.chat], "payload": one.payload, "turn_id": turn_id} for one in messages]
        session.connection().execute(_ADD, rows)


def post_text(
    session: Session, chat: int, text: str, prefix: str = "", *, thread: str = "", turn_id: int | None = None
) -> None:
    """Each piece of a long text starts with the prefix."""
    pieces = (prefix + text[start:end] for start, end in split_to_fit(text, _CHARACTERS))
    plain: Json = {"link_preview_options": {"is_disabled": True}, "message_thread_id": int(thread) if thread else None}
    post(session, [Outgoing(chat=chat, payload={"text": piece} | plain) for piece in pieces], turn_id)


def remove(session: Session, message: Outgoing) -> None:
    session.connection().execute(_DELETE, {"sent": message.id})


def waiting_for(session: Session, chat: int) -> int:
    return session.connection().execute(_FOR_CHAT, {"chat": chat}).scalar_one()


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def next_for_each_chat(self) -> Sequence[Outgoing]:
        with self._database.read() as session:
            return session.exec(_HEADS).all()

    def waiting(self) -> int:
        with self._database.read() as session:
            return session.exec(select(func.count()).select_from(Outgoing)).one()
