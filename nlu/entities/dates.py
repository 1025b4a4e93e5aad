"""Dates in English and Russian. What is ambiguous, such as 03/04, is not guessed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from core.text.calendar import MONTHS
from core.text.quantities import NUMBER_WORDS, number_value

_WEEKDAYS = """mon(?:day)?|понедельник[а]?|пн tue(?:s|sday)?|вторник[а]?|вт wed(?:nesday)?|сред[аыу]|ср
    thu(?:r|rs|rsday)?|четверг[а]?|чт fri(?:day)?|пятниц[аыу]|пт saturday|^sat$|суббот[аыу]|сб
    sunday|^sun$|воскресень[ея]|вс""".split()
_NAMED_DAYS = {
    "day after tomorrow": 2, "послезавтра": 2, "tomorrow": 1, "tmrw": 1, "tomorow": 1, "tommorow": 1, "завтра": 1,
    "today": 0, "tonight": 0, "сегодня": 0, "yesterday": -1, "позавчера": -2, "вчера": -1,
}  # fmt: skip
_MONTH, _WEEKDAY = f"(?P<month>{'|'.join(MONTHS)})", f"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_COUNT = rf"(?P<count>\d{{1,3}}|an?|{'|'.join(NUMBER_WORDS)})"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|-?го|-?е)?"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d))?"
_WHICH = r"(?P<which>next|last|this|следующ\w+|прошл\w+|эт\w+)"


@dataclass(frozen=True)
class Day:
    first: date
    start: int
    end: int
    until: date | None = None  # for a whole week, month or year: the day after it


Period = tuple[date, date | None] | None


def days(text: str, today: date) -> list[Day]:
    """`text` is folded. A day with no year, like a bare weekday, is the next such day."""
    found: list[Day] = []
    for pattern, read in _READERS:
        for match in pattern.finditer(text):
            if any(day.start < match.end() and match.start() < day.end for day in found):
                continue
            try:
                period = read(match, today)
            except ValueError:  # 31 February
                continue
            if period:
                found.append(Day(period[0], *match.span(), period[1]))
    # In "Friday 12 March" the weekday only repeats the date.
    exact = {day.start for day in found if any(map(str.isdigit, text[day.start : day.end]))}
    return sorted(
        (day for day in found if not {day.end + 1, day.end + 2, day.end + 5} & exact), key=lambda day: day.start
    )


def _number_of(patterns: list[str], word: str) -> int:
    return next(number for number, pattern in enumerate(patterns) if re.fullmatch(pattern, word))


def _upcoming(day: int, month: int, year: str | None, today: date) -> Period:
    if year:
        return date(int(year) + 2000 * (len(year) == 2), month, day), None
    return date(today.year + ((month, day) < (today.month, today.day)), month, day), None


def _written(match: re.Match[str], today: date) -> Period:
    month = int(match["month"]) if match["month"].isdecimal() else _number_of(MONTHS, match["month"]) + 1
    return _upcoming(int(match["day"]), month, match["year"], today)


def _slashed(match: re.Match[str], today: date) -> Period:
    first, second = int(match[1]), int(match[2])
    if first != second and max(first, second) <= 12:
        return None
    return _upcoming(max(first, second), min(first, second), match["year"], today)


def _ordinal(match: re.Match[str], today: date) -> Period:
    day = int(match["day"])
    return _month_start(today, day < today.day).replace(day=day), None


def _weekday(match: re.Match[str], today: date) -> Period:
    ahead, shift = _number_of(_WEEKDAYS, match["weekday"]) - today.weekday(), _shift(match["which"])
    if shift < 0:
        return today - timedelta(-ahead % 7 or 7), None
    return today + timedelta(ahead + 7 if shift else ahead % 7 or (0 if match["which"] else 7)), None


def _counted(match: re.Match[str], today: date) -> Period:
    count = 1 if match["count"] in (None, "a", "an") else int(number_value(match["count"]))
    length = 7 if match["unit"].startswith(("week", "недел")) else 1
    return today + timedelta(count * length * (-1 if match[0].endswith(("ago", "назад")) else 1)), None


def _whole(match: re.Match[str], today: date) -> Period:
    shift = _shift(match["which"])
    if match["unit"].startswith(("week", "недел")):
        monday = today + timedelta(7 * shift - today.weekday())
        return monday, monday + timedelta(7)
    if match["unit"].startswith(("month", "месяц")):
        return _month_start(today, shift), _month_start(today, shift + 1)
    return date(today.year + shift, 1, 1), date(today.year + shift + 1, 1, 1)


def _shift(which: str | None) -> int:
    return (which or "").startswith(("next", "следующ")) - (which or "").startswith(("last", "прошл"))


def _month_start(today: date, shift: int) -> date:
    years, month = divmod(today.month - 1 + shift, 12)
    return date(today.year + years, month + 1, 1)


_SPAN = r"(?P<unit>days?|weeks?|день|дня|дней|недел[юиь])"
_READERS: list[tuple[re.Pattern[str], Callable[[re.Match[str], date], Period]]] = [
    (re.compile(rf"(?<![\w./$£€-])(?:{pattern})(?![\w/]|[.:-]\d)"), read)
    for pattern, read in (
        (r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", _written),
        (r"(?<!at )(?P<day>\d{1,2})\.(?P<month>\d\d)(?:\.(?P<year>\d{4}|\d\d))?(?! ?[ap]m)", _written),
        (r"(\d{1,2})/(\d{1,2})(?:/(?P<year>\d{4}|\d\d))?", _slashed),
        (rf"{_DAY} (?:of )?{_MONTH}{_YEAR}", _written),
        (rf"{_MONTH} (?:the )?{_DAY}(?! ?[ap]m){_YEAR}", _written),
        (r"(?<=the )(?P<day>\d{1,2})(?:st|nd|rd|th)(?! (?!at|please|in)\w)", _ordinal),
        ("|".join(_NAMED_DAYS), lambda match, today: (today + timedelta(_NAMED_DAYS[match[0]]), None)),
        (rf"(?:{_WHICH} )?{_WEEKDAY}", _weekday),
        (rf"(?:in|через) (?:{_COUNT} )?{_SPAN}", _counted),
        (rf"{_COUNT} {_SPAN} (?:ago|назад)", _counted),
        (rf"{_WHICH} (?P<unit>week|month|year|недел\w+|месяц\w*|год\w?)", _whole),
    )
]
