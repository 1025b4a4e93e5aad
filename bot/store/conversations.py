"""Reading a conversation before a turn, and writing it after."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, insert, true, update
from sqlmodel import Session, col, or_, select

from bot.store.schema import HANDOFF_IN_PROGRESS, Conversation, Feedback, Handoff, Json, LoggedTurn, User, now

_REPLIES_RECALLED = 50


@dataclass(frozen=True)
class Address:
    """One person in one chat: the key of a conversation. Members of a group each have their own."""

    channel: str
    chat: str
    user: str
    thread: str = ""
    is_group: bool = False  # ids cannot tell: a group's anonymous admin writes under the group's own

    @classmethod
    def of(cls, conversation: Conversation) -> "Address":
        channel, chat, user = conversation.channel, conversation.chat, conversation.user_id.partition(":")[2]
        thread = conversation.id.removeprefix(f"{channel}:{chat}:").partition(":")[0]
        return cls(channel, chat, user, thread, is_group=channel == "telegram" and chat.startswith("-"))

    @property
    def user_id(self) -> str:
        return f"{self.channel}:{self.user}"

    @property
    def conversation_id(self) -> str:
        return f"{self.channel}:{self.chat}:{self.thread}:{self.user}"

    @property
    def is_private(self) -> bool:
        return not self.is_group and self.chat == self.user


@dataclass(frozen=True)
class Stored:
    profile: Json | None  # None for a user who is new
    state: Json
    version: int
    is_with_a_person: bool = False


class ConversationChangedError(Exception):
    """Another process finished a turn of the same conversation first."""


# Built once: these run on every turn, and composing them costs more than SQLite takes to run them.
_WITH_A_PERSON = select(Handoff.id).where(
    Handoff.conversation_id == bindparam("conversation"),
    or_(*(Handoff.state == state for state in HANDOFF_IN_PROGRESS)),
)
_LOAD = (
    select(User.profile, Conversation.state, Conversation.version, _WITH_A_PERSON.exists())
    .outerjoin(Conversation, col(Conversation.id) == bindparam("conversation"))
    .where(User.id == bindparam("user"))
)
_ADVANCE = update(Conversation).where(
    col(Conversation.id) == bindparam("conversation"), col(Conversation.version) == bindparam("read_version")
)
_SET_PROFILE = update(User).where(col(User.id) == bindparam("user"))
_ADD_USER, _ADD_CONVERSATION, _ADD_TURN = insert(User), insert(Conversation), insert(LoggedTurn)


def load(session: Session, address: Address) -> Stored:
    keys = {"user": address.user_id, "conversation": address.conversation_id}
    profile, state, version, is_handed_over = session.connection().execute(_LOAD, keys).first() or (None,) * 4
    return Stored(None if profile is None else dict(profile), dict(state or {}), version or 0, bool(is_handed_over))


def save(session: Session, address: Address, before: Stored, profile: Json, state: Json, turn: Json) -> int:
    """Write the profile, the new state and the turn, and return the turn's id."""
    execute, version = session.connection().execute, before.version + 1
    if before.profile is None and not session.get(User, address.user_id):
        execute(
            _ADD_USER, {"id": address.user_id, "profile": profile if address.is_private else {}, "created_at": now()}
        )
    elif profile != before.profile and address.is_private:
        execute(_SET_PROFILE, {"user": address.user_id, "profile": profile})
    conversation = {"state": state, "version": version}
    if not before.version:
        names = {"id": address.conversation_id, "user_id": address.user_id, "channel": address.channel}
        execute(_ADD_CONVERSATION, names | {"chat": address.chat} | conversation)
    else:
        read = {"conversation": address.conversation_id, "read_version": before.version}
        if not execute(_ADVANCE, read | conversation).rowcount:
            raise ConversationChangedError
    added = execute(_ADD_TURN, turn | {"conversation_id": address.conversation_id, "number": version})
    assert added.inserted_primary_key
    return added.inserted_primary_key[0]


def start(session: Session, address: Address, like: Stored) -> None:
    """A new conversation that stands where another stood. A known user keeps their own profile."""
    if not session.get(User, address.user_id):
        session.add(User(id=address.user_id, profile=like.profile or {}))
        session.flush()
    names = {"id": address.conversation_id, "user_id": address.user_id, "channel": address.channel}
    session.add(Conversation(**names, chat=address.chat, state=like.state, version=like.version))


def recent_replies(session: Session, address: Address) -> Sequence[Json]:
    """In the chat, to any of its members, the latest first. All of them were sent where this user could read them."""
    in_chat = select(Conversation.id).where(Conversation.channel == address.channel, Conversation.chat == address.chat)
    replies = (
        select(LoggedTurn.reply).where(col(LoggedTurn.conversation_id).in_(in_chat)).order_by(col(LoggedTurn.id).desc())
    )
    return [dict(reply) for reply in session.exec(replies.limit(_REPLIES_RECALLED))]


def own_replies(session: Session, address: Address) -> Sequence[Json]:
    replies = (
        select(LoggedTurn.reply)
        .where(LoggedTurn.conversation_id == address.conversation_id)
        .order_by(col(LoggedTurn.id).desc())
    )
    return [dict(reply) for reply in session.exec(replies.limit(_REPLIES_RECALLED))]


def last_turns(session: Session, conversation_id: str, limit: int, before: int | None = None) -> list[LoggedTurn]:
    """Oldest first."""
    turns = select(LoggedTurn).where(
        LoggedTurn.conversation_id == conversation_id, col(LoggedTurn.id) < before if before else true()
    )
    return list(session.exec(turns.order_by(col(LoggedTurn.id).desc()).limit(limit)))[::-1]


def mark_last_answer_unhelpful(session: Session, address: Address) -> None:
    answers = select(LoggedTurn.id).where(
        LoggedTurn.conversation_id == address.conversation_id, LoggedTurn.route != "dialogue"
    )
    if turn_id := session.exec(answers.order_by(col(LoggedTurn.id).desc())).first():
        session.merge(Feedback(turn_id=turn_id, helpful=False))
