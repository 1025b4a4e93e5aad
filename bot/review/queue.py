"""The review queue: groups of turns that went badly, and settling one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, func, update
from sqlmodel import Session, col, select

from bot.review.masking import masked
from bot.store.schema import Correction, LoggedTurn, ReviewItem
from core.errors import AskwellError
from core.text.words import words

LONGEST_WORDING = 500
_IS_OPEN = col(ReviewItem.correction_id).is_(None)


@dataclass(frozen=True)
class Group:
    id: int
    size: int
    latest: list[tuple[LoggedTurn, str]]  # with the reason why each is here

    @property
    def wordings(self) -> list[str]:
        """The commonest first."""
        asked = [wording_of(turn) for turn, _ in self.latest]
        counts = Counter(tuple(words(text)) for text in asked)
        spelt = {tuple(words(text)): text for text in asked}
        return [spelt[key] for key, _ in counts.most_common()]

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(reason for _, reason in self.latest))

    @property
    def newest(self) -> LoggedTurn:
        return self.latest[0][0]


def wording_of(turn: LoggedTurn) -> str:
    """A follow-up as it was completed; anything else as typed, since the speller may have changed a word it lacked."""
    understood, typed = turn.reply["question"] or turn.text, turn.text.removeprefix("/ask")
    return " ".join(masked(typed if len(words(typed)) == len(words(understood)) else understood).split())[
        :LONGEST_WORDING
    ]


def open_turns(session: Session) -> int:
    return session.exec(select(func.count()).where(_IS_OPEN)).one()


def commonest(session: Session, limit: int, skip: int = 0) -> list[Group]:
    sizes = select(ReviewItem.group_id, func.count()).where(_IS_OPEN, col(ReviewItem.group_id).is_not(None))
    ranked = sizes.group_by(col(ReviewItem.group_id)).order_by(func.count().desc(), col(ReviewItem.group_id).desc())
    rows = session.exec(ranked.offset(skip).limit(limit)).all()
    return [found for number, size in rows if number and (found := _group(session, number, size, shown=8)).latest]


def group(session: Session, number: int) -> Group | None:
    size = session.exec(select(func.count()).where(_IS_OPEN, ReviewItem.group_id == number)).one()
    return _group(session, number, size, shown=20) if size else None


def flag(session: Session, turn_id: int) -> int:
    """Queue a turn that nobody complained of, and return its group."""
    item = session.get(ReviewItem, turn_id) or ReviewItem(turn_id=turn_id, reason="flagged")
    item.correction_id, item.group_id = None, item.group_id or turn_id
    session.add(item)
    return item.group_id


def settle(
    session: Session, number: int, up_to: int, correction: Correction, left_out: Sequence[LoggedTurn] = ()
) -> None:
    """`up_to` is the newest turn that the operator saw. Those left out stay open, each as a group of its own."""
    session.add(correction)
    session.flush()
    if not join(session, number, up_to, correction):
        raise AskwellError("Someone has already settled these questions.")
    for turn in left_out:
        session.exec(
            update(ReviewItem).where(col(ReviewItem.turn_id) == turn.id).values(correction_id=None, group_id=turn.id)
        )


def join(session: Session, number: int, up_to: int, correction: Correction) -> int:
    seen = update(ReviewItem).where(_IS_OPEN, col(ReviewItem.group_id) == number, col(ReviewItem.turn_id) <= up_to)
    return session.exec(seen.values(correction_id=correction.id)).rowcount


def supersede(session: Session, old: int, correction: Correction) -> None:
    session.add(correction)
    session.flush()
    session.exec(update(ReviewItem).where(col(ReviewItem.correction_id) == old).values(correction_id=correction.id))
    if not undo(session, old):
        raise AskwellError("Someone has already changed this correction.")


def undo(session: Session, correction_id: int) -> bool:
    """Its turns return to the queue."""
    return bool(session.exec(delete(Correction).where(col(Correction.id) == correction_id)).rowcount)


def _group(session: Session, number: int, size: int, shown: int) -> Group:
    items = select(LoggedTurn, ReviewItem.reason).join(ReviewItem).where(_IS_OPEN, ReviewItem.group_id == number)
    return Group(number, size, list(session.exec(items.order_by(col(ReviewItem.turn_id).desc()).limit(shown))))
