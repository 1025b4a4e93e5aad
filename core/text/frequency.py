"""How common a word is in everyday English or Russian."""

import gzip
from functools import cache
from importlib.metadata import distribution

import msgpack

from core.text.words import CYRILLIC

RARE = 2.9  # just below the least frequent listed word


@cache
def common_words(language: str) -> dict[str, float]:
    """wordfreq's list, read as its documented bins of a hundredth each. Importing it takes a third of a second."""
    with gzip.open(str(distribution("wordfreq").locate_file(f"wordfreq/data/small_{language}.msgpack.gz"))) as file:
        _header, *bins = msgpack.load(file)
    return {word.replace("ё", "е"): 9 - n / 100 for n in reversed(range(len(bins))) for word in reversed(bins[n])}


def zipf(word: str) -> float:
    """The logarithm of a word's uses in a billion: about 7 for "the", 4 for "refund"."""
    return common_words("ru" if CYRILLIC.match(word) else "en").get(word, RARE)
