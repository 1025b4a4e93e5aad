"""Kinds of value that are known by their shape."""

import re

_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя"
    r"|дек)[a-zа-я]*\.?"
)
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
EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
CODE = re.compile(
    r"\b(?:[A-Za-z]{1,5}[-_]?\d+[A-Za-z]?|0x[\dA-Fa-f]+|[A-Z]+(?:_[A-Z]+)+)\b|(?<=[Ee]rror )\d+|(?<=шибка )\d+"
    r"|(?<=[Cc]ode )\d+"
)
