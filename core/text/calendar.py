"""Months by name, and dates as tables and tasks write them."""

import re
from datetime import date
from functools import lru_cache

from core.text.words import fold

MONTHS = """jan(?:uary)?|январ[ьяе] feb(?:ruary)?|феврал[ьяе] mar(?:ch)?|март[ае]? apr(?:il)?|апрел[ьяе] may|ма[йяе]
    june?|июн[ьяе] july?|июл[ьяе] aug(?:ust)?|август[ае]? sep(?:t|tember)?|сентябр[ьяе] oct(?:ober)?|октябр[ьяе]
    nov(?:ember)?|ноябр[ьяе] dec(?:ember)?|декабр[ьяе]""".split()
NO_YEAR = 4  # a leap year, so that 29 February is a date

_MONTH, _DAY = rf"(?P<month>{'|'.join(MONTHS)})\b\.?", r"(?P<day>\d\d?)(?:st|nd|rd|th|-?го)?(?![\d:])"
_YEAR = r"(?:[,/ -]+(?P<year>\d{4})|[/-](?P<short>\d\d)\b)?"
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"\b{_DAY}(?: of |[ /-]){_MONTH}{_YEAR}",
        rf"\b{_MONTH} {_DAY}{_YEAR}",
    )
]
NUMERIC = re.compile(
    r"\b(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?:(?P<year>\d{4})|(?P<short>\d\d))\b"
)


@lru_cache(maxsize=1024)
def month_named(word: str) -> int | None:
    return next((number for number, pattern in enumerate(MONTHS, 1) if re.fullmatch(pattern, word)), None)


def find_date(text: str, *, day_first: bool | None = None) -> tuple[date, int, int] | None:
    """The first date and its span. Without `day_first`, 03/04/2026 is not guessed; with dots the day is first."""
    text = fold(text)
    found = min(filter(None, (one.search(text) for one in (*_SPELLINGS, NUMERIC))), key=re.Match.start, default=None)
    if not found:
        return None
    parts = found.groupdict()
    if found.re is NUMERIC:
        first, second = int(parts["first"]), int(parts["second"])
        day_first = day_first if day_first is not None else says_day_first(found)
        if day_first is None and first != second:
            return None
        day, month = (first, second) if day_first else (second, first)
    else:
        day, month = int(parts["day"]), month_named(parts["month"]) or int(parts["month"])
    short = int(parts["short"]) + (2000 if int(parts["short"]) < 60 else 1900) if parts.get("short") else NO_YEAR
    try:
        return date(int(parts["year"] or short), month, day), *found.span()
    except ValueError:
        return None


def says_day_first(numeric: re.Match[str]) -> bool | None:
    if int(numeric["second"]) > 12:
        return False
    return True if int(numeric["first"]) > 12 or numeric["mark"] == "." else None
