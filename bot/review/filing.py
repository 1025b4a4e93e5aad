"""Making new turns and votes searchable, counted and, where they went badly, queued. It is kept off the turn's path."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, insert, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from bot.review import suggestions
from bot.review.questions import asked_in, has_own_words, wording_of
from bot.review.terms import SURE_ENOUGH, fact_term, outcome_of, turn_terms
from bot.store.database import Database
from bot.store.schema import (
    Conversation,
    DailyCount,
    Feedback,
    LoggedTurn,
    ReviewItem,
    StaleTurn,
    TermCount,
    TurnTerm,
    User,
)
from bot.store.term_counts import as_rows, day_of, is_counted

STEPS_PER_DOUBLING = 4  # of the buckets that times are counted in


def file_new(database: Database, limit: int = 200) -> bool:
    """Whether more is waiting."""
    with database.read() as session:
        turns = session.exec(
            select(LoggedTurn.id).where(~col(LoggedTurn.filed)).order_by(col(LoggedTurn.id)).limit(limit)
        ).all()
        votes = session.exec(select(Feedback.turn_id).where(~col(Feedback.filed)).limit(limit)).all()
        stale = session.exec(select(StaleTurn.turn_id).order_by(col(StaleTurn.turn_id).desc()).limit(limit)).all()
    if turns or votes or stale:
        with database.write() as session:
            filing = _Filing(database, session)
            filing.renew([*stale, *votes])
            filing.add_turns(_taken(session, LoggedTurn, LoggedTurn.id, turns))
            filing.add_votes(_taken(session, Feedback, Feedback.turn_id, votes))
            filing.save_counts()
    return limit in (len(turns), len(votes), len(stale))


def _taken(session: Session, table: Any, key: Any, ids: Any) -> list[int]:
    """Those that no other process has filed meanwhile."""
    taken = _locked(session, table, key, key.in_(ids), ~table.filed)
    session.connection().execute(update(table).where(key.in_(taken)).values(filed=True))
    return taken


def _locked(session: Session, table: Any, key: Any, *conditions: Any) -> list[int]:
    """A write that changes nothing locks rows on both databases. SQLite has no FOR UPDATE, nor RETURNING until 3.35."""
    column = getattr(table, "filed", key)
    session.connection().execute(update(table).where(*conditions).values({column: column}))
    return list(session.exec(select(key).where(*conditions)))


class _Filing:
    def __init__(self, database: Database, session: Session) -> None:
        self._database, self._session = database, session
        self._daily: Counter[tuple[str, str]] = Counter()
        self._facts: Counter[tuple[str, str]] = Counter()

    def add_turns(self, ids: Sequence[int]) -> None:
        session, earlier = self._session, aliased(LoggedTurn)
        previous = select(earlier.created_at).where(
            earlier.conversation_id == LoggedTurn.conversation_id, col(earlier.id) < LoggedTurn.id
        )
        rows = select(LoggedTurn, User, previous.order_by(col(earlier.id).desc()).limit(1).scalar_subquery())
        found = session.exec(
            rows.select_from(LoggedTurn)
            .join(Conversation)
            .join(User)
            .where(col(LoggedTurn.id).in_(ids))
            .order_by(col(LoggedTurn.id))
        ).all()
        self._add_terms([(turn, turn_terms(turn, user)) for turn, user, _ in found])
        flagged = []
        for turn, _, last_time in found:
            day = day_of(turn.created_at)
            self._daily.update((day, name) for name in _counted(turn))
            self._daily[day, "conversations"] += not last_time or day_of(last_time) != day
            self._daily[day, "milliseconds"] += round(turn.trace.get("milliseconds", 0))
            if reason := _trouble(turn):
                flagged.append({"turn_id": turn.id, "reason": reason, "wording": wording_of(session, turn)})
            if turn.trace.get("written"):
                suggestions.from_handoff(session, turn)
        if flagged:
            session.connection().execute(self._database.insert(ReviewItem).on_conflict_do_nothing(), flagged)

    def add_votes(self, ids: Sequence[int]) -> None:
        session = self._session
        for turn, helpful in session.exec(
            select(LoggedTurn, Feedback.helpful).join(Feedback).where(col(LoggedTurn.id).in_(ids))
        ).all():
            day = day_of(turn.created_at)
            for vote in (True, False):  # a user may change theirs
                term = (col(TurnTerm.term) == _vote_term(vote), col(TurnTerm.turn_id) == turn.id)
                withdrawn = session.exec(delete(TurnTerm).where(*term)).rowcount
                self._daily[day, "up" if vote else "down"] += (vote == helpful) - withdrawn
                self._facts[day, _vote_term(vote)] -= withdrawn
            self._add_terms([(turn, {_vote_term(helpful)})])
            asked = asked_in(session, turn)
            suggestions.from_vote(session, turn, asked, helpful)
            item = session.get(ReviewItem, asked.id)
            if not helpful:
                item = item or ReviewItem(turn_id=asked.id or 0, reason="", wording=wording_of(session, asked))
                item.reason = "thumbs down"
                session.add(item)
            elif item and item.reason == "thumbs down" and asked is turn:
                session.delete(item)

    def renew(self, ids: Sequence[int]) -> None:
        """Those of these turns that an earlier release filed."""
        session = self._session
        if not (stale := _locked(session, StaleTurn, StaleTurn.turn_id, col(StaleTurn.turn_id).in_(ids))):
            return
        session.exec(delete(StaleTurn).where(col(StaleTurn.turn_id).in_(stale)))
        of_them = col(TurnTerm.turn_id).in_(stale)
        voted = col(TurnTerm.term).in_([_vote_term(True), _vote_term(False)])
        votes = {
            number: {term}
            for number, term in session.exec(select(TurnTerm.turn_id, TurnTerm.term).where(of_them, voted))
        }
        session.exec(delete(TurnTerm).where(of_them))
        rows = select(LoggedTurn, User).select_from(LoggedTurn).join(Conversation).join(User)
        found = session.exec(rows.where(col(LoggedTurn.id).in_(stale))).all()
        self._add_terms([(turn, turn_terms(turn, user) | votes.get(turn.id or 0, set())) for turn, user in found])
        for item, turn in session.exec(
            select(ReviewItem, LoggedTurn).join(LoggedTurn).where(col(LoggedTurn.id).in_(stale))
        ).all():
            item.wording = wording_of(session, turn)

    def save_counts(self) -> None:
        daily = [{"day": day, "name": name, "count": n} for (day, name), n in sorted(self._daily.items()) if n]
        for table, rows in ((DailyCount, daily), (TermCount, as_rows(self._facts))):
            if rows:
                added = self._database.insert(table)
                summed = {"count": added.table.c["count"] + added.excluded["count"]}
                merged = added.on_conflict_do_update(index_elements=list(added.table.primary_key), set_=summed)
                self._session.connection().execute(merged, rows)

    def _add_terms(self, turns: Sequence[tuple[LoggedTurn, set[str]]]) -> None:
        for turn, terms in turns:
            day = day_of(turn.created_at)
            self._facts.update((day, term) for term in terms if is_counted(term))
        if rows := [{"term": term, "turn_id": turn.id} for turn, terms in turns for term in terms]:
            self._session.connection().execute(insert(TurnTerm), rows)


def _vote_term(helpful: bool) -> str:
    return fact_term("feedback", "up" if helpful else "down")


def _counted(turn: LoggedTurn) -> list[str]:
    if "operator" in turn.trace:
        return []
    names = [f"turns={turn.route} {turn.status}", *(["closest"] if outcome_of(turn) == "closest" else [])]
    if milliseconds := turn.trace.get("milliseconds"):
        names.append(f"time={math.ceil(STEPS_PER_DOUBLING * math.log2(max(1, milliseconds)))}")
    return names


def _trouble(turn: LoggedTurn) -> str | None:
    outcome = outcome_of(turn)
    if outcome == "error":
        return outcome
    if not has_own_words(turn):
        return None
    return outcome if outcome in ("declined", "closest") else "unsure" if turn.confidence < SURE_ENOUGH else None
