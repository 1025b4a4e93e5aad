"""Hiding e-mail addresses, phone numbers and card numbers."""

import re
from collections.abc import Iterator
from typing import Any

from core.text.shapes import EMAIL

# Dates and times are matched first, so that they stay, and so that a number beside one is still seen.
_NUMBER = re.compile(
    r"(?P<time>(?<![\d.+-])(?:(?:19|20)\d\d-[01]\d-[0-3]\d|[0-3]?\d[./][0-3]?\d[./](?:19|20)\d\d|\d\d?:\d\d)(?![.-]?\d))"
    r"|\+?\(?\d(?:[\s().‐-–/-]{0,3}\d(?!\d?:\d\d))+"
)
_PHONE_DIGITS, _CARD_DIGITS = 7, 15


def masked(value: Any) -> Any:
    """A text, or every text inside lists and objects."""
    if isinstance(value, dict):
        return {key: masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(masked, value))
    if isinstance(value, int | float) and abs(value) >= 10 ** (_PHONE_DIGITS - 1):  # a phone number in a numeric slot
        return masked(f"{value:.0f}")
    return _NUMBER.sub(_hidden, EMAIL.sub("[email]", value)) if isinstance(value, str) else value


def long_numbers(text: str) -> Iterator[re.Match[str]]:
    return (number for number in _NUMBER.finditer(text) if _hidden(number) != number[0])


def _hidden(number: re.Match[str]) -> str:
    digits = sum(map(str.isdigit, number[0]))
    if number["time"] or digits < _PHONE_DIGITS:
        return number[0]
    return "[card]" if digits >= _CARD_DIGITS else "[phone]"
