"""Numbers as people write them, with the unit that follows or precedes."""

import re
from dataclasses import dataclass

from core.text.words import fold, stem

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
NUMBER_WORDS = (
    {word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
    | {word: 10 * n for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)}
    | {
        word: n
        for n, forms in enumerate(
            """ноль,один одна одно одного одну одной,два две двух двое двоих,три трех трое троих,
            четыре четырех четверо четверых,пять пяти пятеро пятерых,шесть шести шестеро шестерых,семь семи,
            восемь восьми,девять девяти,десять десяти,одиннадцать,двенадцать,тринадцать,четырнадцать,пятнадцать,
            шестнадцать,семнадцать,восемнадцать,девятнадцать,двадцать""".split(",")
        )
        for word in forms.split()
    }
    | {word: 10 * n for n, word in enumerate("тридцать сорок пятьдесят шестьдесят семьдесят".split(), 3)}
    | {"восемьдесят": 80, "девяносто": 90, "сто": 100, "двести": 200, "триста": 300, "пятьсот": 500}
)
DIGITS = r"\d{1,3}(?:[ \u00a0,]\d{3})+(?!\d)(?:[.,]\d{1,2}(?!\d))?|\d+(?:[.,]\d+)?"
CURRENCY_SIGNS = {"$": "USD", "£": "GBP", "€": "EUR", "₽": "RUB", "₹": "INR", "¥": "JPY"}
_SIGN = f"[{''.join(CURRENCY_SIGNS)}]"
_QUANTITY = re.compile(
    r"(?P<clock>\b\d{1,2}(?::\d\d)?(?= ?[ap]\.?m\b)|\b\d{1,2}:\d\d)(?: ?(?P<half>[ap])\.?m\b)?"
    rf"|(?P<sign>{_SIGN} ?)?(?<!\w)(?P<number>{DIGITS}|(?:{'|'.join(NUMBER_WORDS)})\b)"
    rf"(?(sign)|[ -]?(?:(?:working|business|calendar|рабоч\w+|календарн\w+) )?(?P<unit>%|{_SIGN}|[^\W\d]+)?)"
)


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: str  # a stem, a currency sign, "clock" (minutes after midnight), or nothing
    start: int
    end: int


def number_value(written: str) -> float:
    """A comma before exactly three digits groups thousands; any other is a decimal mark."""
    if written in NUMBER_WORDS:
        return NUMBER_WORDS[written]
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
