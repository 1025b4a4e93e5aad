"""Idioms, put in the plain words that the rest of the linking knows."""

import re
from collections.abc import Callable

from core.text.packs import entries, pattern

_IDIOMS = [
    (re.compile(rf"\b(?:{idiom['said']})(?!\w)", re.IGNORECASE), idiom["plain"])
    for pack in entries("queries.idioms")
    for idiom in pack
]
_DENYING_PREFIXES = [
    (re.compile(rf"\b(?:{one['prefix']})([^\W\d]{{4,}})", re.IGNORECASE), one["plain"])
    for one in entries("queries.denying_prefix")
]


def plainly(text: str, is_known: Callable[[str], bool]) -> str:
    if found := pattern("queries.expecting_yes").search(text):  # "isn't it" denies nothing
        text = text[: found.start(found.lastindex or 0)] + text[found.end() :]
    for said, plain in _IDIOMS:
        text = said.sub(plain, text)
    if re.search(r"\d", text):  # "£800 a month" is only a price
        text = pattern("queries.rate").sub("", text)
    for prefixed, plain in _DENYING_PREFIXES:
        for found in reversed(list(prefixed.finditer(text))):
            if is_known(found[1].lower()) and not is_known(found[0].lower()):
                text = f"{text[: found.start()]}{plain} {text[found.start(1) :]}"
    return text
