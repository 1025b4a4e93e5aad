"""Alphabets, and the letters that people type interchangeably."""

import re
from functools import cache

from core.text import packs

# The dotted capital is the one letter whose lower case is two characters long.
_FOLDS = {"’": "'", "i\u0307": "i"} | packs.table("words.folds")
_ALPHABETS = {
    language: re.compile(f"[{letters}]", re.IGNORECASE)
    for language in packs.languages()
    for letters in packs.entries("words.letters", language)
}


def fold(text: str) -> str:
    """Lower case, with the letters that people type interchangeably made one. Each character keeps its place."""
    text = text.lower()
    for letter, plain in () if text.isascii() else _FOLDS.items():
        text = text.replace(letter, plain)
    return text


@cache
def written_with(letter: str) -> tuple[str, ...]:
    """The packs' languages that have a letter, the default one first."""
    return tuple(language for language, alphabet in _ALPHABETS.items() if alphabet.match(letter))
