"""Numbers as people write them, with the unit that follows or precedes."""

import re
from dataclasses import dataclass

from core.text import packs
from core.text.words import fold, stem

ALL_NUMBER_WORDS = {
    word: int(value) for table in packs.entries("numerals.words") for value in table for word in table[value].split()
}
# Less those that mean something else in another language, as the Spanish for eleven does.
NUMBER_WORDS = {word: n for word, n in ALL_NUMBER_WORDS.items() if word not in packs.listed("numerals.lookalikes")}
DIGITS = r"\d{1,3}(?:[ \u00a0,]\d{3})+(?!\d)(?:[.,]\d{1,2}(?!\d))?|\d+(?:[.,]\d+)?"
CURRENCY_SIGNS = {"$": "USD", "£": "GBP", "€": "EUR", "₽": "RUB", "₹": "INR", "¥": "JPY"}
_SIGN = f"[{''.join(CURRENCY_SIGNS)}]"
_BEFORE_A_UNIT = packs.pattern("numerals.before_a_unit").pattern
_QUANTITY = re.compile(
    r"(?P<clock>\b\d{1,2}(?::\d\d)?(?= ?[ap]\.?m\b)|\b\d{1,2}:\d\d)(?: ?(?P<half>[ap])\.?m\b)?"
    rf"|(?P<sign>{_SIGN} ?)?(?<!\w)(?P<number>{DIGITS}|(?:{'|'.join(NUMBER_WORDS)})\b)"
    rf"(?(sign)|[ -]?(?:(?:{_BEFORE_A_UNIT}) )?(?P<unit>%|{_SIGN}|[^\W\d]+)?)"
)


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: str  # a stem, a currency sign, "clock" (minutes after midnight), or nothing
    start: int
    end: int


def number_value(written: str) -> float:
    """A comma before exactly three digits groups thousands; any other is a decimal mark."""
    if written in ALL_NUMBER_WORDS:
        return ALL_NUMBER_WORDS[written]
    return float(re.sub(r"[ \u00a0,](?=\d{3}(?!\d))", "", written).replace(",", "."))


def quantities(text: str) -> list[Quantity]:
    found = []
    for match in _QUANTITY.finditer(fold(text)):
        if match["clock"]:
            hour, _, minute = match["clock"].partition(":")
            hours = int(hour) % 12 + 12 * (match["half"] == "p") if match["half"] else int(hour)
            found.append(Quantity(60 * hours + int(minute or 0), "clock", *match.span()))
        else:
            unit = (match["sign"] or "").strip() or stem(match["unit"] or "")
            found.append(Quantity(number_value(match["number"]), unit, *match.span()))
    return found
