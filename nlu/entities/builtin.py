"""Entities that need no examples. Their names are Duckling's, which Rasa projects already use."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time

from core.text import packs
from core.text.dates import Day, days
from core.text.detection import language_of
from core.text.words import fold
from nlu.entities.contacts import emails, phones
from nlu.entities.numbers import numbers, sums
from nlu.entities.times import clocks
from nlu.parse import Entity, Moment

NUMBER, DATE, TIME, MONEY, EMAIL, PHONE = "number", "date", "time", "amount-of-money", "email", "phone-number"
_MOST_VALUES = 50  # a message with more is a pasted table, and each would be held against all the others


def builtin_kind(name: str) -> str | None:
    """The built-in entity that a slot or an entity is named after: `phone`, `visit_date`, `email_address`."""
    kinds = packs.named_patterns("slots.kinds").items()
    return next((kind for kind, names in kinds if names.search(name_in_words(name))), None)


def name_in_words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(name)))


def builtin_entities(
    text: str, today: date, *, duckling_times: bool = False, language: str | None = None, expected: str | None = None
) -> list[Entity]:
    """The kind that is `expected` is read more freely: "3" is a time in reply to "what time?"."""
    folded, language = fold(text), language or language_of(text) or packs.DEFAULT
    dates = days(folded, today, language, is_expected=expected == DATE)
    called = phones(folded, is_expected=expected == PHONE)
    numbers_to_call = [Entity(PHONE, one.value, one.start, one.end) for one in called]
    found: list[Entity] = []
    for entity in (
        *(Entity(EMAIL, one.value, one.start, one.end) for one in emails(text, is_expected=expected == EMAIL)),
        *(
            Entity(PHONE, one.value, one.start, one.end)
            for one in phones(folded, is_expected=True)
            if expected == PHONE
        ),
        *(Entity(MONEY, money.value, *span, detail=money) for money, span in sums(folded)),
        *_moments(folded, dates, language, is_time_expected=expected == TIME),
        *numbers_to_call,
        *(Entity(NUMBER, value, *span) for value, span in numbers(folded, language)),
    ):
        if len(found) < _MOST_VALUES and not any(map(entity.overlaps, found)):
            found.append(entity)
    moments = [entity for entity in found if entity.entity in (DATE, TIME)]
    if duckling_times and moments:
        found = [*(entity for entity in found if entity not in moments), _as_duckling(moments, today)]
    # "Next week" is no day to book.
    found = [entity for entity in found if not (isinstance(entity.detail, Day) and entity.detail.until)]
    return sorted(found, key=lambda entity: entity.start)


def as_entity(day: Day) -> Entity:
    return Entity(DATE, str(day.first), day.start, day.end, detail=day)


def _moments(text: str, dates: list[Day], language: str, *, is_time_expected: bool) -> Iterator[Entity]:
    """Where two readings overlap the longer holds, so the 12 of "at 12-15 May" is no hour."""
    times = clocks(text, language, is_expected=is_time_expected)
    found = [*(Entity(TIME, f"{one.time:%H:%M}", one.start, one.end) for one in times), *map(as_entity, dates)]
    return iter(sorted(found, key=lambda entity: entity.start - entity.end))


def _as_duckling(moments: list[Entity], today: date) -> Entity:
    day = next((entity.detail for entity in moments if isinstance(entity.detail, Day)), None)
    clock = next((time.fromisoformat(entity.value) for entity in moments if entity.entity == TIME), None)
    length = (day.until - day.first).days if day and day.until else 1
    grain = "minute" if clock else {1: "day", 7: "week", 365: "year", 366: "year"}.get(length, "month")
    value = datetime.combine(day.first if day else today, clock or time()).astimezone().isoformat("T", "milliseconds")
    span = min(entity.start for entity in moments), max(entity.end for entity in moments)
    return Entity(TIME, value, *span, detail=Moment(value, grain))
