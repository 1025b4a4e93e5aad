"""An exported chat as questions and the staff's answers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from bot.review.anonymous import Names, anonymous
from bot.review.exchanges import Remark, exchanges
from bot.turn.exchange import Storable
from core.files.chat_export import ChatMessage


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    messages: int
    replies: int
    sample: str


def in_order(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """An export of several files may be uploaded in any order, and may hold characters that no database takes."""
    storable = TypeAdapter(Storable).validate_python
    tidied = (
        replace(one, text=storable(one.text), sender=storable(one.sender), sender_id=storable(one.sender_id))
        for one in messages
    )
    return sorted(tidied, key=lambda one: one.id)


def members(messages: Sequence[ChatMessage]) -> list[Member]:
    """Those who wrote most come first, since they are likely to be the staff."""
    written, latest = Counter(one.sender_id for one in messages), {one.sender_id: one for one in messages}
    replies = Counter(one.sender_id for one in messages if one.reply_to)
    return [Member(key, latest[key].sender, n, replies[key], latest[key].text) for key, n in written.most_common()]


def answered_questions(messages: Sequence[ChatMessage], staff: Collection[str]) -> Iterator[tuple[str, str]]:
    chats = defaultdict(list)
    for one in messages:
        chats[one.chat].append(one)
    for chat in chats.values():
        names = {one.sender_id: one.sender for one in chat}
        others = Names(name for key, name in names.items() if key not in staff)
        remarks = [Remark(one.id, one.sender_id, one.text, one.sender_id in staff, one.reply_to) for one in chat]
        for question, answer in exchanges(remarks):
            yield anonymous(question.text, answer, names[question.author], others)
