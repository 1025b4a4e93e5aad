"""A question's words, and how much it matters that each finds a place."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from core.text.packs import listed, pattern
from core.text.quantities import CURRENCY_SIGNS, NUMBER_WORDS, number_value
from core.text.words import FUNCTION_WORDS, HAN, NEGATIONS, fold, stem

_TOKEN = re.compile(
    rf"\d\d?:\d\d|(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:[.,]\d+)?)(?!\d)|[{HAN}]|[^\W\d_{HAN}]+(?:'t)?|[<>]=?|[%{''.join(CURRENCY_SIGNS)}]"
)
_POSSESSIVE = pattern("queries.possessive")
_LIGHT_STEMS, _VERB_STEMS = ({stem(word) for word in listed(f"queries.{name}")} for name in ("light", "verbs"))
LIGHT, VERB = 0.1, 0.5


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


@dataclass(frozen=True)
class Token:
    text: str
    stem: str
    start: int
    end: int
    weight: float
    number: float | None

    def is_a(self, role: str) -> bool:
        """`role` is a key of the packs' queries.toml."""
        return self.text in listed(f"queries.{role}")


def tokenise(text: str) -> list[Token]:
    plain = _POSSESSIVE.sub(lambda found: " " * len(found[0]), fold(text))
    return [
        Token(
            found[0],
            key(found[0]),
            *found.span(),
            1 if _is_letter(text, found) else _weight(found[0]),
            _number(found[0]),
        )
        for found in _TOKEN.finditer(plain)
    ]


@lru_cache(maxsize=4096)
def keys(text: str) -> tuple[str, ...]:
    """A cell's or a title's words, in the form in which they are compared."""
    return tuple(map(key, _TOKEN.findall(_POSSESSIVE.sub("", fold(text)))))


@lru_cache(maxsize=200_000)
def key(word: str) -> str:
    if not word.isascii() and word[0] < "\u0400":  # nobody types the accent in "Perú"
        word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() or word
    return stem(word) if word[0].isalpha() else word


def keys_listed(name: str) -> set[str]:
    return {key(word) for word in listed(f"queries.{name}")}


def is_inflected(text: str) -> bool:
    """Whether it is in a language whose endings do the work of small words."""
    return bool(pattern("queries.inflected").search(text))


def _is_letter(text: str, found: re.Match[str]) -> bool:
    """A grade or a size, as in "band A"."""
    written = text[found.start() : found.end()]
    is_a_word = written in listed("queries.letters_that_are_words") or (
        not found.start() and written in listed("queries.letters_that_open")
    )
    return len(written) == 1 and written.isupper() and not is_a_word


def _weight(word: str) -> float:
    if word in NEGATIONS:
        return 1
    if word in FUNCTION_WORDS or not word[0].isalnum():
        return 0
    if stem(word) in _LIGHT_STEMS:
        return LIGHT
    return VERB if stem(word) in _VERB_STEMS or pattern("queries.verb_form").fullmatch(word) else 1


def _number(word: str) -> float | None:
    is_figure = word[0].isdecimal() and ":" not in word
    return float(number_value(word)) if is_figure or word in NUMBER_WORDS else None
