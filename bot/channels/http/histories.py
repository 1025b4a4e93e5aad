"""OpenAI's clients name no conversation: they send its whole history each time.

Two people may have equal histories, and one person may go back and edit theirs. So a history stands for the state
that it led to, not for one conversation. Each conversation that reached it is continued once, and after that a
request gets a copy. Nobody's request can then move another's form on, or learn what was said after the history.

A copy of a history that only one person has reached is that person's own edit. It stays a user apart, who can read
nothing of the original, but the two are erased together.
"""

import json
import zlib
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.channels.answer import Answer
from bot.store import conversations, personal_data
from bot.store.conversations import Address, Stored
from bot.store.database import Database
from bot.store.schema import Conversation

_REMEMBERED = 10_000
_WAITING_AT_ONE_HISTORY = 50


@dataclass(slots=True)
class Point:
    """Where a history leads."""

    user_id: str
    conversation_id: str
    packed: bytes  # the profile and the state
    is_in_a_form: bool
    branches: set[str] | None = None  # the users that one person has been; None once others have reached here too
    waiting: list[str] = field(default_factory=list)  # the conversations that stand here
    endings: dict[bytes, Answer] = field(default_factory=dict)  # by the message that ended the form


class Histories:
    """For the event loop alone, but for `read`, `copy` and `erase`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._points: OrderedDict[bytes, Point] = OrderedDict()

    def find(self, history: bytes) -> Point | None:
        return self._points.get(history)

    def read(self, address: Address) -> Point | None:
        """None if the user has been erased."""
        with self._database.read() as session:
            stored = conversations.load(session, address)
        if stored.profile is None:
            return None
        packed = zlib.compress(json.dumps([stored.profile, stored.state]).encode())
        return Point(address.user_id, address.conversation_id, packed, bool(stored.state.get("script", {}).get("form")))

    def remember(self, history: bytes, point: Point, name: str, branches: set[str]) -> None:
        point.branches = branches
        if known := self._points.pop(history, None):
            if known.branches is not branches:  # either person may now go on with the other's conversation
                point.branches = None
                branches.discard(point.user_id)
                if known.branches and known.waiting:
                    known.branches.discard(known.user_id)
            point.waiting, point.endings = known.waiting[1 - _WAITING_AT_ONE_HISTORY :], known.endings
        point.waiting.append(name)
        self._points[history] = point
        if len(self._points) > _REMEMBERED:
            self._points.popitem(last=False)

    def erase(self, user_ids: Iterable[str]) -> None:
        with self._database.write() as session:
            for user_id in user_ids:
                personal_data.erase(session, user_id)
        self._database.scrub()

    def forget(self, user_ids: set[str]) -> None:
        """But for where someone else is waiting, with an equal history."""
        for history in [key for key, point in self._points.items() if point.user_id in user_ids and not point.waiting]:
            del self._points[history]

    def copy(self, point: Point, address: Address) -> None:
        """Unless the original has been erased, by whatever way."""
        profile, state = json.loads(zlib.decompress(point.packed))
        with self._database.write() as session:
            if session.get(Conversation, point.conversation_id):
                conversations.start(session, address, Stored(profile, state, version=1))
