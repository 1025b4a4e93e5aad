"""Numbers and sums of money, in digits or in words."""

import re
from collections.abc import Iterator

from core.text import packs
from core.text.quantities import ALL_NUMBER_WORDS, CURRENCY_SIGNS, DIGITS, number_value
from nlu.parse import Money

Span = tuple[int, int]

_SCALES = packs.named_patterns("numerals.scales")
_CURRENCIES = packs.named_patterns("numerals.currencies")
_LONGEST_NUMBER = 60  # characters; a longer one would not fit a float
_WORD = rf"{packs.any_of(ALL_NUMBER_WORDS)}\b"
_SCALE = rf"{packs.any_of(scale.pattern for scale in _SCALES.values())}\b"
_AMOUNT = (
    rf"(?:(?:{DIGITS})(?: ?{_SCALE})?|(?:{_WORD}|(?:(?:{packs.pattern('numerals.article').pattern}) )?(?=\w\w){_SCALE})"
    rf"(?:[ -](?:{_WORD}|{_SCALE})|(?:{packs.pattern('numerals.joins').pattern}){_WORD}){{0,12}})"
)
_SIGN = f"[{''.join(CURRENCY_SIGNS)}]"
_MONEY = re.compile(
    rf"(?P<sign>{_SIGN}) ?(?P<led>{_AMOUNT})"
    rf"|\b(?P<amount>{_AMOUNT}) ?(?P<unit>{_SIGN}|{packs.any_of(one.pattern for one in _CURRENCIES.values())}\b)"
)
_NUMBER = re.compile(rf"(?<![\w.,/-])(?<!\d:)-?{_AMOUNT}(?![\w/-]|:\d)")


def sums(text: str) -> Iterator[tuple[Money, Span]]:
    """`text` is folded."""
    for match in _MONEY.finditer(text):
        unit = match["sign"] or match["unit"]
        code = CURRENCY_SIGNS.get(unit) or next(code for code, words in _CURRENCIES.items() if words.fullmatch(unit))
        if len(match[0]) < _LONGEST_NUMBER:
            yield Money(_value(match["led"] or match["amount"]), code), match.span()


def numbers(text: str, language: str) -> Iterator[tuple[float, Span]]:
    foreign = packs.listed("numerals.lookalikes") - packs.listed("numerals.lookalikes", language)
    for match in _NUMBER.finditer(text):
        counts = not packs.just_before(packs.pattern("numerals.not_a_count"), text, match.end())
        if counts and len(match[0]) < _LONGEST_NUMBER and foreign.isdisjoint(match[0].split()):
            yield _value(match[0].lstrip("-")) * (-1 if match[0][0] == "-" else 1), match.span()


def scale_of(word: str) -> int | None:
    return next((int(size) for size, words in _SCALES.items() if words.fullmatch(f" {word}", 1)), None)


def _value(written: str) -> int | float:
    total = current = 0.0
    for token in re.findall(rf"{DIGITS}|[^\W\d]+", written):
        scale = scale_of(token)
        if scale == 100:
            current = (current or 1) * scale
        elif scale:
            total, current = total + (current or 1) * scale, 0
        elif token[0].isdigit() or token in ALL_NUMBER_WORDS:
            current += number_value(token)
    total += current
    return int(total) if total.is_integer() else total
