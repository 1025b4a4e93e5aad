"""Totals from the daily counts."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

from sqlalchemy import func
from sqlmodel import Session, col, select

from bot.review.filing import STEPS_PER_DOUBLING
from bot.store.schema import DailyCount

_IS_SOURCE = col(DailyCount.name).startswith("source=")  # older databases have one for each file and day


@dataclass
class Figures:
    counts: Counter[str] = field(default_factory=Counter)

    @cached_property
    def turns(self) -> dict[tuple[str, ...], int]:
        """By route and status."""
        return {tuple(name.split()): count for name, count in self._named("turns").items()}

    @cached_property
    def answered(self) -> int:
        """Greetings and forms are no answers to a question."""
        return sum(n for (route, status), n in self.turns.items() if status == "answered" and route != "dialogue")

    @cached_property
    def declined(self) -> int:
        """Without the replies that showed the closest passages."""
        return sum(count for (_, status), count in self.turns.items() if status == "declined") - self.counts["closest"]

    @cached_property
    def routes(self) -> Counter[str]:
        routes: Counter[str] = Counter()
        for (route, status), count in self.turns.items():
            routes[route] += count if status in ("answered", "asking") else 0
        return +routes

    @cached_property
    def rates(self) -> dict[str, float | None]:
        return rates(self.answered, self.counts["closest"], self.declined, self.counts["down"])

    @cached_property
    def times(self) -> list[tuple[float, int]]:
        """How many turns took up to each number of milliseconds, and more than the one before."""
        return sorted((2 ** (int(step) / STEPS_PER_DOUBLING), count) for step, count in self._named("time").items())

    def milliseconds(self, quantile: float) -> float | None:
        left = quantile * sum(count for _, count in self.times)
        for bound, count in self.times:
            if (left := left - count) <= 0:
                return bound
        return None

    def _named(self, kind: str) -> dict[str, int]:
        return {name.partition("=")[2]: count for name, count in self.counts.items() if name.startswith(f"{kind}=")}


def rates(answered: int, closest: int, declined: int, down: int) -> dict[str, float | None]:
    """Percentages of the questions."""
    questions = answered + closest + declined
    parts = {"answered": answered, "closest": closest, "declined": declined, "down": min(down, questions)}
    return {name: 100 * part / questions if questions else None for name, part in parts.items()}


def by_day(session: Session, first: date, last: date) -> dict[date, Figures]:
    days = {first + timedelta(days=number): Figures() for number in range((last - first).days + 1)}
    within = col(DailyCount.day).between(first.isoformat(), last.isoformat())
    for day, name, count in session.connection().execute(
        select(DailyCount.day, DailyCount.name, DailyCount.count).where(within, ~_IS_SOURCE)
    ):
        days[date.fromisoformat(day)].counts[name] = count
    return days


def since(session: Session, first: date = date.min) -> Figures:
    totals = select(DailyCount.name, func.sum(DailyCount.count)).where(DailyCount.day >= first.isoformat(), ~_IS_SOURCE)
    return Figures(Counter({name: int(count) for name, count in session.exec(totals.group_by(DailyCount.name))}))
