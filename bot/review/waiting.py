"""The people who have asked for a person, and why."""

from dataclasses import dataclass

from sqlalchemy import func, true
from sqlmodel import Session, col, select

from bot.review.questions import lead_up
from bot.store.conversations import last_turns
from bot.store.schema import Conversation, Handoff, LoggedTurn, User

_IS_OPEN = col(Handoff.state).in_(("waiting", "active", "ticket"))


@dataclass(frozen=True)
class Waiting:
    handoff: Handoff
    user: User
    lead_up: list[LoggedTurn]
    last: LoggedTurn


def unanswered(session: Session) -> int:
    return session.exec(select(func.count()).where(_IS_OPEN, Handoff.is_unanswered)).one()


def requests(session: Session, limit: int, skip: int = 0, *, only_unanswered: bool = False) -> list[Waiting]:
    """Those who wait for a reply come first, and among them those who are still there."""
    wanted = (_IS_OPEN, col(Handoff.is_unanswered) if only_unanswered else true())
    rows = select(Handoff, User).select_from(Handoff).join(Conversation).join(User).where(*wanted)
    ordered = rows.order_by(col(Handoff.is_unanswered).desc(), col(Handoff.state) == "ticket", col(Handoff.id))
    return [
        Waiting(handoff, user, lead_up(session, handoff), last)
        for handoff, user in session.exec(ordered.offset(skip).limit(limit)).all()
        for last in last_turns(session, handoff.conversation_id, 1)
    ]
