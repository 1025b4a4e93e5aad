"""Finding turns in the log, newest first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, Field
from sqlalchemy import func
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from bot.review.terms import Outcome, fact_term, search_terms
from bot.store import term_counts
from bot.store.database import Database
from bot.store.schema import LARGEST_ID, Conversation, Feedback, LoggedTurn, TurnTerm, User
from bot.turn.exchange import Status
from core.answers import Route

Channel = Literal["telegram", "api", "console", "terminal", "jsonl"]
Band = Literal["low", "unsure", "high"]
Vote = Literal["up", "down"]
_Blank = BeforeValidator(lambda value: (value.strip() if isinstance(value, str) else value) or None)
_Day = Annotated[date, Field(ge=date(1971, 1, 1), le=date(9000, 1, 1))]
_LOOKED_AT = 50_000  # turns of the rarest term for one page, so that no mix of filters is slow
_COUNTED = 10_000
_AT_ONCE = 1000


class Filters(BaseModel):
    search: Annotated[Annotated[str, Field(max_length=120)] | None, _Blank] = None
    since: Annotated[_Day | None, _Blank] = None
    until: Annotated[_Day | None, _Blank] = None
    user: Annotated[str | None, _Blank] = None
    channel: Annotated[Channel | None, _Blank] = None
    route: Annotated[Route | None, _Blank] = None
    status: Annotated[Status | None, _Blank] = None
    outcome: Annotated[Outcome | None, _Blank] = None
    source: Annotated[str | None, _Blank] = None
    intent: Annotated[str | None, _Blank] = None
    confidence: Annotated[Band | None, _Blank] = None
    feedback: Annotated[Vote | None, _Blank] = None

    def terms(self) -> set[str]:
        facts = self.model_dump(exclude={"search", "since", "until"}, exclude_none=True)
        channel, _, user = (self.user or "").partition(":")
        named = {"channel": channel, "user": user} if user and channel in get_args(Channel) else {}
        searched = search_terms(self.search) or {self.search} if self.search else set()
        return searched | {fact_term(name, value) for name, value in (facts | named).items()}

    def period(self) -> list[Any]:
        start = [LoggedTurn.created_at >= _midnight(self.since)] if self.since else []
        return start + ([LoggedTurn.created_at < _midnight(self.until + timedelta(days=1))] if self.until else [])


@dataclass(frozen=True)
class Logged:
    turn: LoggedTurn
    user: User
    helpful: bool | None


@dataclass(frozen=True)
class Page:
    found: list[Logged]
    older_than: int | None  # where the search can go on from


def find(session: Session, filters: Filters, limit: int, before: int | None = None) -> Page:
    return _page(session, filters, limit, *_id_range(session, filters, before))


def total(session: Session, filters: Filters) -> tuple[int, bool]:
    """How many turns match, and whether that is all of them: a mix of common terms is counted only so far."""
    terms = filters.terms()
    if not terms:
        return term_counts.by_value(session, "outcome", filters.since, filters.until).total(), True
    if len(terms) == 1 and term_counts.is_counted(term := min(terms)):
        fact, _, value = term.partition("=")
        return term_counts.by_value(session, fact, filters.since, filters.until)[value], True
    low, high = _id_range(session, filters, None)
    matching, floor = _matching(session, terms, low, high, _COUNTED)
    if filters.period():
        matching = matching.where(col(TurnTerm.turn_id).not_in(_strays(session, filters)))
    return session.exec(select(func.count()).select_from(matching.subquery())).one(), floor == low


def find_all(database: Database, filters: Filters) -> Iterator[Logged]:
    """A batch at a time, with no transaction left open between them."""
    with database.read() as session:
        low, high = _id_range(session, filters, None)
    while high:
        with database.read() as session:
            page = _page(session, filters, _AT_ONCE, low, high)
        yield from page.found
        high = page.older_than or 0


def logged(session: Session, ids: list[int]) -> list[Logged]:
    rows = (
        select(LoggedTurn, User, Feedback.helpful)
        .select_from(LoggedTurn)
        .join(Conversation)
        .join(User)
        .outerjoin(Feedback)
    )
    return [
        Logged(*row)
        for row in session.exec(rows.where(col(LoggedTurn.id).in_(ids)).order_by(col(LoggedTurn.id).desc()))
    ]


def _id_range(session: Session, filters: Filters, before: int | None) -> tuple[int, int]:
    if not filters.period():
        return 0, before or LARGEST_ID
    # Ids follow times only nearly, since turns that end together are stored in any order.
    within = select(col(LoggedTurn.id)).where(*filters.period()).limit(_AT_ONCE)
    low = min(filter(None, session.exec(within.order_by(col(LoggedTurn.created_at)))), default=0)
    high = max(filter(None, session.exec(within.order_by(col(LoggedTurn.created_at).desc()))), default=0)
    return low, min(high + 1, before or LARGEST_ID)


def _page(session: Session, filters: Filters, limit: int, low: int, high: int) -> Page:
    key: Any
    if terms := filters.terms():
        key, (query, floor) = col(TurnTerm.turn_id), _matching(session, terms, low, high, _LOOKED_AT)
    else:
        key, floor = col(LoggedTurn.id), low
        query = select(key).where(key >= floor, key < high)
    ids = list(session.exec(query.order_by(key.desc()).limit(limit + 1)))
    older_than = ids[limit - 1] if len(ids) > limit else floor if floor > low else None
    if filters.period():
        ids = list(
            filter(
                None, session.exec(select(LoggedTurn.id).where(col(LoggedTurn.id).in_(ids[:limit]), *filters.period()))
            )
        )
    return Page(logged(session, ids[:limit]), older_than)


def _matching(session: Session, terms: set[str], low: int, high: int, looked_at: int) -> tuple[Any, int]:
    """A query for the ids, and the lowest id that it looks at."""
    spans = {term: _span(session, term, low, high, looked_at) for term in terms}
    rarest, *others = sorted(terms, key=spans.__getitem__)
    floor = spans[rarest][1] if spans[rarest][0] == looked_at else low
    within = (TurnTerm.term == rarest, TurnTerm.turn_id >= floor, TurnTerm.turn_id < high)
    return select(TurnTerm.turn_id).where(*within, *(_has(term, floor, high) for term in others)), floor


def _strays(session: Session, filters: Filters) -> list[int | None]:
    """Turns just outside the period, whose ids may lie inside its range."""
    near, time = select(LoggedTurn.id).limit(_AT_ONCE), col(LoggedTurn.created_at)
    queries = [near.where(time < _midnight(filters.since)).order_by(time.desc())] if filters.since else []
    queries += (
        [near.where(time >= _midnight(filters.until + timedelta(days=1))).order_by(time)] if filters.until else []
    )
    return [number for query in queries for number in session.exec(query)]


def _span(session: Session, term: str, low: int, high: int, looked_at: int) -> tuple[int, int]:
    """How many turns have the term, up to those that are looked at, and the oldest of them."""
    having = select(TurnTerm.turn_id).where(TurnTerm.term == term, TurnTerm.turn_id >= low, TurnTerm.turn_id < high)
    latest = having.order_by(col(TurnTerm.turn_id).desc()).limit(looked_at).subquery()
    count, oldest = session.exec(select(func.count(), func.min(latest.c.turn_id))).one()
    return count, oldest or 0


def _has(term: str, low: int, high: int) -> Any:
    other = aliased(TurnTerm)
    same = (other.term == term, other.turn_id == TurnTerm.turn_id, other.turn_id >= low, other.turn_id < high)
    return select(other.turn_id).where(*same).exists()


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time()).astimezone()
