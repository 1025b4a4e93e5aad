"""The days that a message means: "Friday", "in two weeks", "12-15 May". What is ambiguous is not guessed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

from core.text import packs
from core.text.calendar import Written, day_number, day_pattern, leftmost, number_among, spelt, written_dates
from core.text.quantities import ALL_NUMBER_WORDS

_SHIFTS = {"last": -1, "this": 0, "next": 1}
_DAYS_IN = {"day": 1, "week": 7}
# "12 May to 10 May" is a slip to ask about, where "1 September to 30 June" runs into the next year.
_SLIP = timedelta(31)
_LEAP_CYCLE = 48  # months


@dataclass(frozen=True)
class Day:
    first: date  # where the text leaves it open, the next such day
    start: int
    end: int
    until: date | None = None  # for a whole week, month or year: the day after it
    partial: Written | None = None  # what was written, if that was no year
    is_any_week: bool = False  # a weekday alone
    closes_range: bool = False

    def after(self, other: date) -> "Day":
        """As the end of something that starts on the `other` day."""
        if self.is_any_week:
            return self._on(other + timedelta((self.first - other).days % 7 or 7))
        return self._on(self._matching(other - _SLIP if self._has_month else other, 1))

    def before(self, other: date) -> "Day":
        """As the start of something that ends on the `other` day."""
        return self._on(self._matching(other + _SLIP if self._has_month else other, -1))

    def looking_back(self, today: date) -> "Day":
        """As the day of something that has happened."""
        back = today - timedelta((today - self.first).days % 7)
        return self._on(back if self.is_any_week else self._matching(today, -1))

    def near(self, other: date) -> "Day":
        return self._on(min((self._matching(other, step) for step in (1, -1)), key=lambda day: abs(day - other)))

    def instead_of(self, other: date, today: date) -> "Day":
        """As a correction: "the 15th" for 14 March 2031 is in that month and year."""
        if self.is_any_week:
            day = other + timedelta(self.first.weekday() - other.weekday())
            return self._on(day if day > today else self.first)
        return self._on(day if (day := self.near(other).first) >= today else self.first)

    def has_just_passed(self, today: date) -> bool:
        """On 4 January, "2 January" is as likely a slip as a day in next year."""
        return self._has_month and timedelta() < today - self._matching(today, -1) <= _SLIP

    @property
    def openness(self) -> int:
        """How many of the month and the year were left out."""
        return (self.partial is not None) + (self.partial is not None and not self._has_month)

    @property
    def _has_month(self) -> bool:
        return bool(self.partial and self.partial.month)

    def _on(self, day: date) -> "Day":
        return replace(self, first=day, partial=None, is_any_week=False)

    def _matching(self, anchor: date, step: int) -> date:
        return (_nearest(self.partial, anchor, step) if self.partial else None) or self.first


def days(text: str, today: date, language: str = packs.DEFAULT, *, is_expected: bool = False) -> list[Day]:
    """`text` is folded. Where a date `is_expected`, "the twelfth" alone is one."""
    day_first = next(iter(packs.entries("dates.day_first", language)), None)
    written = written_dates(text, day_first=day_first, in_chat=True)
    beside = [other for one in written for other in (*_day_before(text, one), *_day_after(text, one))]
    bare = list(_bare_days(text, is_expected))
    for extra in (*beside, *bare, *(other for one in bare for other in _day_after(text, one))):
        written += [] if _overlaps(extra, written) else [extra]
    dated = [day for one in written if (day := _upcoming(one, today))]
    found = leftmost([*dated, *_weekdays(text, today), *_counted(text, today), *_wholes(text, today)])
    kept: list[Day] = []
    for day in found:  # in "Friday 12 March" the weekday only repeats the date
        is_repeat = kept and day in dated and all(one.end != kept[-1].end for one in dated)
        if is_repeat and _joins("repeat").fullmatch(text[kept[-1].end : day.start]):
            day = replace(day, start=kept.pop().start)
        kept.append(day)
    counts = [match for _, match in spelt("counted_from", text)] if kept else []
    return _linked([_shifted(day, text, counts) for day in kept], text, today)


def length_of_stay(text: str) -> tuple[timedelta, int, int] | None:
    """ "Three nights", and its span."""
    for _, match in spelt("stay", text):
        return timedelta(_count(match) * (7 if match.groupdict().get("week") else 1)), *match.span()
    return None


def _linked(found: list[Day], text: str, today: date) -> list[Day]:
    """Each day takes what it lacks from its neighbour: "the 12th to the 15th of May 2031"."""
    for n in range(len(found) - 1):
        one, other = found[n], found[n + 1]
        if _joins("range").fullmatch(text[one.end : other.start]):
            one = one.before(other.first) if one.openness > other.openness else one
            found[n : n + 2] = one, replace(other.after(one.first), closes_range=True)
        elif one.openness > other.openness and other.first >= today and _is_dated(other, text):
            found[n] = one.near(other.first)
        elif other.openness > one.openness and one.first >= today and _is_dated(one, text):
            found[n + 1] = other.near(one.first)
    return found


def _shifted(day: Day, text: str, counts: list[re.Match[str]]) -> Day:
    """ "A week on Friday", "the Friday after next"."""
    if later := packs.pattern("dates.a_week_later").match(text, day.end):
        return Day(day.first + timedelta(7), day.start, later.end())
    for match in counts:
        length = _DAYS_IN.get(_named("dates.units", match["unit"]) or "")
        if length and match.end() + 1 == day.start:
            return Day(day.first + timedelta(_count(match) * length), match.start(), day.end)
    return day


def _is_dated(day: Day, text: str) -> bool:
    return bool(written_dates(text[day.start : day.end], day_first=True, in_chat=True))


def _overlaps(one: Written, others: list[Written]) -> bool:
    return any(one.start < other.end and other.start < one.end for other in others)


def _bare_days(text: str, is_expected: bool) -> Iterator[Written]:
    for language, match in spelt("without_month", text):
        if packs.pattern("dates.after_a_day", language).match(text, match.end()):
            yield Written(match.start("day"), match.end(), day_number(match["day"]))
    for language in packs.languages() if is_expected else ():
        alone = _day_with(language, r"^(?:\w+ )??{article}{day}\W*$").match(text)
        if alone and (alone["ending"] or not alone["day"].isdecimal()):
            yield Written(*alone.span("day"), day_number(alone["day"]))


def _day_before(text: str, dated: Written) -> Iterator[Written]:
    """The 12 of "12-15 May"."""
    for language in packs.languages():
        opening = _day_with(language, r"(?<![\w./:])(?P<all>{day})(?:{join})(?:{weekday},? )?{article}$")
        match = packs.just_before(opening, text, dated.start)
        if match:
            yield Written(*match.span("all"), day_number(match["day"]))


def _day_after(text: str, dated: Written) -> Iterator[Written]:
    """The 15 of "May 12-15". In "14 March - 7" it would be an hour."""
    for language in packs.languages():
        layout = r"(?:{join}){article}(?P<all>{day}(?:,? (?P<year>[12]\d{{3}}))?)(?![\w/]){follows}"
        match = _day_with(language, layout).match(text, dated.end)
        ends_in_its_day = not dated.month or not text[dated.start].isdigit()
        if match and (ends_in_its_day or match["ending"]):
            day = day_number(match["day"])
            month = dated.month and (dated.month + (day < dated.day) - 1) % 12 + 1
            yield Written(*match.span("all"), day, month, int(match["year"]) if match["year"] and month else None)


@cache
def _day_with(language: str, layout: str) -> re.Pattern[str]:
    join = "|".join(packs.pattern(f"dates.{key}", language).pattern for key in ("range", "alternative"))
    article = f"(?:{packs.pattern('dates.before_a_day', language).pattern})?"
    follows = "".join(packs.entries("dates.after_a_day", language))
    day, weekday = day_pattern(language), packs.any_of(packs.listed("dates.weekdays", language))
    return re.compile(layout.format(day=day, join=join, article=article, follows=follows, weekday=weekday))


@cache
def _joins(kind: str) -> re.Pattern[str]:
    join = packs.pattern("dates.range").pattern if kind == "range" else ",? "
    return re.compile(f"(?:{join})(?:{packs.pattern('dates.before_a_day').pattern})?")


def _upcoming(written: Written, today: date) -> Day | None:
    if not written.year:
        day = _nearest(written, today, 1)
        return Day(day, written.start, written.end, partial=written) if day else None
    with suppress(ValueError):  # "February 27-30, 2031"
        return Day(date(written.year, written.month or 0, written.day), written.start, written.end)
    return None


def _nearest(written: Written, anchor: date, step: int) -> date | None:
    """The first date that fits what was written, from the anchor on, forwards or backwards."""
    for shift in range(0, step * (_LEAP_CYCLE + 1), step):
        with suppress(ValueError):
            day = _month_start(anchor, shift).replace(day=written.day)
            if written.month in (None, day.month) and step * (day - anchor).days >= 0:
                return day
    return None


def _weekdays(text: str, today: date) -> Iterator[Day]:
    for _, match in spelt("weekday", text):
        ahead = (number_among("dates.weekdays", match["weekday"]) or 0) - 1 - today.weekday()
        offset = {
            None: ahead % 7 or 7,
            "this": ahead % 7,
            "next": ahead + 7,
            "last": -(-ahead % 7 or 7),
        }[which := _named("dates.which", match.groupdict().get("which"))]
        yield Day(today + timedelta(offset), *match.span(), is_any_week=which is None)


def _counted(text: str, today: date) -> Iterator[Day]:
    for name, offset in packs.table("dates.named").items():
        yield from (Day(today + timedelta(offset), *match.span()) for match in re.finditer(rf"\b(?:{name})\b", text))
    for kind, sign in (("ahead", 1), ("ago", -1)):
        for _, match in spelt(kind, text):
            if length := _DAYS_IN.get(_named("dates.units", match["unit"]) or ""):
                yield Day(today + timedelta(sign * _count(match) * length), *match.span())


def _wholes(text: str, today: date) -> Iterator[Day]:
    for _, match in spelt("whole", text):
        shift, unit = _SHIFTS[_named("dates.which", match["which"]) or "this"], _named("dates.units", match["unit"])
        if unit == "week":
            monday = today + timedelta(7 * shift - today.weekday())
            yield Day(monday, *match.span(), monday + timedelta(7))
        elif unit == "month":
            yield Day(_month_start(today, shift), *match.span(), _month_start(today, shift + 1))
        elif unit == "year":
            yield Day(date(today.year + shift, 1, 1), *match.span(), date(today.year + shift + 1, 1, 1))


def _named(key: str, word: str | None) -> str | None:
    return next((name for name, one in packs.named_patterns(key).items() if word and one.fullmatch(word)), None)


def _count(match: re.Match[str]) -> int:
    count = match.groupdict().get("count") or ""
    return int(count) if count.isdecimal() else ALL_NUMBER_WORDS.get(count, 1)


def _month_start(day: date, shift: int) -> date:
    years, month = divmod(day.month - 1 + shift, 12)
    return date(day.year + years, month + 1, 1)
