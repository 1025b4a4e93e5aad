"""Entities that need no examples. Their names are Duckling's, which Rasa projects already use."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time

from core.text.quantities import CURRENCY_SIGNS, DIGITS, NUMBER_WORDS, number_value
from core.text.words import fold
from nlu.entities.dates import Day, days
from nlu.entities.times import Clock, clocks
from nlu.parse import Entity

NUMBER, DATE, TIME, MONEY, EMAIL, PHONE = "number", "date", "time", "amount-of-money", "email", "phone-number"
_ALIASES = {"phone": PHONE, "telephone": PHONE, "mobile": PHONE, "mail": EMAIL, "day": DATE, "money": MONEY}
_CURRENCY_WORDS = {
    "USD": r"usd|dollars?|bucks?|доллар\w*",
    "GBP": r"gbp|pounds?|quid|фунт\w*",
    "EUR": r"eur|euros?|евро",
    "RUB": r"rub|ro?ubles?|руб\w*|р",
    "INR": r"inr|rupees?",
}
_SCALES = {"hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6, "тыс": 1000, "млн": 10**6, "миллион": 10**6}
_NUMBER_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_SCALE = r"(?:hundred|thousand|million|k|тыс(?:яч[аиу]?)?|млн|миллион\w*)\b"
_AMOUNT = (
    rf"(?:(?:{DIGITS})(?: ?{_SCALE})?|(?:{_NUMBER_WORD}|(?:a )?(?!k){_SCALE})"
    rf"(?:[ -](?:{_NUMBER_WORD}|{_SCALE})|(?<=hundred) and {_NUMBER_WORD})*)"
)
_SIGN = f"[{''.join(CURRENCY_SIGNS)}]"
_MONEY = re.compile(
    rf"(?P<sign>{_SIGN}) ?(?P<led>{_AMOUNT})"
    rf"|\b(?P<amount>{_AMOUNT}) ?(?P<unit>{_SIGN}|(?:{'|'.join(_CURRENCY_WORDS.values())})\b)"
)
_NUMBER = re.compile(rf"(?<![\w.,/-])-?{_AMOUNT}(?![\w/-])")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"(?<![\w.$£€-])\+?\(?\d[\d ()-]{5,20}\d(?![\w:]|\.\d)")


def builtin_kind(name: str) -> str | None:
    """The built-in entity that a slot or an entity is named after: `phone`, `visit_date`, `email_address`."""
    parts = [part for part in re.split(r"[\W_]+", name.lower()) if part]
    if name == MONEY or parts in ([NUMBER], [NUMBER, "of", *parts[2:]]):
        return MONEY if name == MONEY else NUMBER
    last = next((part for part in reversed(parts) if part not in (NUMBER, "address", "no")), "")
    return _ALIASES.get(last) or (last if last in (DATE, TIME, EMAIL) else None)


def builtin_entities(text: str, today: date, *, duckling_times: bool = False) -> list[Entity]:
    folded = fold(text) if len(fold(text)) == len(text) else text
    emails = [Entity(EMAIL, match[0], *match.span()) for match in _EMAIL.finditer(folded)]
    sums = list(_sums(folded))
    times = [
        Entity(TIME, f"{clock.time:%H:%M}", clock.start, clock.end, additional_info={"clock": clock})
        for clock in clocks(folded)
    ]
    dates = [
        Entity(DATE, str(day.first), day.start, day.end, additional_info={"day": day}) for day in days(folded, today)
    ]
    found: list[Entity] = []
    for entity in (*emails, *sums, *times, *dates, *_phones(folded), *_numbers(folded)):
        if not any(map(entity.overlaps, found)):
            found.append(entity)
    return sorted(_finished(found, today, duckling_times), key=lambda entity: entity.start)


def _finished(found: list[Entity], today: date, duckling_times: bool) -> Iterator[Entity]:
    moments = [entity for entity in found if entity.entity in (DATE, TIME)]
    yield from (entity for entity in found if entity not in moments)
    notes = {key: value for entity in moments for key, value in (entity.additional_info or {}).items()}
    if duckling_times and moments:
        yield _as_duckling(notes.get("day"), notes.get("clock"), today)
    elif not duckling_times:
        for entity in moments:
            day = (entity.additional_info or {}).get("day")
            if not (day and day.until):  # "next week" is no day to book
                yield Entity(entity.entity, entity.value, entity.start, entity.end)


def _as_duckling(day: Day | None, clock: Clock | None, today: date) -> Entity:
    def stamp(first: date) -> str:
        return datetime.combine(first, clock.time if clock else time()).astimezone().isoformat(timespec="milliseconds")

    length = (day.until - day.first).days if day and day.until else 1
    grain = (
        "minute" if clock else "day" if length == 1 else "week" if length == 7 else "month" if length < 32 else "year"
    )
    parts, value = [part for part in (day, clock) if part], stamp(day.first if day else today)
    span = min(part.start for part in parts), max(part.end for part in parts)
    return Entity(TIME, value, *span, additional_info={"type": "value", "value": value, "grain": grain})


def _sums(text: str) -> Iterator[Entity]:
    for match in _MONEY.finditer(text):
        unit, value = match["sign"] or match["unit"], _value(match["led"] or match["amount"])
        code = CURRENCY_SIGNS.get(unit) or next(c for c, words in _CURRENCY_WORDS.items() if re.fullmatch(words, unit))
        yield Entity(MONEY, value, *match.span(), additional_info={"value": value, "unit": code})


def _phones(text: str) -> Iterator[Entity]:
    for match in _PHONE.finditer(text):
        number = re.sub(r"[^\d+]", "", match[0])
        is_amount = re.fullmatch(r"[1-9]\d{0,2}(?: \d{3}){2}|[1-9]0{6,}", match[0])
        if 7 <= len(number.lstrip("+")) <= 15 and not is_amount:
            yield Entity(PHONE, number, *match.span())


def _numbers(text: str) -> Iterator[Entity]:
    for match in _NUMBER.finditer(text):
        is_pronoun = match[0] == "one" and re.search(r"\b(?:the|that|this|which|other|no) $", text[: match.start()])
        is_an_hour = re.search(r"\bat $|\d:$", text[: match.start()]) or re.match(r":\d", text[match.end() :])
        is_an_hour = is_an_hour or re.search(r"(?:day|tomorrow) \d\d?\.\d\d$", text[: match.end()])
        if not is_pronoun and not is_an_hour and len(match[0]) < 60:
            yield Entity(NUMBER, _value(match[0].lstrip("-")) * (-1 if match[0][0] == "-" else 1), *match.span())


def _value(written: str) -> int | float:
    total = current = 0.0
    for token in re.findall(rf"{DIGITS}|[^\W\d]+", written):
        scale = next((size for word, size in _SCALES.items() if token.startswith(word)), None)
        if scale == 100:
            current = (current or 1) * scale
        elif scale:
            total, current = total + (current or 1) * scale, 0
        elif token not in ("a", "and"):
            current += number_value(token)
    total += current
    return int(total) if total.is_integer() else total
