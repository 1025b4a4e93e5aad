"""How many turns have each fact, by day. They follow the log exactly, so a figure and its list agree."""

from collections import Counter
from datetime import date, datetime
from typing import Any

from sqlalchemy import bindparam, func, update
from sqlmodel import Session, col, select

from bot.store.schema import Json, LoggedTurn, StaleTurn, TermCount, TurnTerm

_SUBTRACT = (
    update(TermCount)
    .where(*(getattr(TermCount, name) == bindparam(f"of_{name}") for name in ("fact", "day", "value")))
    .values(count=TermCount.count - bindparam("of_count"))
)


def day_of(time: datetime) -> str:
    return time.astimezone().date().isoformat()


def is_counted(term: str) -> bool:
    """Facts are, unless they name someone. Words are not."""
    return "=" in term and not term.startswith("user=")


def as_rows(counts: Counter[tuple[str, str]]) -> list[Json]:
    """From counts by day and term. They are in order, so that two transactions cannot deadlock."""
    split = ((day, term.partition("="), count) for (day, term), count in sorted(counts.items()) if count)
    return [{"fact": fact, "day": day, "value": value, "count": count} for day, (fact, _, value), count in split]


def subtract(session: Session, turn_ids: Any) -> None:
    """Before these turns are deleted."""
    is_stale = select(StaleTurn.turn_id).where(StaleTurn.turn_id == LoggedTurn.id).exists()
    terms = select(TurnTerm.term, LoggedTurn.created_at).join(LoggedTurn)
    rows = session.exec(terms.where(col(LoggedTurn.id).in_(turn_ids), col(TurnTerm.term).contains("="), ~is_stale))
    if changes := as_rows(Counter((day_of(time), term) for term, time in rows if is_counted(term))):
        session.connection().execute(_SUBTRACT, [{f"of_{name}": row[name] for name in row} for row in changes])


def by_value(session: Session, fact: str, first: date | None, last: date | None = None) -> Counter[str]:
    """For "route", how many turns of these days took each one."""
    period = col(TermCount.day).between((first or date.min).isoformat(), (last or date.max).isoformat())
    totals = select(TermCount.value, func.sum(TermCount.count)).where(TermCount.fact == fact, period)
    return Counter({value: int(count) for value, count in session.exec(totals.group_by(TermCount.value)) if count})
