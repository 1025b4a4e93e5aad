"""How common a word is in everyday speech, and so which language it belongs to."""

import gzip
from functools import cache
from importlib.metadata import distribution

import msgpack

from core.text import packs
from core.text.letters import fold, written_with

RARE = 2.9  # just below the least frequent listed word
LEAD_TO_CLAIM = 1  # ten times as common, so that "hotel" stays English and "casa" does not


@cache
def common_words(language: str) -> dict[str, float]:
    """wordfreq's list, read as its documented bins of a hundredth each. Importing it takes a third of a second."""
    try:
        with gzip.open(str(distribution("wordfreq").locate_file(f"wordfreq/data/small_{language}.msgpack.gz"))) as file:
            _header, *bins = msgpack.load(file)
    except FileNotFoundError:  # it has 42 languages
        return {}
    return {fold(word): 9 - n / 100 for n in reversed(range(len(bins))) for word in reversed(bins[n])}


def zipf(word: str) -> float:
    """The logarithm of a word's uses in a billion: about 7 for "the", 4 for "refund"."""
    lists = map(common_words, written_with(word[:1]) or (packs.DEFAULT,))
    return next((listed[word] for listed in lists if word in listed), RARE)


def word_language(word: str) -> str:
    """By the word alone, so that it has one stem in a question and in a passage."""
    usual, *others = written_with(word[:1]) or (packs.DEFAULT,)
    if not others:
        return usual
    rival = max(others, key=lambda language: common_words(language).get(word, 0))
    lead = common_words(rival).get(word, 0) - common_words(usual).get(word, 0)
    return rival if lead > LEAD_TO_CLAIM else usual
