"""A column's type and unit, from all of its cells together."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from core.files.blocks import SEVERAL
from core.text.calendar import NUMERIC, find_date, says_day_first
from core.text.quantities import CURRENCY_SIGNS
from core.text.units import convert, unit_named
from core.text.words import fold
from graph.tables import Column, Kind, Term

_BLANK = {"", "-", "–", "—", "?", "n/a", "#n/a", "null", "nan", "н/д"}
_BLANK |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#дел/0!", "#знач!", "#ссылка!", "#н/д"}
_FLAGS = dict.fromkeys(("yes", "y", "true", "да", "есть", "✓"), 1.0) | dict.fromkeys(("no", "n", "false", "нет"), 0.0)
_FREE = {"free", "none", "бесплатно", "нет"}
CURRENCIES = CURRENCY_SIGNS | {
    word: code
    for code, words in (
        ("USD", "usd dollar dollars долларов"), ("GBP", "gbp pound pounds quid"), ("EUR", "eur euro euros евро"),
        ("RUB", "rub руб р рублей рубля рубль"),
    )
    for word in words.split()
}  # fmt: skip
_NUMBER = re.compile(
    rf"(?P<minus>[-−–(])?(?P<sign>[{''.join(CURRENCY_SIGNS)}]|(?:usd|eur|gbp) )? ?(?P<late>[-−+])?"
    r"(?P<digits>\d{1,3}(?:[ ,.'’]\d{3})+(?:[.,]\d+)?|\d*[.,]\d+|\d+)(?P<power>e[-+]?\d\d?)?\)?"
    r"(?:st|nd|rd|th)? ?(?P<unit>[^\d\s(\[*:–-][^\d\s(\[*]{0,9}2?(?: [a-zа-я]{1,6}){0,2})?(?: ?[(\[].*|\*+)?"
)
_DECIMAL_COMMA = re.compile(r"\d,(?:\d\d?|\d{4,})(?![\d,.])|\.\d{3},\d|\d\.\d{3}\.\d{3}\b|\b0,\d")
_TIME = re.compile(r"(\d\d?)(?:[:.](\d\d))?(?::\d\d)? ?([ap])\.?m\.?|(\d\d?):(\d\d)(?::\d\d)?")
_IDENTIFIER = re.compile(
    r"\b(?:id|sku|code|phone|tel|zip|postcode|isbn|ean|код|артикул|телефон)\b|[№#] \w+а$|^номер |\w (?:no\.?"
    r"|number|#)$",
    re.IGNORECASE,
)
_EXCEL_EPOCH = date(1899, 12, 30)
_MOSTLY, _SAMPLE = 0.7, 300


def has_decimal_commas(cells: Sequence[str]) -> bool:
    return any(_DECIMAL_COMMA.search(cell) and _NUMBER.fullmatch(fold(cell)) for cell in cells[:_SAMPLE])


def typed_column(name: str, cells: Sequence[str], decimal_comma: bool) -> Column:
    """`decimal_comma` is the habit of the whole sheet, which settles 1,234 and 1.234."""
    written = [
        text
        for text in dict.fromkeys(part for cell in cells for part in cell.split(SEVERAL))
        if fold(text) not in _BLANK
    ]
    kind, read, unit, note = _typed(name, [fold(text) for text in written], decimal_comma)
    terms = {text: read.get(fold(text), fold(text)) for text in written}
    shown = {term: text for text, term in reversed(terms.items())}
    if kind != "text" and (odd := [text for text, term in terms.items() if isinstance(term, str)]):
        note = f"{odd[0]!r} is not a {kind}, and is left out of comparisons and sums"
    values = {cell: tuple(terms[part] for part in cell.split(SEVERAL) if part in terms) for cell in set(cells)}
    return Column(name, kind, [values[cell] for cell in cells], shown, unit, note)


def clock_minutes(text: str) -> float | None:
    if not (found := _TIME.fullmatch(text)):
        return None
    hours = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[4])
    return 60.0 * hours + int(found[2] or found[5] or 0)


def _typed(name: str, texts: list[str], decimal_comma: bool) -> tuple[Kind, dict[str, Term], str, str]:
    def mostly(test: Callable[[str], object]) -> bool:
        return sum(bool(test(text)) for text in texts[:_SAMPLE]) >= _MOSTLY * len(texts[:_SAMPLE]) > 0

    if texts and set(texts) <= _FLAGS.keys():
        return "yes/no", dict(_FLAGS), "", ""
    if mostly(_TIME.fullmatch):
        return "time", {text: minutes for text in texts if (minutes := clock_minutes(text)) is not None}, "", ""
    if mostly(lambda text: len(text) < 40 and (find_date(text, day_first=True) or find_date(text, day_first=False))):
        return _dates(texts)
    if (
        re.search(r"\bdate\b|\bдата\b", fold(name))
        and texts
        and all(re.fullmatch(r"[2-5]\d{4}", text) for text in texts)
    ):
        return "date", {text: float(f"{_EXCEL_EPOCH + timedelta(int(text)):%Y%m%d}") for text in texts}, "", ""
    is_code = _IDENTIFIER.search(name.replace("_", " ")) or any(re.match(r"0\d\d", text) for text in texts[:_SAMPLE])
    if (
        not is_code
        and mostly(lambda text: _NUMBER.fullmatch(text) or text in _FREE or re.fullmatch(r"\d+[-–]\d", text))
        and any(map(_NUMBER.fullmatch, texts))
    ):
        if not decimal_comma and (grouped := _perhaps_thousands(texts)):
            if not any(text.endswith("0") for text in grouped):  # nobody pads some numbers with zeros and not others
                return (
                    "text",
                    {},
                    "",
                    f"the point in {grouped[0]} could mark decimals or thousands; write thousands without it",
                )
            decimal_comma = True
        return _numbers(
            name, texts, decimal_comma and not any(re.search(r"\d\.\d\d?(?![\d.,])", text) for text in texts)
        )
    return "text", {}, "", ""


def _perhaps_thousands(texts: list[str]) -> list[str]:
    """Such as 1.200, in a column of whole numbers in the hundreds."""
    digits = [found["digits"] for text in texts[:_SAMPLE] if (found := _NUMBER.fullmatch(text))]
    grouped = [one for one in digits if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", one)]
    rest = set(digits) - set(grouped)
    return grouped if all(re.fullmatch(r"\d{1,3}", one) for one in rest) and any(len(one) == 3 for one in rest) else []


def _dates(texts: list[str]) -> tuple[Kind, dict[str, Term], str, str]:
    numeric = list(filter(None, map(NUMERIC.search, texts)))
    orders = {says_day_first(found) for found in numeric} - {None}
    if numeric and len(orders) != 1:
        return "text", {}, "", f"{numeric[0][0]} could have the day or the month first; write dates as 2026-04-30"
    days = {text: found[0] for text in texts if (found := find_date(text, day_first=next(iter(orders), None)))}
    return "date", {text: float(day.year * 10_000 + day.month * 100 + day.day) for text, day in days.items()}, "", ""


def _numbers(name: str, texts: list[str], decimal_comma: bool) -> tuple[Kind, dict[str, Term], str, str]:
    read: dict[str, Term] = dict.fromkeys(_FREE, 0.0)
    matches = {text: found for text in texts if (found := _NUMBER.fullmatch(text))}
    units = {text: _unit((found["sign"] or "").strip(), found["unit"] or "") for text, found in matches.items()}
    said = re.findall(r"[^\W\d_]+|[^\w\s]", fold(name))
    in_name = [
        word
        for word in said[1:] or said
        if word in CURRENCIES or (unit_named(word) and (said[1:] or word.endswith("s")))
    ]
    usual = Counter(filter(None, units.values())).most_common(1)
    unit = usual[0][0] if usual else _unit("", in_name[0]) if in_name else ""
    for text, found in matches.items():
        digits = re.sub(r"[ '’.]" if decimal_comma else r"[ '’,]", "", found["digits"]).replace(",", ".")
        if digits.count(".") > 1:
            continue
        value: float | None = float(digits + (found["power"] or "")) * (
            -1 if found["minus"] or found["late"] in ("-", "−") else 1
        )
        if units[text] not in ("", unit):
            value = convert(value or 0, units[text], unit) if unit_named(unit) and unit_named(units[text]) else None
        if value is None:
            return "text", {}, "", f"it mixes {unit} and {units[text]}, so it is not compared or added up"
        read[text] = value
    return "number", read, unit, ""


def _unit(sign: str, word: str) -> str:
    word = word.rstrip(".")
    if sign:
        return f"{CURRENCIES[sign]} {word}".strip()
    return unit_named(word) or CURRENCIES.get(word) or word.removesuffix("s")
