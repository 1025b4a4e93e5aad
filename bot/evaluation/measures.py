"""Comparing an answer with the one that was wanted."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable

from core.text.words import fold

_ARTICLES = {"a", "an", "the"}


def tokens(text: str) -> list[str]:
    return [token for token in re.findall(r"\w+", fold(text)) if token not in _ARTICLES]


def f1(got: Iterable[Hashable], wanted: Iterable[Hashable]) -> float:
    ours, theirs = Counter(got), Counter(wanted)
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0


def token_f1(got: str, wanted: str) -> float:
    return f1(tokens(got), tokens(wanted))


def contains(text: str, wanted: str) -> bool:
    """By whole words: "30 days" is not in "130 days"."""
    return f" {' '.join(tokens(wanted))} " in f" {' '.join(tokens(text))} "
