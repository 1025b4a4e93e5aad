"""Corrections that use of the bot suggests. None is live until an operator accepts it."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, func, true, update
from sqlmodel import Session, col, select

from bot.review.anonymous import Names, anonymous
from bot.review.exchanges import Remark, exchanges
from bot.review.questions import lead_up, one_line, wording_of
from bot.review.terms import outcome_of
from bot.store.schema import Conversation, Correction, Handoff, LoggedTurn, ReviewItem, Suggestion, User
from core import limits

_IS_OPEN = col(Suggestion.correction_id).is_(None)
_TURNS_OF_A_HANDOFF, _MEMBERS_READ, _ANSWERS_SHOWN = 200, 100, 3


@dataclass(frozen=True)
class Suggested:
    """Questions that mean the same, with what was said to them."""

    id: int
    size: int
    members: Sequence[Suggestion]  # the newest first

    @property
    def wordings(self) -> list[str]:
        return [wording for wording, _ in Counter(one.wording for one in self.members).most_common()]

    @property
    def origins(self) -> list[str]:
        return sorted({one.origin for one in self.members})

    @property
    def answers(self) -> list[tuple[Suggestion, int]]:
        """The commonest first, and then the newest."""
        newest = {one.answer: one for one in reversed(self.members)}
        counts = Counter(one.answer for one in self.members)
        return [(newest[answer], times) for answer, times in counts.most_common(_ANSWERS_SHOWN)]


def from_vote(session: Session, turn: LoggedTurn, asked: LoggedTurn, helpful: bool) -> None:
    """Each of the closest passages that a user said had helped. They may have followed `asked` after a "more"."""
    theirs = (col(Suggestion.turn_id) == asked.id, col(Suggestion.origin) == "helped")
    session.exec(delete(Suggestion).where(*theirs, _IS_OPEN))
    is_new = (
        helpful and outcome_of(turn) == "closest" and not session.exec(select(Suggestion.id).where(*theirs)).first()
    )
    if is_new and (wording := wording_of(session, asked)):
        for source in reversed(turn.reply["sources"]):
            answer = source["context"] or source["quote"]
            session.add(Suggestion(origin="helped", wording=wording, answer=answer, source=source, turn_id=asked.id))


def from_handoff(session: Session, reply: LoggedTurn) -> None:
    """What operators have written in this handoff so far, for the questions that they were answering."""
    of_it = select(Handoff).where(
        Handoff.conversation_id == reply.conversation_id, Handoff.opened_at <= reply.created_at
    )
    if not (handoff := session.exec(of_it.order_by(col(Handoff.id).desc())).first()):
        return
    since = (LoggedTurn.created_at > handoff.opened_at, col(LoggedTurn.id) <= reply.id)
    during = select(LoggedTurn).where(LoggedTurn.conversation_id == reply.conversation_id, *since)
    first = [turn for turn in lead_up(session, handoff) if outcome_of(turn) != "dialogue"]
    turns = {
        turn.id: turn
        for turn in [*first, *session.exec(during.order_by(col(LoggedTurn.id)).limit(_TURNS_OF_A_HANDOFF))]
    }
    remarks = [
        Remark(number, turn.trace["operator"], turn.trace.get("written", ""), is_staff=True)
        if "operator" in turn.trace
        else Remark(number, "", turn.text, is_staff=False, is_known_question=any(turn is one for one in first))
        for number, turn in turns.items()
        if number
    ]
    user = session.exec(select(User).join(Conversation).where(Conversation.id == reply.conversation_id)).one()
    for question, answer in exchanges(remarks):
        if wording := wording_of(session, turns[question.id]):
            offered = select(Suggestion).where(Suggestion.turn_id == question.id, Suggestion.origin == "handoff")
            one = session.exec(offered).first() or Suggestion(
                origin="handoff", wording=wording, answer="", turn_id=question.id
            )
            one.answer = anonymous(question.text, answer, user.name, Names([]))[1][: limits.MESSAGE_CHARACTERS]
            session.add(one)


def from_chats(session: Session, pairs: Iterable[tuple[str, str]]) -> int:
    """How many were new. An export that is imported again adds only what was said since."""
    known, new = set(session.exec(select(Suggestion.digest))), 0
    for question, answer in pairs:
        if (digest := hashlib.sha256(f"{question}\0{answer}".encode()).hexdigest()[:24]) not in known:
            wording, cut = one_line(question), answer[: limits.MESSAGE_CHARACTERS]
            session.add(Suggestion(origin="export", digest=digest, wording=wording, answer=cut))
            known.add(digest)
            new += 1
    return new


def count(session: Session) -> int:
    return session.exec(select(func.count(col(Suggestion.group_id).distinct())).where(_IS_OPEN)).one()


def ungrouped(session: Session) -> int:
    return session.exec(select(func.count()).where(_IS_OPEN, col(Suggestion.group_id).is_(None))).one()


def commonest(session: Session, limit: int, skip: int = 0) -> list[Suggested]:
    groups = select(Suggestion.group_id).where(_IS_OPEN, col(Suggestion.group_id).is_not(None))
    ranked = groups.group_by(col(Suggestion.group_id)).order_by(func.count().desc(), col(Suggestion.group_id).desc())
    return [
        found
        for number in session.exec(ranked.offset(skip).limit(limit)).all()
        if (found := group(session, number or 0))
    ]


def group(session: Session, number: int) -> Suggested | None:
    within = (_IS_OPEN, Suggestion.group_id == number)
    members = session.exec(
        select(Suggestion).where(*within).order_by(col(Suggestion.id).desc()).limit(_MEMBERS_READ)
    ).all()
    asked = func.count(func.coalesce(Suggestion.turn_id, -col(Suggestion.id)).distinct())
    return Suggested(number, session.exec(select(asked).where(*within)).one(), members) if members else None


def for_turns(session: Session, turn_ids: Collection[int], origin: str) -> Sequence[Suggestion]:
    offered = select(Suggestion).where(_IS_OPEN, Suggestion.origin == origin, col(Suggestion.turn_id).in_(turn_ids))
    return session.exec(offered.order_by(col(Suggestion.id).desc()).limit(_ANSWERS_SHOWN)).all()


def were_asked_by_insiders(session: Session, offered: Sequence[Suggestion]) -> bool:
    """By users who see a restricted folder, so that what an operator told them may not be for everyone."""
    asked = [one.turn_id for one in offered if one.origin == "handoff"]
    return bool(asked) and any(
        trace.get("restricted") for trace in session.exec(select(LoggedTurn.trace).where(col(LoggedTurn.id).in_(asked)))
    )


def settle(
    session: Session, number: int | None, up_to: int, correction: Correction, wordings: Collection[str] = ()
) -> int:
    """One group, or with None all that were imported. With `wordings`, the others stay open."""
    chosen = col(Suggestion.origin) == "export" if number is None else col(Suggestion.group_id) == number
    seen = (
        _IS_OPEN,
        chosen,
        col(Suggestion.id) <= up_to,
        col(Suggestion.wording).in_(wordings) if wordings else true(),
    )
    settled = session.exec(update(Suggestion).where(*seen).values(correction_id=correction.id)).rowcount
    if correction.kind != "dismissal":
        asked = select(Suggestion.turn_id).where(Suggestion.correction_id == correction.id)
        queued = update(ReviewItem).where(col(ReviewItem.correction_id).is_(None), col(ReviewItem.turn_id).in_(asked))
        session.exec(queued.values(correction_id=correction.id))
    return settled


def settle_with_queue(session: Session, correction: Correction) -> None:
    """Those for questions that this correction has just settled in the review queue."""
    asked = select(ReviewItem.turn_id).where(ReviewItem.correction_id == correction.id)
    session.exec(
        update(Suggestion).where(_IS_OPEN, col(Suggestion.turn_id).in_(asked)).values(correction_id=correction.id)
    )
