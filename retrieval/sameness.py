"""Whether two questions ask the same thing, so that one answer serves both.

Vectors cannot tell: "can I buy a lock" is nearer to "can I buy insurance" than "a toilet" is to "a restroom". They
only choose the pairs that are worth a reading by a larger model. `python -m benchmarks.sameness` fits the weights.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from core.calibration import probability
from core.models.embedder import Embedder, as_embedded
from core.models.network import Floats
from core.models.registry import Models
from core.text.detection import language_of
from core.text.words import words

WORTH_READING = 0.3  # the cosine; nearly all paraphrases are above it
BY_JUDGE, BY_ENTAILMENT = "sameness by the judge", "sameness by entailment"
# High, since a wrong answer costs more than a second correction. Entailment errs more, and more confidently.
LEAST = {BY_JUDGE: 0.8, BY_ENTAILMENT: 0.9}
_MOST_READ, _FURTHEST_BEHIND = 3, 0.15  # of the cosine of the nearest
_PROMPT = "Customer 1: {}\nCustomer 2: {}\nDo the two customers want the same thing? Answer yes or no."
_LONGEST = 300  # characters


class Sameness:
    """Both questions are in English, or neither is."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self.chance = lru_cache(maxsize=1024)(self._chance)

    def embedder(self, english: bool) -> Embedder:
        return self._models.english if english else self._models.multilingual

    def vector(self, text: str) -> Floats:
        return self.embedder(is_english(text)).embed(as_embedded(text))

    def signals(self, known: str, asked: str) -> tuple[str, dict[str, float]]:
        """With the name of the weights that they are for. The judge reads only English."""
        pair = [f"{text[:_LONGEST].rstrip('?.! ')}?" for text in (known, asked)]
        if self._models.judge and is_english(asked):
            return BY_JUDGE, {"judge": self._models.judge.log_odds(_PROMPT.format(*pair))}
        readings = [self._models.comparer.log_chances(*texts) for texts in (pair, pair[::-1])]
        signals = {"cosine": float(self.vector(known) @ self.vector(asked))}
        for name in ("entailment", "contradiction"):
            signals[f"least {name}"], signals[f"most {name}"] = sorted(reading[name] for reading in readings)
        return BY_ENTAILMENT, signals

    def _chance(self, known: str, asked: str) -> float:
        """That the two ask the same, or 0 if that is too low to act on."""
        if wording_key(known) == wording_key(asked):
            return 1
        model, signals = self.signals(known, asked)
        return chance if (chance := probability(model, signals)) >= LEAST[model] else 0


def worth_reading(cosines: Floats) -> Iterator[int]:
    """The positions of the few nearest, in order."""
    least = max(WORTH_READING, cosines.max(initial=0) - _FURTHEST_BEHIND)
    return (
        int(position) for position in np.argsort(-cosines, kind="stable")[:_MOST_READ] if cosines[position] >= least
    )


def is_english(text: str) -> bool:
    return language_of(text) in ("en", None)


def wording_key(text: str) -> str:
    """The same for wordings that differ only in case and punctuation."""
    return " ".join(words(text)) or text
