"""A message in the files' own words: typos mended, and a gloss for what was clipped or spelt in another alphabet."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Container, Sequence
from functools import cached_property

from anyascii import anyascii
from rapidfuzz import fuzz, process

from core.text import packs
from core.text.detection import language_of
from core.text.frequency import zipf
from core.text.spelling import Speller
from core.text.words import WORD, fold, stem

_EVERYDAY = 4  # on the Zipf scale; such a word means what it says
_UNCOMMON = 3.5  # a clipped word is rarer still
_SHORTEST = 4  # letters; fewer begin too many words
_HALF_THE_LETTERS = 50
_SAME_SOUND = dict(pair.split(":") for pair in "kh:h dzh:g zh:g j:g ph:f c:k q:k x:ks w:v z:s".split())
_SPELLING = re.compile("|".join(_SAME_SOUND))


class Vocabulary:
    def __init__(self, vocabulary: Collection[str]) -> None:
        self._words, self.speller = sorted(vocabulary), Speller(vocabulary)

    def mended(self, text: str, others: Sequence[Container[str]] = ()) -> str:
        """A gloss follows its word in brackets, so that a wrong one takes nothing away."""
        text = self.speller.correct(text, others) if language_of(text) in packs.languages() else text
        return WORD.sub(lambda word: f"{word[0]} ({own})" if (own := self._gloss(fold(word[0]))) else word[0], text)

    def _gloss(self, word: str) -> str:
        if len(word) < _SHORTEST or not word.isalpha() or zipf(word) >= _EVERYDAY:
            return ""
        root = stem(word)
        start = bisect_left(self._words, root)
        longer = self._words[start : bisect_left(self._words, f"{root}\uffff", start)]
        if any(stem(one) == root for one in longer):
            return ""
        if longer and len(root) >= _SHORTEST and zipf(word) < _UNCOMMON:
            return max(longer, key=zipf)
        alike = [] if word.isascii() else [one for form in (word, root) for one in self._by_sound.get(_sound(form), ())]
        nearest = process.extractOne(anyascii(root), alike, scorer=fuzz.ratio, score_cutoff=_HALF_THE_LETTERS)
        return nearest[0] if nearest else ""

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in self._words:
            if word.isascii() and word.isalpha() and len(sound := _sound(word)) >= _SHORTEST - 1:
                found[sound].append(word)
        return found


def _sound(word: str) -> str:
    """The consonants, each once: vowels and a silent h are what spelling by ear gets wrong."""
    consonants = re.sub("[aeiouyh']", "", _SPELLING.sub(lambda found: _SAME_SOUND[found[0]], anyascii(word).lower()))
    return re.sub(r"(.)\1+", r"\1", consonants)
