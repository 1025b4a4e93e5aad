"""Words, stems and function words."""

import re
from functools import lru_cache

import Stemmer

from core.text import packs
from core.text.frequency import word_language
from core.text.letters import fold as fold

# Chinese and Japanese are written without spaces, so each character stands alone.
HAN = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][^\W_{HAN}]+)?")
CYRILLIC = re.compile("[\u0400-\u04ff]")

NEGATIONS = packs.listed("words.negations")
FUNCTION_WORDS = packs.listed("words.function") | NEGATIONS


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def content_words(text: str) -> list[str]:
    found = words(text)
    small = _lookalikes_among(found)
    return [word for word in found if word not in FUNCTION_WORDS and word not in small]


def _lookalikes_among(found: list[str]) -> set[str]:
    """ "El" is a function word beside another of Spanish, and part of a name in "flights to El Paso"."""
    small: set[str] = set()
    for language in packs.languages():
        if lookalikes := packs.listed("words.lookalikes", language):
            present = lookalikes.intersection(found)
            rivals = packs.listed("words.function", packs.DEFAULT).intersection(found)
            if len(present) > max(1, len(rivals)) or not packs.listed("words.function", language).isdisjoint(found):
                small |= present
    return small


def subject_words(question: str) -> list[str]:
    """A question's content words, less those that only say what kind of answer is wanted."""
    return content_words(packs.pattern("words.asking_phrases").sub(" ", fold(question)))


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and is cheap to make.
    name = packs.topic("words", word_language(word)).get("stemmer")
    return (Stemmer.Stemmer(name, 0).stemWord(word) if name else word).replace("'", "")


def is_inflected(word: str) -> bool:
    """Whether it is of a language in which even names change their endings."""
    return any(packs.entries("words.inflects_names", word_language(word)))


def stems(text: str) -> list[str]:
    """The stems of the content words."""
    return [stem(word) for word in content_words(text)]


def is_negated(text: str) -> bool:
    return not NEGATIONS.isdisjoint(words(text))
