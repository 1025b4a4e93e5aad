"""Idioms, put in the plain words that the rest of the linking knows."""

import re
from collections.abc import Callable

_IDIOMS = [
    (re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE), plain)
    for pattern, plain in (
        (r"sold out|out of stock|run out", "not in stock"),
        (r"закончил\w+|распродан\w*", "нет в наличии"),
        (r"no\.? of", "number of"),
        (r"whos", "who is"),
        (r"(?:a|per) (?:month|week|night|year|day)(?=\W*$)", ""),
    )
]
_DENYING_PREFIX = re.compile(r"\b(?:un|non-?|не)([^\W\d]{4,})", re.IGNORECASE)


def plainly(text: str, is_known: Callable[[str], bool]) -> str:
    for pattern, plain in _IDIOMS[:-1] if not re.search(r"\d", text) else _IDIOMS:  # "£800 a month" is only a price
        text = pattern.sub(plain, text)

    def denied(found: re.Match[str]) -> str:
        is_denial = is_known(found[1].lower()) and not is_known(found[0].lower())
        return f"{'not' if found[0].isascii() else 'не'} {found[1]}" if is_denial else found[0]

    return _DENYING_PREFIX.sub(denied, text)
