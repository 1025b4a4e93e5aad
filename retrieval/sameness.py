"""Whether two questions ask the same thing, so that one answer serves both.

Vectors cannot tell: "can I buy a lock" is nearer to "can I buy insurance" than "a toilet" is to "a restroom". They
only choose the pairs that are worth a reading by a larger model. `python -m benchmarks.sameness` fits the weights.
"""

from functools import lru_cache

from core.calibration import probability
from core.models.embedder import as_embedded
from core.models.network import Floats
from core.models.registry import Models
from core.text.words import words

SAME = 0.8  # high, since a wrong answer costs more than a second correction
WORTH_READING = 0.3  # the cosine; nearly all paraphrases are above it
_PROMPT = "Customer 1: {}\nCustomer 2: {}\nDo the two customers want the same thing? Answer yes or no."
_LONGEST = 300  # characters


class Sameness:
    def __init__(self, models: Models) -> None:
        self._models, self._judge = models, models.judge
        self.chance = lru_cache(maxsize=4096)(self._chance)

    def vector(self, text: str, language: str) -> Floats:
        return (self._models.english if language == "en" else self._models.multilingual).embed(as_embedded(text))

    def cosine(self, first: str, second: str, language: str) -> float:
        return float(self.vector(first, language) @ self.vector(second, language))

    def _chance(self, first: str, second: str, language: str) -> float:
        if words(first) == words(second):
            return 1
        cosine = self.cosine(first, second, language)
        if cosine < WORTH_READING or language != "en" or not self._judge:
            return cosine
        odds = self._judge.log_odds(_PROMPT.format(*map(_as_question, (first, second))))
        return probability("sameness by the judge", {"judge": odds, "cosine": cosine})


def _as_question(text: str) -> str:
    return f"{text[:_LONGEST].rstrip('?.! ')}?"
