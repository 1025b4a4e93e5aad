import calendar
import re
from datetime import date, datetime, timedelta

from core.text import packs
from core.text.calendar import NO_YEAR, find_date
from core.text.quantities import NUMBER_WORDS, number_value
from core.text.units import unit_named
from solver.frame import TOO_LARGE, Message, Parameter, Say, Solution, Task, UnsolvableError, Words, said

_DAY = f"(?:@|{said('today')})"
_SPAN = rf"(?P<count>\d{{1,6}}|{'|'.join(NUMBER_WORDS)}) (?P<unit>\w+)"
_FORMS = [
    (kind, re.compile(rf"\W*{form.pattern}\W*", re.IGNORECASE))
    for kind in ("between", "later", "earlier", "weekday")
    for form in packs.patterns(f"solver.days_{kind}", day=_DAY, span=_SPAN, asking=said("asks_for_a_date"))
]
_WEEKDAYS = [Message(f"task_weekday_{day}") for day in range(1, 8)]
_FROM_TO = Message("task_dates_from_to")
_MOVED = Words("{first} {sign} {count} {unit} = {last}")
_FALLS_ON = Message("task_dates_falls_on")

Terms = tuple[str, dict[str, str], list[date]]


class _Date(Words):
    def in_(self, say: Say) -> str:
        [layout, *_] = packs.entries("solver.date_format", say.language) or packs.entries("solver.date_format")
        return layout.format(self._values["day"])


def _terms(text: str) -> Terms | None:
    today, days = datetime.now().astimezone().date(), list[date]()
    while found := find_date(text):
        day, start, end = found
        days.append(
            day if day.year != NO_YEAR else _months_on(day, 12 * ((days[-1] if days else today).year - NO_YEAR))
        )
        if (
            day.year == NO_YEAR
            and (days[1:] or re.search(said("until"), text[:start]))
            and days[-1] < (days[0] if days[1:] else today)
        ):
            days[-1] = _months_on(days[-1], 12)
        text = f"{text[:start]}@{re.sub(said('after_a_year'), '', text[end:])}"
    for kind, pattern in _FORMS:
        match = pattern.fullmatch(text)
        allowed = ("day", "week") if kind == "between" else ("day", "week", "month", "year")
        if match and len(days) == text.count("@") and unit_named(match.groupdict().get("unit", "day")) in allowed:
            return kind, match.groupdict(), [*days, today]
    return None


def _solve(terms: Terms) -> Solution:
    kind, parts, days = terms
    if kind == "weekday":
        name = _WEEKDAYS[days[0].weekday()]
        return Solution(name, [_FALLS_ON(number=days[0].isoweekday())])
    unit = unit_named(parts["unit"])
    if kind == "between":
        first, last = sorted(days[:2])
        count = (last - first).days
        return Solution(
            str(count) if unit == "day" else f"{count / 7:.4g}", [_FROM_TO(first=first, last=last, days=count)]
        )
    count = int(number_value(parts["count"].lower())) * (1 if kind == "later" else -1)
    try:
        moved = (
            days[0] + timedelta(count * (7 if unit == "week" else 1))
            if unit in ("day", "week")
            else _months_on(days[0], count * (12 if unit == "year" else 1))
        )
    except (OverflowError, ValueError):
        raise UnsolvableError(TOO_LARGE(limit=date.max)) from None
    step = _MOVED(first=days[0], sign="+" if count >= 0 else "-", count=abs(count), unit=parts["unit"], last=moved)
    return Solution(
        _Date("", day=moved),
        [step, _WEEKDAYS[moved.weekday()]],
    )


def _months_on(day: date, months: int) -> date:
    """31 January and a month is the last day of February."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


TASK = Task(said("lengths_of_time"), [Parameter("terms", _terms)], _solve, order=3)
