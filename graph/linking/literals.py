"""The numbers, dates and times in a question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from core.text.calendar import month_named
from core.text.dates import days
from core.text.packs import listed, pattern, table
from core.text.units import convert, unit_named
from core.text.words import fold
from graph.linking.tokens import Token
from graph.loading.formats import CURRENCIES, MULTIPLES, clock_minutes, serial
from graph.tables import Column
from graph.weekdays import weekdays_in

_CLOCK_WORDS, _PARTS_OF_THE_DAY = table("queries.clock_words"), table("queries.parts_of_the_day")


@dataclass(frozen=True)
class Literal:
    start: int
    end: int
    kind: str  # number, time, date, or month and day, which have no year
    low: float
    high: float
    unit: str = ""

    def range_in(self, column: Column) -> tuple[float, float] | None:
        """In the column's own terms, or None where the two cannot be compared."""
        if column.kind == "date":
            years = {term // 10_000 for term in column.extent}
            if self.kind in ("month", "day"):
                return (min(years) * 10_000 + self.low, min(years) * 10_000 + self.high) if len(years) == 1 else None
            if self.kind == "number" and self.is_year:
                return self.low * 10_000, self.high * 10_000 + 1231
        if column.kind == "time" and self.kind == "number" and not self.unit and self.low <= 24:
            hours = self.low + 12 * (60 * self.low < column.extent[0] - 60)
            return 60 * hours, 60 * hours
        if column.kind != self.kind:
            return None
        if not self.unit or self.unit == column.unit.partition(" ")[0]:
            return self.low, self.high
        if self.unit == "pound" and column.unit != "gram" and column.unit != "kilogram":  # money
            return (self.low, self.high) if column.unit[:3] in ("", "GBP") else None
        if not column.unit:
            return None if column.is_years else (self.low, self.high)
        value = convert(self.low, self.unit, column.unit) if unit_named(self.unit) and unit_named(column.unit) else None
        return None if value is None else (value, value)

    @property
    def is_year(self) -> bool:
        return self.kind == "number" and not self.unit and 1500 < self.low < 2100 and self.low.is_integer()


def find_literals(tokens: Sequence[Token], text: str, today: date) -> list[Literal]:
    found: list[Literal] = []
    for literal in (*_dates(tokens, text, today), *_periods(tokens), *_numbers(tokens)):
        if not any(literal.start < other.end and other.start < literal.end for other in found):
            found.append(literal)
    return sorted(found, key=lambda literal: literal.start)


def weekdays_named(token: Token, today: date) -> frozenset[int]:
    """As by "Friday", "weekends" or "tomorrow"."""
    return weekdays_in(token.text) or frozenset(
        day.first.weekday() for day in days(token.text, today) if not day.partial
    )


def _dates(tokens: Sequence[Token], text: str, today: date) -> Iterator[Literal]:
    for day in days(fold(text), today):
        inside = [n for n, token in enumerate(tokens) if day.start <= token.start < day.end]
        if not inside or day.is_any_week or (day.partial and not day.partial.month):
            continue
        first, last = serial(day.first), serial(day.until - timedelta(1) if day.until else day.first)
        if day.partial:  # the table's year, and not the coming one
            first = last = first % 10_000
        yield Literal(inside[0], inside[-1] + 1, "day" if day.partial else "date", first, last)


def _periods(tokens: Sequence[Token]) -> Iterator[Literal]:
    for n, token in enumerate(tokens):
        before, after = tokens[n - 1].text if n else "", tokens[n + 1] if n + 1 < len(tokens) else token
        if hours := next((hours for said, hours in _PARTS_OF_THE_DAY.items() if re.fullmatch(said, token.text)), None):
            yield Literal(n, n + 1, "time", 60.0 * hours[0], 60.0 * hours[1] - 1)
        elif (month := month_named(token.text)) and not pattern("queries.month_that_is_a_verb").search(
            f"{before} {token.text}".strip()
        ):
            year = after.number if after.number and 1500 < after.number < 2100 else 0
            first = year * 10_000 + month * 100.0
            yield Literal(n, n + 1 + bool(year), "date" if year else "month", first, first + 31)
        elif token.number and token.number % 10 == 0 and after.is_a("decade_ending") and after.start == token.end:
            decade = token.number if token.number > 1500 else 1900 + token.number
            yield Literal(n, n + 2, "number", decade, decade + 9)


def _numbers(tokens: Sequence[Token]) -> Iterator[Literal]:
    for n, token in enumerate(tokens):
        following = [other.text for other in tokens[n + 1 : n + 3]] + ["", ""]
        has_half = following[0] in listed("queries.halves_of_the_day")
        if (minutes := clock_minutes(_CLOCK_WORDS.get(token.text, token.text) + following[0] * has_half)) is not None:
            yield Literal(n, n + 1 + has_half, "time", minutes, minutes)
        elif token.number is not None:
            sign = CURRENCIES.get(tokens[n - 1].text, "") if n and not tokens[n - 1].text.isalpha() else ""
            multiplied = following[0] in MULTIPLES and bool(sign or not unit_named(following[0]))
            value, word = token.number * (MULTIPLES[following[0]] if multiplied else 1), following[multiplied]
            unit = "" if sign or not word else unit_named(word) or CURRENCIES.get(word, "")
            has_tail = bool(unit) or word in listed("queries.number_tails")
            yield Literal(n - bool(sign), n + 1 + multiplied + has_tail, "number", value, value, sign or unit)
