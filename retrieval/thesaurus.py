"""Which of a bot's own words mean nearly the same as a user's: "pets" for "dog", "lift" for "elevator"."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.models.embedder import Embedder
from core.text.words import stem
from retrieval.vectors import as_bytes, as_floats, cosines

_MOST_AKIN = 6
# The cosines at which two words begin to be akin, and are as good as the same. Multilingual vectors lie closer.
ENGLISH_RANGE, MULTILINGUAL_RANGE = (0.45, 0.8), (0.7, 0.95)


class Thesaurus:
    def __init__(self, rows: Sequence[tuple[str, bytes]], embedder: Embedder, akin_range: tuple[float, float]) -> None:
        self._words = [word for word, _ in rows]
        self._numbers = {word: number for number, word in enumerate(self._words)}
        self._matrix = np.frombuffer(b"".join(data for _, data in rows), np.int8)
        self._embedder, self._range = embedder, akin_range
        self.akin = lru_cache(maxsize=4096)(self._akin)

    def _akin(self, word: str) -> dict[str, float]:
        """Stems, each with a likeness from 0 to 1."""
        if not self._words or not word.isalpha():
            return {}
        rows, own = self._matrix.reshape(len(self._words), -1), self._numbers.get(word)
        closeness = cosines(rows, self._embedder.embed(word) if own is None else as_floats(rows[own]))
        low, high = self._range
        near = np.flatnonzero(closeness > low)
        nearest = near[np.argsort(closeness[near])[-_MOST_AKIN:]]
        return {stem(self._words[n]): min(1.0, float(closeness[n] - low) / (high - low)) for n in nearest}


def pack_words(words: Sequence[str], embedder: Embedder) -> list[tuple[str, bytes]]:
    return list(zip(words, map(bytes, as_bytes(embedder.embed_many(words))), strict=True))
