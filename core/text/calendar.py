"""Dates as they are written, in chats, tables and tasks alike. `dates.py` works out which day a chat means."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any, TypeVar

from core.text import packs
from core.text.letters import fold

NO_YEAR = 4  # a leap year, so that 29 February is a date
_YEARS_AHEAD = 20  # a year of two digits that would lie further off is in the last century, as a birthday is

_ISO = re.compile(r"(?<![\w.])(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)")
NUMERIC = re.compile(
    r"(?<![\w./])(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)(?!\w|(?P=mark)\d)"
)
_YEARLESS = re.compile(
    r"(?<![\w./:$£€])(?P<first>\d\d?)(?P<mark>/|\.(?=\d\d))(?P<second>\d\d?)(?![\w/]|[.:]\d| ?[ap]\.?m\b)"
)


@dataclass(frozen=True)
class Written:
    """What a text says of a date, which may be only its day."""

    start: int
    end: int
    day: int
    month: int | None = None
    year: int | None = None


@lru_cache(maxsize=1024)
def month_named(word: str) -> int | None:
    return number_among("dates.months", word)


def find_date(text: str, *, day_first: bool | None = None) -> tuple[date, int, int] | None:
    """The first date that has a month, and its span. With no year given, it is in NO_YEAR."""
    for found in written_dates(fold(text), day_first=day_first):
        return date(found.year or NO_YEAR, found.month or 1, found.day), found.start, found.end
    return None


def written_dates(text: str, *, day_first: bool | None = None, in_chat: bool = False) -> list[Written]:
    """`text` is folded. 03/04 is read if `day_first` or another date tells how, and without a year only `in_chat`."""
    numeric = list(NUMERIC.finditer(text))
    if in_chat:  # where 12-15-30 is the end of a telephone number
        numeric = [match for match in numeric if match["mark"] != "-" or len(match["year"]) == 4]
        hour = re.compile(rf"\b(?:{packs.pattern('dates.before_an_hour').pattern})$")
        numeric += [match for match in _YEARLESS.finditer(text) if not packs.just_before(hour, text, match.start())]
    shown = {says_day_first(match) for match in numeric} - {None}
    order = shown.pop() if len(shown) == 1 and (in_chat or day_first is None) else day_first
    found = [_from_digits(match, order, is_binding=not in_chat and day_first is not None) for match in numeric]
    found += [Written(*match.span(), *map(int, match.group("day", "month", "year"))) for match in _ISO.finditer(text)]
    for _, match in spelt("with_month", text):
        year = _year(match["year"] or (match["short"] if re.match(r"\d+[/-]", match[0]) else None))
        end = match.end() if year or not match["short"] else match.start("short") - 1  # "12 May-15 May"
        found.append(Written(match.start(), end, day_number(match["day"]), month_named(match["month"]), year))
    return leftmost(one for one in found if one and _exists(one))


def says_day_first(numeric: re.Match[str]) -> bool | None:
    if int(numeric["second"]) > 12:
        return False if numeric["mark"] != "." or numeric.re is NUMERIC else None  # 7.30 is a time or a price
    return True if int(numeric["first"]) > 12 or numeric["mark"] == "." else None


def spelt(kind: str, text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each match of each pack's spellings of one kind, with the pack's language."""
    for language in packs.languages():
        for spelling in _spellings(kind, language):
            position = 0
            while match := spelling.search(text, position):  # matches may overlap
                yield language, match
                position = match.start() + 1


def day_pattern(language: str) -> str:
    ordinals = packs.any_of(packs.listed("dates.ordinals", language))
    return rf"(?P<day>\d\d?(?![\d:]|\.\d)|{ordinals})(?P<ending>{packs.pattern('dates.day_ending', language).pattern})?"


def day_number(written: str) -> int:
    return int(written) if written.isdecimal() else number_among("dates.ordinals", written) or 0


def number_among(key: str, word: str) -> int | None:
    """A word's place, from 1, in a list that each pack has."""
    places = (n for listed in packs.entries(key) for n, one in enumerate(listed, 1) if re.fullmatch(one, word))
    return next(places, None)


Spanning = TypeVar("Spanning", bound=Any)


def leftmost(found: Iterable[Spanning]) -> list[Spanning]:
    """Of things with a `start` and an `end` that overlap, the one that starts first, and then the longest."""
    kept: list[Spanning] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        if not kept or kept[-1].end <= one.start:
            kept.append(one)
    return kept


@cache
def _spellings(kind: str, language: str) -> list[re.Pattern[str]]:
    def group(name: str, choices: Iterable[str]) -> str:
        return f"(?P<{name}>{packs.any_of(choices)})"

    counts = (word for forms in packs.table("numerals.words", language).values() for word in forms.split())
    before_a_year = "".join(f"|{one}" for one in packs.entries("dates.before_a_year", language))
    filled = packs.patterns(
        f"dates.{kind}",
        language,
        day=day_pattern(language),
        month=group("month", packs.listed("dates.months", language)) + r"(?![^\W\d])(?:\.(?= ?\d))?",
        year=rf"(?:(?:[,/ -]*{before_a_year})(?P<year>[12]\d{{3}})|[/-](?P<short>\d\d))?",
        weekday=group("weekday", packs.listed("dates.weekdays", language)),
        which=group("which", packs.table("dates.which", language).values()),
        unit=group("unit", packs.table("dates.units", language).values()),
        count=group("count", (r"\d{1,3}", *counts, *packs.entries("dates.one", language))),
    )
    return [re.compile(rf"(?<![\w.:$£€])(?:{one.pattern})(?:(?!\w)|(?=t\d))") for one in filled]


def _from_digits(match: re.Match[str], day_first: bool | None, *, is_binding: bool) -> Written | None:
    first, second, own = int(match["first"]), int(match["second"]), says_day_first(match)
    day_first = day_first if is_binding else own if own is not None else match["mark"] == "." or day_first
    if day_first is None and first != second:
        return None
    day, month = (first, second) if day_first else (second, first)
    return Written(*match.span(), day, month, _year(match.groupdict().get("year")))


def _year(digits: str | None) -> int | None:
    if not digits or len(digits) > 2:
        return int(digits) if digits else None
    latest = datetime.now().astimezone().year + _YEARS_AHEAD
    return latest - (latest - int(digits)) % 100


def _exists(written: Written) -> bool:
    with suppress(ValueError):
        return bool(date(NO_YEAR if written.year is None else written.year, written.month or 0, written.day))
    return False
