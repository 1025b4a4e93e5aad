"""Making new turns and votes searchable, counted and, where they went badly, queued. It is kept off the turn's path."""

import math
from collections import Counter
from datetime import datetime
from typing import Any

from sqlalchemy import delete, insert, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from bot.store.database import Database
from bot.store.schema import Conversation, DailyCount, Feedback, LoggedTurn, ReviewItem, TurnTerm
from core.text.words import stem, words
from generation.wording import CERTAIN_ENOUGH
from nlu.builtin import Builtin

STEPS_PER_DOUBLING = 4  # of the buckets that times are counted in
_LONGEST_TERM = 200
_LOW_CONFIDENCE = 0.5
_ABOUT_THE_LAST_ANSWER = (Builtin.WRONG, Builtin.MORE, Builtin.EXPLAIN)


def word_terms(text: str) -> set[str]:
    return {stem(word[:_LONGEST_TERM]) for word in words(text)}


def fact_term(name: str, value: object) -> str:
    return f"{name}={value}"[:_LONGEST_TERM]


def day_of(time: datetime) -> str:
    return time.astimezone().date().isoformat()


def file_new(database: Database, limit: int = 200) -> bool:
    """Whether more is waiting."""
    with database.read() as session:
        turns = session.exec(
            select(LoggedTurn.id).where(~col(LoggedTurn.filed)).order_by(col(LoggedTurn.id)).limit(limit)
        ).all()
        votes = session.exec(select(Feedback.turn_id).where(~col(Feedback.filed)).limit(limit)).all()
    if turns or votes:
        with database.write() as session:
            counts = _file_turns(database, session, _taken(session, LoggedTurn, LoggedTurn.id, turns))
            counts.update(_file_votes(session, _taken(session, Feedback, Feedback.turn_id, votes)))
            _add_counts(database, session, counts)
    return limit in (len(turns), len(votes))


def _taken(session: Session, table: Any, key: Any, ids: Any) -> list[int]:
    """Those that no other process has filed meanwhile."""
    marked = update(table).where(key.in_(ids), ~table.filed).values(filed=True).returning(key)
    return list(session.connection().execute(marked).scalars())


def _file_turns(database: Database, session: Session, ids: list[int]) -> Counter[tuple[str, str]]:
    earlier = aliased(LoggedTurn)
    previous = select(earlier.created_at).where(
        earlier.conversation_id == LoggedTurn.conversation_id, col(earlier.id) < LoggedTurn.id
    )
    rows = select(
        LoggedTurn, Conversation.user_id, previous.order_by(col(earlier.id).desc()).limit(1).scalar_subquery()
    )
    counts: Counter[tuple[str, str]] = Counter()
    terms, flagged = [], []
    for turn, user_id, last_time in session.exec(rows.join(Conversation).where(col(LoggedTurn.id).in_(ids))):
        day = day_of(turn.created_at)
        terms += [{"term": term, "turn_id": turn.id} for term in _terms(turn, user_id)]
        counts.update((day, name) for name in _counted(turn))
        counts[day, "conversations"] += not last_time or day_of(last_time) != day
        counts[day, "milliseconds"] += round(turn.trace.get("milliseconds", 0))
        if reason := _trouble(turn):
            flagged.append({"turn_id": turn.id, "reason": reason})
    if terms:
        session.connection().execute(insert(TurnTerm), terms)
    if flagged:
        session.connection().execute(database.insert(ReviewItem).on_conflict_do_nothing(), flagged)
    return counts


def _terms(turn: LoggedTurn, user_id: str) -> set[str]:
    channel, _, user = user_id.partition(":")
    band = "low" if turn.confidence < _LOW_CONFIDENCE else "unsure" if turn.confidence < CERTAIN_ENOUGH else "high"
    facts = {"user": user, "channel": channel, "confidence": band}
    facts |= {"route": turn.route, "status": turn.status} | ({"intent": turn.intent} if turn.intent else {})
    said = " ".join([turn.text or turn.reply_text, *(value[:80] for value in turn.reply["values"][:3])])
    return word_terms(said) | {fact_term(name, value) for name, value in facts.items()}


def _counted(turn: LoggedTurn) -> list[str]:
    if "operator" in turn.trace:
        return []
    names = [f"turns={turn.route} {turn.status}", *{f"source={source['file']}" for source in turn.reply["sources"]}]
    if milliseconds := turn.trace.get("milliseconds"):
        names.append(f"time={math.ceil(STEPS_PER_DOUBLING * math.log2(max(1, milliseconds)))}")
    return names


def _trouble(turn: LoggedTurn) -> str | None:
    if turn.status == "error":
        return "error"
    if not turn.text or turn.text.startswith("/") != turn.text.lower().startswith("/ask"):
        return None
    if turn.status == "declined":
        return None if turn.intent in _ABOUT_THE_LAST_ANSWER else "declined"
    return "unsure" if turn.confidence < CERTAIN_ENOUGH and turn.intent != Builtin.WRONG else None


def _file_votes(session: Session, ids: list[int]) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    votes = (
        select(Feedback.turn_id, Feedback.helpful, LoggedTurn.created_at)
        .join(LoggedTurn)
        .where(col(LoggedTurn.id).in_(ids))
    )
    for turn_id, helpful, time in session.exec(votes).all():
        for vote in ("up", "down"):  # a user may change theirs
            term = (col(TurnTerm.term) == fact_term("feedback", vote), col(TurnTerm.turn_id) == turn_id)
            counts[day_of(time), vote] -= session.exec(delete(TurnTerm).where(*term)).rowcount
        vote = "up" if helpful else "down"
        counts[day_of(time), vote] += 1
        session.add(TurnTerm(term=fact_term("feedback", vote), turn_id=turn_id))
        item = session.get(ReviewItem, turn_id)
        if not helpful:
            item = item or ReviewItem(turn_id=turn_id, reason="")
            item.reason = "thumbs down"
            session.add(item)
        elif item and item.reason == "thumbs down":
            session.delete(item)
    return counts


def _add_counts(database: Database, session: Session, counts: Counter[tuple[str, str]]) -> None:
    if rows := [{"day": day, "name": name, "count": count} for (day, name), count in sorted(counts.items()) if count]:
        added = database.insert(DailyCount)
        summed = {"count": DailyCount.count + added.excluded["count"]}
        session.connection().execute(added.on_conflict_do_update(index_elements=["day", "name"], set_=summed), rows)
