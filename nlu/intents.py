"""The operator's intents, learned from their examples."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from core.calibration import probability
from core.models.embedder import Embedder, as_embedded, unit
from core.models.network import Floats
from core.text import packs
from core.text.detection import language_of
from core.text.words import words
from nlu.builtin import builtin_phrases
from nlu.kernel import WordOverlap, kernel, solved
from nlu.rasa.training import Example

MOST_EXAMPLES = 5000  # the solve is cubic, and more examples than this add little
MODEL = "intent"  # the weights that benchmarks/calibrate_intents.py fits
_CLOSE_CALL = 0.2  # the runner-up's score, of 1, above which the larger model is asked: about one message in four
_FOREIGN_SHARE = 0.15  # of the examples; below it, a few loanwords do not cost an English bot its better model


@dataclass(frozen=True)
class Opinion:
    """What one embedder makes of the examples."""

    vectors: Floats
    coefficients: Floats

    @classmethod
    def fit(cls, vectors: Floats, overlaps: Floats, targets: Floats) -> "Opinion":
        return cls(vectors, solved(vectors, overlaps, targets))

    def scores(self, vector: Floats, overlap: Floats) -> Floats:
        # einsum keeps to this thread. BLAS would wake its own, which then spin on the cores that the models need.
        likeness = kernel(np.einsum("ed,d->e", self.vectors, vector), overlap)
        return np.einsum("e,ei->i", likeness, self.coefficients)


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
        signals = self.signals(text, embedders)
        chances = accumulate((probability(MODEL, own) for own in signals.values()), min)
        ranking = list(zip(signals, chances, strict=True))
        if exact := self._exact.get(tuple(words(text)) or text):
            return [(exact, 1.0), *(rank for rank in ranking if rank[0] != exact)], 1
        return ranking, signals[ranking[0][0]]["nearest"]

    def signals(self, text: str, embedders: Sequence[Embedder]) -> dict[str, dict[str, float]]:
        """For each intent, best first: its score, and the cosine to its nearest example."""
        overlap, vector = self._overlap(text), unit(embedders[0].embed(as_embedded(text)) - self._background)
        scores = self._opinions[0].scores(vector, overlap)
        nearest = np.full(len(self.names), -1, np.float32)
        np.maximum.at(nearest, self._labels, np.einsum("ed,d->e", self._opinions[0].vectors, vector))
        if len(embedders) > 1 and np.sort(scores)[-2] > _CLOSE_CALL:
            scores = (scores + self._opinions[1].scores(embedders[1].embed(as_embedded(text)), overlap)) / 2
        return {self.names[n]: {"score": float(scores[n]), "nearest": float(nearest[n])} for n in np.argsort(-scores)}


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
