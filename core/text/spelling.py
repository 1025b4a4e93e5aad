import re
from collections.abc import Container, Iterable, Sequence
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.text import packs
from core.text.frequency import RARE, common_words, word_language, zipf
from core.text.words import WORD, fold, is_inflected, stem

_SHORTHAND = packs.table("words.shorthand")
_CORRECTABLE = re.compile("|".join(f"[{letters}]{{4,}}" for letters in packs.entries("words.letters")))
_EVERYDAY_WORDS = 2500


class Speller:
    """Mends typos towards a bot's own words, and failing that towards everyday ones. Real words are left alone."""

    def __init__(self, vocabulary: Iterable[str]) -> None:
        self._known = set(vocabulary)
        self._choices = sorted(self._known)
        self._correct_word = lru_cache(maxsize=4096)(self._nearest)

    def __contains__(self, word: object) -> bool:
        return word in self._known

    def correct(self, text: str, others: Sequence[Container[str]] = ()) -> str:
        """Words that one of the `others` knows are left alone too."""

        def corrected(found: re.Match[str]) -> str:
            word = fold(found[0])
            # Capitals are an acronym, or a letter as in "vitamin R".
            if found[0].isupper() or any(word in other for other in others):
                return found[0]
            better = self._correct_word(word)
            if found[0].istitle() and found.start() and better not in self._known:  # a name
                return found[0]
            return found[0] if better == word else better.capitalize() if found[0].istitle() else better

        return WORD.sub(corrected, text)

    def _nearest(self, word: str) -> str:
        if word in _SHORTHAND and word not in self._known:
            return _SHORTHAND[word]
        if word in self._known or not _CORRECTABLE.fullmatch(word) or _is_a_word(word):
            return word
        everyday = _everyday(word_language(word))
        for choices, edits in ((self._choices, 1), (everyday, 1), (self._choices, 2 if len(word) > 8 else 0)):
            near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits, limit=10) if edits else []
            # People seldom miss the first letter, and prefixes turn a word into its opposite.
            found = [choice for choice, _, _ in near if choice[0] == word[0] or sorted(choice) == sorted(word)]
            if found:
                same_word = any(stem(choice) == stem(word) for choice in found) and is_inflected(word)
                return word if same_word else max(found, key=zipf)
        return word


def _is_a_word(word: str) -> bool:
    """The lists lack the rarer forms of a word, such as "loos"."""
    return zipf(word) > RARE or (word.endswith("s") and word[:-1] == stem(word) and zipf(word[:-1]) > RARE)


@cache
def _everyday(language: str) -> list[str]:
    shares = common_words(language)
    return sorted(shares, key=shares.__getitem__, reverse=True)[:_EVERYDAY_WORDS]
