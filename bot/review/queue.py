"""The review queue: groups of turns that went badly, and settling one."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import func, true, update
from sqlmodel import Session, col, select

from bot.review.questions import asked_in, wording_of
from bot.store.schema import Conversation, Correction, LoggedTurn, ReviewItem
from core.errors import AskwellError
from retrieval.sameness import wording_key

MOST_WORDINGS = 30
_IS_OPEN = col(ReviewItem.correction_id).is_(None)
_ITEMS_LISTED, _ITEMS_OPENED, _TURNS_OPENED = 30, 2000, 20


class Item(NamedTuple):
    turn_id: int
    reason: str
    wording: str


@dataclass(frozen=True)
class Group:
    id: int
    size: int
    items: Sequence[Item]  # the newest first
    turns: Sequence[LoggedTurn]  # of the first few items

    @cached_property
    def spellings(self) -> dict[str, list[Item]]:
        """Each wording, the commonest first, with the items that differ from it only in case and punctuation."""
        alike = defaultdict(list)
        for item in (item for item in self.items if item.wording):
            alike[wording_key(item.wording)].append(item)
        return {items[-1].wording: items for items in sorted(alike.values(), key=len, reverse=True)[:MOST_WORDINGS]}

    @property
    def wordings(self) -> list[str]:
        return list(self.spellings)

    @property
    def title(self) -> str:
        return next(iter(self.spellings), self.newest.text)

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(item.reason for item in self.items))

    @property
    def newest(self) -> LoggedTurn:
        return self.turns[0]


def open_turns(session: Session) -> int:
    return session.exec(select(func.count()).where(_IS_OPEN)).one()


def ungrouped(session: Session) -> int:
    return session.exec(select(func.count()).where(_IS_OPEN, col(ReviewItem.group_id).is_(None))).one()


def sizes(session: Session) -> list[tuple[int, int]]:
    """Each group with its number of turns, the commonest first."""
    counted = select(ReviewItem.group_id, func.count()).where(_IS_OPEN, col(ReviewItem.group_id).is_not(None))
    ranked = counted.group_by(col(ReviewItem.group_id)).order_by(func.count().desc(), col(ReviewItem.group_id).desc())
    return [(number or 0, size) for number, size in session.connection().execute(ranked)]


def listed(session: Session, groups: Sequence[tuple[int, int]]) -> list[Group]:
    return [found for number, size in groups if (found := _group(session, number, size, _ITEMS_LISTED, 1))]


def group(session: Session, number: int) -> Group | None:
    size = session.exec(select(func.count()).where(_IS_OPEN, ReviewItem.group_id == number)).one()
    return _group(session, number, size, _ITEMS_OPENED, _TURNS_OPENED)


def askers(session: Session, items: Sequence[Item]) -> int:
    """How many different users wrote these."""
    users = select(func.count(col(Conversation.user_id).distinct())).select_from(LoggedTurn).join(Conversation)
    return session.exec(users.where(col(LoggedTurn.id).in_([item.turn_id for item in items[:_ITEMS_LISTED]]))).one()


def flag(session: Session, turn: LoggedTurn) -> int:
    """Queue the question behind a turn that nobody complained of, and return its group."""
    asked = asked_in(session, turn)
    item = session.get(ReviewItem, asked.id) or ReviewItem(turn_id=asked.id or 0, reason="flagged")
    item.correction_id, item.group_id, item.wording = None, item.group_id or item.turn_id, wording_of(session, asked)
    session.add(item)
    return item.group_id


def merge(session: Session, numbers: Collection[int]) -> int:
    """Into the largest, which is returned. Later questions like any of them join it."""
    groups = listed(session, [pair for pair in sizes(session) if pair[0] in numbers])
    if len(groups) < 2:
        raise AskwellError("Tick two or more groups that are still in the queue.")
    if not all(one.wordings for one in groups):
        raise AskwellError("A question about someone's own photo or file cannot be merged with others.")
    session.exec(update(ReviewItem).where(col(ReviewItem.group_id).in_(numbers)).values(group_id=groups[0].id))
    return groups[0].id


def split_off(session: Session, group: Group, wordings: Collection[str]) -> None:
    """Each of these stays open, as a group of its own."""
    for items in (group.spellings[wording] for wording in wordings):
        own = update(ReviewItem).where(_IS_OPEN, col(ReviewItem.group_id) == group.id, _spelt_as(items))
        session.exec(own.values(group_id=next((one.turn_id for one in items if one.turn_id != group.id), group.id)))


def settle(session: Session, group: Group, up_to: int, correction: Correction, wordings: Collection[str] = ()) -> int:
    """`up_to` is the newest turn that the operator saw. With `wordings`, only the turns that have one of them."""
    items = [item for wording in wordings for item in group.spellings[wording]]
    seen = (
        col(ReviewItem.group_id) == group.id,
        col(ReviewItem.turn_id) <= up_to,
        _spelt_as(items) if items else true(),
    )
    return session.exec(update(ReviewItem).where(_IS_OPEN, *seen).values(correction_id=correction.id)).rowcount


def _spelt_as(items: Sequence[Item]) -> Any:
    return col(ReviewItem.wording).in_({item.wording for item in items})


def _group(session: Session, number: int, size: int, most_items: int, most_turns: int) -> Group | None:
    own = select(ReviewItem.turn_id, ReviewItem.reason, ReviewItem.wording).where(
        _IS_OPEN, ReviewItem.group_id == number
    )
    items = [
        Item(*row)
        for row in session.connection().execute(own.order_by(col(ReviewItem.turn_id).desc()).limit(most_items))
    ]
    latest = select(LoggedTurn).where(col(LoggedTurn.id).in_([item.turn_id for item in items[:most_turns]]))
    turns = session.exec(latest.order_by(col(LoggedTurn.id).desc())).all()
    return Group(number, size, items, turns) if turns else None
