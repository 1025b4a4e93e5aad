import calendar
import re
from datetime import date, datetime, timedelta

from core.text.calendar import NO_YEAR, find_date
from core.text.quantities import NUMBER_WORDS, number_value
from core.text.units import unit_named
from solver.frame import TOO_LARGE, Parameter, Solution, Task, UnsolvableError, Words

_DAY = r"(?:@|today|now|сегодня\w*)"
_SPAN = rf"(?P<count>\d{{1,6}}|{'|'.join(NUMBER_WORDS)}) (?P<unit>\w+)"
_OPENING = (
    r"(?:what(?:'?s| is| was| will be)?(?: the)?(?: date| day)?(?: is it| is| was it| was| will it be)?|when is"
    r"|как\w+ (?:дата|число|день)(?: будет| был\w?)?)"
)
_FORMS = [
    (kind, re.compile(rf"\W*{pattern}\W*", re.IGNORECASE))
    for kind, pattern in (
        (
            "between",
            rf"(?:how many|сколько) (?P<unit>\w+) (?:are there |is it |прошло )?(?:between|from|между|с"
            rf"|от) {_DAY} (?:and|to|until|и|по|до) {_DAY}",
        ),
        (
            "between",
            r"(?:how many|сколько) (?P<unit>\w+) (?:is it |are left |left |осталось |прошло )?(?:until|till|to"
            r"|since|до|с) @",
        ),
        ("later", rf"(?:{_OPENING} )?{_SPAN} (?:after|from|после) {_DAY}"),
        ("later", rf"{_OPENING} (?:in|через) {_SPAN}(?: (?:после|от) {_DAY})?"),
        ("later", rf"(?:{_OPENING} )?{_DAY} (?:plus|\+|плюс) {_SPAN}"),
        ("earlier", rf"{_OPENING} {_SPAN} (?:ago|назад|(?:before|до) {_DAY})"),
        ("earlier", rf"(?:{_OPENING} )?{_DAY} (?:minus|-|минус) {_SPAN}"),
        ("weekday", r"(?:(?:what|which) day(?: of the week)? (?:is|was|will be)|какой день недели(?: будет| был)?) @"),
    )
]
_WEEKDAYS = list(map(Words, calendar.day_name, "понедельник вторник среда четверг пятница суббота воскресенье".split()))
_FROM_TO = Words("From {first} to {last} is {days} days.", "С {first} по {last}: {days} дн.")
_MOVED = Words("{first} {sign} {count} {unit} = {last}")
_FALLS_ON = Words("It is day {number} of the week, counting from Monday.", "Это {number}-й день недели.")

Terms = tuple[str, dict[str, str], list[date]]


def _terms(text: str) -> Terms | None:
    today, days = datetime.now().astimezone().date(), list[date]()
    while found := find_date(text):
        day, start, end = found
        days.append(
            day if day.year != NO_YEAR else _months_on(day, 12 * ((days[-1] if days else today).year - NO_YEAR))
        )
        if (
            day.year == NO_YEAR
            and (days[1:] or re.search("until|till|до", text[:start]))
            and days[-1] < (days[0] if days[1:] else today)
        ):
            days[-1] = _months_on(days[-1], 12)
        text = f"{text[:start]}@{re.sub(r'^ ?(?:года|г[.])', '', text[end:])}"
    for kind, pattern in _FORMS:
        match = pattern.fullmatch(text)
        allowed = ("day", "week") if kind == "between" else ("day", "week", "month", "year")
        if match and len(days) == text.count("@") and unit_named(match.groupdict().get("unit", "day")) in allowed:
            return kind, match.groupdict(), [*days, today]
    return None


def _solve(terms: Terms) -> Solution:
    kind, said, days = terms
    if kind == "weekday":
        name = _WEEKDAYS[days[0].weekday()]
        return Solution(name, [_FALLS_ON(number=days[0].isoweekday())])
    unit = unit_named(said["unit"])
    if kind == "between":
        first, last = sorted(days[:2])
        count = (last - first).days
        return Solution(
            str(count) if unit == "day" else f"{count / 7:.4g}", [_FROM_TO(first=first, last=last, days=count)]
        )
    count = int(number_value(said["count"].lower())) * (1 if kind == "later" else -1)
    try:
        moved = (
            days[0] + timedelta(count * (7 if unit == "week" else 1))
            if unit in ("day", "week")
            else _months_on(days[0], count * (12 if unit == "year" else 1))
        )
    except (OverflowError, ValueError):
        raise UnsolvableError(TOO_LARGE(limit=date.max)) from None
    step = _MOVED(first=days[0], sign="+" if count >= 0 else "-", count=abs(count), unit=said["unit"], last=moved)
    return Solution(
        f"{moved.day} {moved:%B %Y}" if said["unit"].isascii() else f"{moved:%d.%m.%Y}",
        [step, _WEEKDAYS[moved.weekday()]],
    )


def _months_on(day: date, months: int) -> date:
    """31 January and a month is the last day of February."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


TASK = Task(r"day|week|month|year|дн[еия]|день|недел|месяц|год|лет", [Parameter("terms", _terms)], _solve, order=3)
