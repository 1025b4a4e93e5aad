"""Kernel ridge regression over sentence vectors and words. Training is one linear solve."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from core.models.network import Floats
from core.text.words import stem, words

_SHARPNESS = 2  # how fast likeness falls with the cosine
_WORD_WEIGHT = 0.15  # of shared words beside meaning
_RIDGE = 0.1  # so that one mislabelled example does not bend the rest


class WordOverlap:
    """The TF-IDF cosine between a text and every example."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = [Counter(map(stem, words(text))) for text in texts]
        self._size = len(texts)
        self._idf = {
            term: 1 + math.log((1 + self._size) / (1 + n)) for term, n in Counter(t for c in counts for t in c).items()
        }
        postings = defaultdict(list)
        for number, count in enumerate(counts):
            for term, weight in self._weights(count).items():
                postings[term].append((number, weight))
        self._postings = {
            term: (np.array([n for n, _ in rows]), np.array([w for _, w in rows], np.float32))
            for term, rows in postings.items()
        }

    def __call__(self, text: str) -> Floats:
        overlap = np.zeros(self._size, np.float32)
        for term, weight in self._weights(Counter(map(stem, words(text)))).items():
            numbers, weights = self._postings[term]
            overlap[numbers] += weight * weights
        return overlap

    def _weights(self, count: Counter[str]) -> dict[str, float]:
        weights = {term: (1 + math.log(n)) * self._idf[term] for term, n in count.items() if term in self._idf}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def kernel(cosines: Floats, overlaps: Floats) -> Floats:
    return np.exp(_SHARPNESS * (cosines - 1)) + _WORD_WEIGHT * overlaps


def solved(vectors: Floats, overlaps: Floats, targets: Floats) -> Floats:
    """Each example's weight for each target."""
    system = kernel(vectors @ vectors.T, overlaps) + _RIDGE * np.eye(len(vectors), dtype=np.float32)
    return np.linalg.solve(system, targets)
