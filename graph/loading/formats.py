"""How a column writes its numbers, dates, times or yeses, judged from its cells together."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import islice

from core.text.calendar import NUMERIC, find_date, says_day_first
from core.text.packs import entries, listed, pattern, table
from core.text.quantities import CURRENCY_SIGNS
from core.text.units import convert, unit_named
from core.text.words import fold
from graph.tables import Kind

CURRENCIES = CURRENCY_SIGNS | {
    word: code for pack in entries("tables.currencies") for code, words in pack.items() for word in words.split()
}
MULTIPLES: dict[str, float] = table("tables.multiples")
SAMPLE = 300
_FLAGS = dict.fromkeys(listed("tables.yes"), 1.0) | dict.fromkeys(listed("tables.no"), 0.0)
_SIGN = f"[{''.join(CURRENCY_SIGNS)}]"
_NUMBER = re.compile(
    rf"(?:(?:{pattern('tables.roughly').pattern}) ?)?"
    rf"(?P<minus>[-−–(])?(?P<sign>{_SIGN}|(?:usd|eur|gbp) )? ?(?P<late>[-−+])?"
    r"(?P<digits>\d{1,3}(?:[ ,.'’]\d{3})+(?:[.,]\d+)?|\d*[.,]\d+|\d+)(?P<power>e[-+]?\d\d?)?\)?"
    rf"(?: ?[-–] ?(?(sign){_SIGN}?[\d.,]+|\d[\d.,]*(?= ?[^\d\s.,(\[-])))?\+?"  # a range counts as its lower end
    r"(?:st|nd|rd|th)? ?(?P<unit>[^\d\s(\[*:–-][^\d\s(\[*]{0,9}2?(?: [^\W\d_]{1,6}){0,2})?(?: ?[(\[].*|\*+)?"
)
_DECIMAL_COMMA = re.compile(r"\d,(?:\d\d?|\d{4,})(?![\d,.])|\.\d{3},\d|\d\.\d{3}\.\d{3}\b|\b0,\d")
_TIME = re.compile(r"(\d\d?)(?:[:.](\d\d))?(?::\d\d)? ?([ap])\.?m\.?|(\d\d?):(\d\d)(?::\d\d)?")
_FROM_TO = re.compile(rf"(\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?) ?[-–—] ?({_TIME.pattern})")
_EXCEL_EPOCH = date(1899, 12, 30)
_MOSTLY = 0.7


@dataclass(frozen=True)
class Format:
    kind: Kind = "text"
    read: Callable[[str], float | None] = lambda _: None
    unit: str = ""
    note: str = ""  # why it stays text


class MixedUnitsError(Exception):
    pass


def has_decimal_commas(cells: Iterable[str]) -> bool:
    return any(_DECIMAL_COMMA.search(cell) and _NUMBER.fullmatch(fold(cell)) for cell in islice(cells, SAMPLE))


def clock_minutes(text: str) -> float | None:
    if not (found := _TIME.fullmatch(text)):
        return None
    hours = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[4])
    return 60.0 * hours + int(found[2] or found[5] or 0)


def serial(day: date) -> float:
    return float(day.year * 10_000 + day.month * 100 + day.day)


def format_of(name: str, every: Callable[[], Iterable[str]], decimal_comma: bool) -> Format:
    """`every` gives the column's different texts, folded. `decimal_comma` is the habit of the whole sheet."""
    texts = [text for text in islice(every(), SAMPLE) if text not in listed("tables.not_a_figure")]

    def mostly(test: Callable[[str], object]) -> bool:
        return sum(bool(test(text)) for text in texts) >= _MOSTLY * len(texts) > 0

    if texts and set(texts) <= _FLAGS.keys():
        return Format("yes/no", _FLAGS.get)
    if mostly(lambda text: _start_time(text) is not None):
        return Format("time", _start_time)
    if mostly(lambda text: len(text) < 40 and (find_date(text, day_first=True) or find_date(text, day_first=False))):
        return _dates(every())
    if pattern("tables.date_title").search(name) and texts and all(map(_excel_day, every())):
        return Format("date", _excel_day)
    is_code = pattern("tables.code_title").search(name.replace("_", " ")) or any(
        re.match(r"0\d\d", one) for one in texts
    )
    is_numeric = mostly(
        lambda one: _NUMBER.fullmatch(one) or one in listed("tables.free") or re.fullmatch(r"\d+[-–]\d", one)
    )
    if is_code or not (is_numeric and any(map(_NUMBER.fullmatch, texts))):
        return Format()
    if not decimal_comma and (grouped := _perhaps_thousands(texts)):
        if not any(text.endswith("0") for text in grouped):  # nobody pads some numbers with zeros and not others
            return Format(
                note=f"the point in {grouped[0]} could mark decimals or thousands; write thousands without it"
            )
        decimal_comma = True
    return _numbers(name, texts, decimal_comma and not any(re.search(r"\d\.\d\d?(?![\d.,])", one) for one in every()))


def _start_time(text: str) -> float | None:
    """ "6-7pm" starts at six in the evening, and "11-1pm" in the morning."""
    if not (span := _FROM_TO.fullmatch(text)):
        return clock_minutes(text)
    end = clock_minutes(span[2]) or 0
    starts = [clock_minutes(span[1] + half) for half in (("pm", "am", "") if span[2].endswith("m") else ("",))]
    return next((start for start in starts if start is not None and start <= end), starts[-1])


def _excel_day(text: str) -> float | None:
    return serial(_EXCEL_EPOCH + timedelta(int(text))) if re.fullmatch(r"[2-5]\d{4}", text) else None


def _perhaps_thousands(texts: Sequence[str]) -> list[str]:
    """Such as 1.200, in a column of whole numbers in the hundreds."""
    digits = [found["digits"] for text in texts if (found := _NUMBER.fullmatch(text))]
    grouped = [one for one in digits if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", one)]
    rest = set(digits) - set(grouped)
    return grouped if all(re.fullmatch(r"\d{1,3}", one) for one in rest) and any(len(one) == 3 for one in rest) else []


def _dates(texts: Iterable[str]) -> Format:
    examples = {says_day_first(found): found[0] for found in filter(None, map(NUMERIC.search, texts))}
    orders = examples.keys() - {None}
    if examples and len(orders) != 1:
        example = next(iter(examples.values()))
        return Format(note=f"{example} could have the day or the month first; write dates as 2026-04-30")

    @lru_cache(maxsize=4096)
    def day(text: str) -> float | None:
        found = find_date(text, day_first=next(iter(orders), None))
        return serial(found[0]) if found else None

    return Format("date", lambda text: day(_TIME.sub("", text)))


def _numbers(name: str, texts: Sequence[str], decimal_comma: bool) -> Format:
    said = re.findall(r"[^\W\d_]+|[^\w\s]", fold(name))
    in_name = [
        word
        for word in said[1:] or said
        if word in CURRENCIES or (unit_named(word) and (said[1:] or word.endswith("s")))
    ]
    units = (_unit(found["sign"] or "", found["unit"] or "")[0] for found in map(_NUMBER.fullmatch, texts) if found)
    usual = Counter(filter(None, units)).most_common(1)
    unit = usual[0][0] if usual else _unit("", in_name[0])[0] if in_name else ""
    grouping = str.maketrans(",", ".", " '’.") if decimal_comma else str.maketrans("", "", " '’,")

    def read(text: str) -> float | None:
        if not (found := _NUMBER.fullmatch(text)):
            return 0.0 if text in listed("tables.free") else None
        if (digits := found["digits"].translate(grouping)).count(".") > 1:
            return None
        own, size = _unit(found["sign"] or "", found["unit"] or "")
        value = (
            size * float(digits + (found["power"] or "")) * (-1 if found["minus"] or found["late"] in ("-", "−") else 1)
        )
        if own in ("", unit):
            return value if math.isfinite(value) else None
        if (converted := convert(value, own, unit) if unit_named(unit) and unit_named(own) else None) is None:
            raise MixedUnitsError(f"it mixes {unit} and {own}, so it is not compared or added up")
        return converted

    return Format("number", read, unit)


@lru_cache(maxsize=1024)
def _unit(sign: str, words: str) -> tuple[str, float]:
    """With what the figure is to be multiplied by, as in "£250k". Without a currency, "m" is metres."""
    first, _, rest = words.partition(" ")
    size = MULTIPLES.get(first.rstrip("."), 1) if sign or not unit_named(first) else 1
    words = (words if size == 1 else rest).rstrip(".")
    if sign:
        return f"{CURRENCIES[sign.strip()]} {words}".strip(), size
    return unit_named(words) or CURRENCIES.get(words) or words.removesuffix("s"), size
