"""The operator's intents, learned from their examples."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.models.embedder import Embedder, as_embedded, unit
from core.models.network import Floats
from core.text import packs
from core.text.detection import language_of
from core.text.words import words
from nlu.builtin import builtin_phrases
from nlu.kernel import WordOverlap, kernel, solved
from nlu.rasa.training import Example

MOST_EXAMPLES = 5000  # the solve is cubic, and more examples than this add little
_CENTRE_WEIGHT = 0.5
_IN_DOUBT = 0.2  # the lead of the best intent over the next
_SECOND_OPINION_WEIGHT = 0.6
_HOPELESS = 0.6
_FOREIGN_SHARE = 0.15
# The score at which a message is as likely in scope as out, and how fast that changes.
_EVEN_SCORE, _STEEPNESS = 1.17, 7


@dataclass(frozen=True)
class Opinion:
    """What one embedder makes of the examples."""

    vectors: Floats
    coefficients: Floats
    centres: Floats

    @classmethod
    def fit(cls, vectors: Floats, overlaps: Floats, targets: Floats) -> "Opinion":
        return cls(vectors, solved(vectors, overlaps, targets), unit(targets.T @ vectors))

    def scores(self, vector: Floats, overlap: Floats) -> Floats:
        # einsum keeps to this thread. BLAS would wake its own, which then spin on the cores that the models need.
        likeness = kernel(np.einsum("ed,d->e", self.vectors, vector), overlap)
        return np.einsum("e,ei->i", likeness, self.coefficients) + _CENTRE_WEIGHT * np.einsum(
            "id,d->i", self.centres, vector
        )


class IntentClassifier:
    """A small embedder decides; a larger one, if given, is asked only about close calls."""

    def __init__(self, examples: Sequence[Example], embedders: Sequence[Embedder]) -> None:
        self.names = sorted({example.intent for example in examples})
        self._exact = {tuple(words(example.text)) or example.text: example.intent for example in examples}
        # An intent's name is one more example: `card_arrival` says what it means.
        named = [Example(" ".join(re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+", name)), name) for name in self.names]
        used = [*_thinned(examples), *named]
        self._labels = np.array([self.names.index(example.intent) for example in used])
        texts = [as_embedded(example.text) for example in used]
        self._overlap = WordOverlap(texts)
        overlaps = np.stack([self._overlap(text) for text in texts])
        targets = np.eye(len(self.names), dtype=np.float32)[self._labels]
        self._opinions = [Opinion.fit(embedder.embed_many(texts), overlaps, targets) for embedder in embedders[1:]]
        self._background = _background(examples, embedders[0])
        self._opinions.insert(
            0, Opinion.fit(unit(embedders[0].embed_many(texts) - self._background), overlaps, targets)
        )

    def rank(self, text: str, embedders: Sequence[Embedder]) -> tuple[list[tuple[str, float]], float]:
        """Every intent, best first, with the chance that the message means it; and the likeness to the best."""
        overlap, vector = self._overlap(text), unit(embedders[0].embed(as_embedded(text)) - self._background)
        scores = self._opinions[0].scores(vector, overlap)
        nearest = np.full(len(self.names), -1, np.float32)
        np.maximum.at(nearest, self._labels, np.einsum("ed,d->e", self._opinions[0].vectors, vector))
        if len(embedders) > 1 and (scores + nearest).max() > _HOPELESS and np.ptp(np.sort(scores)[-2:]) < _IN_DOUBT:
            second = self._opinions[1].scores(embedders[1].embed(as_embedded(text)), overlap)
            scores += _SECOND_OPINION_WEIGHT * (second - scores)
        chances = 1 / (1 + np.exp(_STEEPNESS * (_EVEN_SCORE - scores - nearest)))
        order = np.argsort(-scores)
        ranking = list(zip((self.names[n] for n in order), np.minimum.accumulate(chances[order]).tolist(), strict=True))
        if exact := self._exact.get(tuple(words(text)) or text):
            return [(exact, 1.0), *(rank for rank in ranking if rank[0] != exact)], 1
        return ranking, float(nearest[order[0]])


def _background(examples: Sequence[Example], embedder: Embedder) -> Floats:
    """To a multilingual model all short phrases look alike, names included. This is what they have in common."""
    if is_english(examples):
        return np.zeros(1, np.float32)
    [(language, _)] = Counter(filter(None, (language_of(one.text) for one in examples))).most_common(1)
    phrases = builtin_phrases(language if language != packs.DEFAULT else None) or builtin_phrases()
    return embedder.embed_many(list(phrases)).mean(axis=0)


def is_english(examples: Sequence[Example]) -> bool:
    return sum(language_of(example.text) not in ("en", None) for example in examples) <= _FOREIGN_SHARE * len(examples)


def _thinned(examples: Sequence[Example]) -> list[Example]:
    """Up to MOST_EXAMPLES, taken from the intents in turn, so that only the largest lose any."""
    seen: Counter[str] = Counter()
    numbered = []
    for example in random.Random(0).sample(examples, len(examples)):
        seen[example.intent] += 1
        numbered.append((seen[example.intent], example))
    return [example for _, example in sorted(numbered, key=lambda pair: pair[0])[:MOST_EXAMPLES]]
