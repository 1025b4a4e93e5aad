"""How common a word is in everyday English or Russian."""

import math
from functools import cache

from core.text.words import CYRILLIC

RARE = 2.9  # just below the least frequent listed word


@cache
def common_words(language: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return {word.replace("ё", "е"): share for word, share in reversed(get_frequency_dict(language, "small").items())}


def zipf(word: str) -> float:
    """The logarithm of a word's uses in a billion: about 7 for "the", 4 for "refund"."""
    share = common_words("ru" if CYRILLIC.match(word) else "en").get(word)
    return math.log10(share) + 9 if share else RARE
