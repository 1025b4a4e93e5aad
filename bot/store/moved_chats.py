"""A Telegram group gets a new id when it becomes a supergroup. The settings may go on naming the old one."""

from collections.abc import Collection

from sqlalchemy import update
from sqlmodel import Session, col, select

from bot.store.marks import is_first_time
from bot.store.schema import Mark, Outgoing

PREFIX = "moved chat "
_LAST_BASIC_GROUP = -999_999_999_999  # supergroups' ids lie below it, and never change


def can_move(chat: int) -> bool:
    return _LAST_BASIC_GROUP <= chat < 0


def follow(session: Session, chat: int, new_chat: int) -> bool:
    """Whether it is news."""
    session.exec(update(Outgoing).where(col(Outgoing.chat) == chat).values(chat=new_chat))
    return is_first_time(session, f"{PREFIX}{chat}", str(new_chat))


def current_ids(session: Session, chats: Collection[int]) -> dict[int, int]:
    names = [f"{PREFIX}{chat}" for chat in chats if can_move(chat)]
    moves = session.exec(select(Mark).where(col(Mark.name).in_(names))) if names else ()
    return {chat: chat for chat in chats} | {int(move.name.removeprefix(PREFIX)): int(move.value) for move in moves}
