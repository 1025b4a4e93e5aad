"""A question's words, and how much it matters that each finds a place."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from core.text.quantities import CURRENCY_SIGNS, NUMBER_WORDS, number_value
from core.text.words import FUNCTION_WORDS, HAN, NEGATIONS, fold, stem

_TOKEN = re.compile(
    rf"\d\d?:\d\d|(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:[.,]\d+)?)(?!\d)|[{HAN}]|[^\W\d_{HAN}]+(?:'t)?|[<>]=?|[%{''.join(CURRENCY_SIGNS)}]"
)
_POSSESSIVE = re.compile(r"'s\b")
# Words that carry a question along and restrict nothing: verbs of having and being somewhere, and padding.
_LIGHT = """give show list find name named call called see look say use used using take bring make made go run pass
cross
    come lie locate located situate found contain include belong hold keep carry offer sell stock serve provide
    receive win won play appear occur happen exist live listed available currently current now today right
    exactly actually usually main official local primary kind type sort all every overall altogether both each other
    ever only just through across within inside along around among between during per table chart sheet data entry
    total number amount count value different distinct various thing stuff item product option one ones time times
    people person someone anything something everything hi hello thanks thank wondering like looking interested buy
    info information details left place did gotten allow allowed friendly thats anywhere
    дайте покажи покажите найди найдите назови назовите список перечисли перечислите все всего весь каждый сейчас
    имеет имеется находится расположен продаете продается бывает штук штуки вид тип товар товары позиций купить
    таблица данные общий один вообще"""
_LIGHT_STEMS = {stem(word) for word in _LIGHT.split()}
# Verbs usually name the relation between two things that the question also names, and a table has only so many.
_VERBS = """speak spoke spoken talk share write wrote written lead led teach taught build built meet met send sent
    bought sold paid born held kept known taken given shown drawn grown drive drove driven ran came went became begin
    began sit sat stand stood touch join visit attend compete earn beat lose lost"""
_VERB_STEMS = {stem(word) for word in _VERBS.split()}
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


def tokenise(text: str) -> list[Token]:
    plain = _POSSESSIVE.sub("  ", fold(text))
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


def keys(text: str) -> tuple[str, ...]:
    """A cell's or a title's words, in the form in which they are compared."""
    return tuple(map(key, _TOKEN.findall(_POSSESSIVE.sub("", fold(text)))))


@lru_cache(maxsize=200_000)
def key(word: str) -> str:
    if not word.isascii() and word[0] < "Ѐ":  # nobody types the accent in "Perú"
        word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() or word
    return stem(word) if word[0].isalpha() else word


def _is_letter(text: str, found: re.Match[str]) -> bool:
    """A grade or a size, as in "band A"."""
    written = text[found.start() : found.end()]
    return len(written) == 1 and written.isupper() and written not in ("IЯ" if found.start() else "IAЯАВУСКОИ")


def _weight(word: str) -> float:
    if word in NEGATIONS:
        return 1
    if word in FUNCTION_WORDS or not word[0].isalnum():
        return 0
    if stem(word) in _LIGHT_STEMS:
        return LIGHT
    return VERB if stem(word) in _VERB_STEMS or re.fullmatch(r"[a-z]{3,}(?:ed|ing)", word) else 1


def _number(word: str) -> float | None:
    is_figure = word[0].isdecimal() and ":" not in word
    return float(number_value(word)) if is_figure or word in NUMBER_WORDS else None
