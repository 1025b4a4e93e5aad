"""Kinds of value that are known by their shape."""

import re

from core.text import packs

_MONTH = rf"{packs.any_of(month for months in packs.entries('dates.months') for month in months)}\.?"
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:(?:19|20)\d\d|\d\d(?![\d:]))"

DATE = re.compile(
    rf"(?<![\d/.-])(?:{_DAY}([/.-]){_DAY}\1{_YEAR}(?![/-])|(?:19|20)\d\d([/.-])[01]?\d\2{_DAY}"
    rf"|{_DAY}[ /-]?{_MONTH}[ /,-]*{_YEAR}|\b{_MONTH} {_DAY},? ?(?:19|20)\d\d)",
    re.IGNORECASE,
)
TIME = re.compile(r"(?<![\d:])[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?: ?[ap]m\b)?", re.IGNORECASE)
MONEY = re.compile(
    r"(?:[$£€₽¥] ?)?(?<![\d.,/])(?:\d{1,3}(?:,\d{3})+\.|\d{1,3}(?: \d{3})+,|\d+[.,])\d\d(?![\d%/]|[.,]\d)"
    r"|[$£€₽¥] ?\d[\d,]*"
)
PHONE = re.compile(r"(?<![\w/.])[+(]*\d[\d ()-]{7,16}\d")
# The lookbehinds keep it linear.
EMAIL = re.compile(r"(?<![\w.+-])(?<!\w')[\w.+-]+(?:'[\w.+-]+)?@[\w-]+(?:\.[\w-]+)+")
CODE = re.compile(
    r"\b(?:[A-Za-z]{1,5}[-_]?\d+[A-Za-z]?|0x[\dA-Fa-f]+|[A-Z]+(?:_[A-Z]+)+)\b"
    + "".join(rf"|(?i:(?<={word} ))\d+" for word in sorted(packs.listed("words.before_a_code")))
)
