"""Fractions as people write them: 3/4, 2 1/2, ¾, "two thirds"."""

import re
import unicodedata

from core.text import packs
from core.text.quantities import NUMBER_WORDS
from solver.frame import said

FRACTION = r"(?<![\d.,/^])(?<!\^ )(?:(?P<whole>\d+) )?(?P<above>\d+)/(?P<below>\d+)(?![\d/]|[.,]\d| ?\^)"
_PARTS = packs.table("solver.parts")
_IN_WORDS = re.compile(
    rf"\b(?:({packs.any_of(NUMBER_WORDS)}|\d+|{said('one')})[ -])?({packs.any_of(_PARTS)})\b", re.IGNORECASE
)


def in_figures(text: str) -> str:
    """With every fraction written as 3/4."""

    def figures(found: re.Match[str]) -> str:
        count = (found[1] or "").lower()
        below = next(below for name, below in _PARTS.items() if re.fullmatch(name, found[2], re.IGNORECASE))
        return f"{count if count.isdecimal() else NUMBER_WORDS.get(count, 1)}/{below}"

    def apart(sign: re.Match[str]) -> str:
        return (f"{sign[1]} " if sign[1] else "") + unicodedata.normalize("NFKC", sign[2]).replace("\u2044", "/")

    return _IN_WORDS.sub(figures, re.sub(r"(?:(\d) ?|)([¼-¾⅐-⅞])", apart, text))
