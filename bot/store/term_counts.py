"""How many turns have each fact, by day. They follow the log exactly, so a figure and its list agree."""

from collections import Counter
from datetime import date, datetime
from typing import Any

from sqlalchemy import bindparam, func, update
from sqlmodel import Session, col, select

from bot.store.schema import LoggedTurn, StaleTurn, TermCount, TurnTerm

_SUBTRACT = (
    update(TermCount)
    .where(col(TermCount.term) == bindparam("of"), col(TermCount.day) == bindparam("on"))
    .values(count=TermCount.count - bindparam("fewer"))
)


def day_of(time: datetime) -> str:
    return time.astimezone().date().isoformat()


def is_counted(term: str) -> bool:
    """Facts are, unless they name someone. Words are not."""
    return "=" in term and not term.startswith("user=")


def subtract(session: Session, turn_ids: Any) -> None:
    """Before these turns are deleted."""
    is_stale = select(StaleTurn.turn_id).where(StaleTurn.turn_id == LoggedTurn.id).exists()
    terms = select(TurnTerm.term, LoggedTurn.created_at).join(LoggedTurn)
    rows = session.exec(terms.where(col(LoggedTurn.id).in_(turn_ids), col(TurnTerm.term).contains("="), ~is_stale))
    if counts := Counter((term, day_of(time)) for term, time in rows if is_counted(term)):
        changes = [{"of": term, "on": day, "fewer": count} for (term, day), count in sorted(counts.items())]
        session.connection().execute(_SUBTRACT, changes)


def by_value(session: Session, fact: str, first: date | None, last: date | None = None) -> Counter[str]:
    """For "route", how many turns of these days took each one."""
    period = col(TermCount.day).between((first or date.min).isoformat(), (last or date.max).isoformat())
    totals = select(TermCount.term, func.sum(TermCount.count)).where(col(TermCount.term).startswith(f"{fact}="), period)
    rows = session.exec(totals.group_by(TermCount.term))
    return Counter({term.partition("=")[2]: int(count) for term, count in rows if count})
