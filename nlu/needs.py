"""What a message calls for that no document gives: a person, urgent help, or a look at the user's own case."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

import numpy as np

from core import calibration
from core.models.cache import cache_folder
from core.models.embedder import Embedder, as_embedded
from core.models.network import Floats
from core.models.registry import Models
from core.text import packs
from nlu.builtin import Builtin
from nlu.kernel import WordOverlap, kernel, solved
from nlu.parse import LIKELY

NEEDS = ("human", "urgent", "own_case")
_KINDS = (*NEEDS, "ordinary")


@dataclass(frozen=True)
class Needs:
    """The chance of each."""

    human: float = 0
    urgent: float = 0  # a report of injury, danger or harassment, and no question about a policy
    own_case: float = 0  # "is my bike ready yet"

    @property
    def builtin(self) -> Builtin | None:
        return Builtin.URGENT if self.urgent >= LIKELY else Builtin.HUMAN if self.human >= LIKELY else None


class Examples:
    """The packs' examples, as one embedder sees them."""

    def __init__(self, texts: Sequence[str], kinds: Sequence[int], vectors: Floats) -> None:
        self._vectors, self._kinds, self._overlap = vectors, np.array(kinds), WordOverlap(texts)
        overlaps = np.stack([self._overlap(text) for text in texts])
        self._weights = solved(vectors, overlaps, np.eye(len(_KINDS), dtype=np.float32)[self._kinds])

    def signals(self, text: str, vector: Floats) -> dict[str, dict[str, float]]:
        cosines = np.einsum("ed,d->e", self._vectors, vector)
        scores = np.einsum("e,ek->k", kernel(cosines, self._overlap(text)), self._weights).tolist()
        nearest = [float(cosines[self._kinds == kind].max()) for kind in range(len(_KINDS))]
        return {
            need: {"score": scores[n], "nearest": nearest[n], "nearest ordinary": nearest[-1], need: 1}
            for n, need in enumerate(NEEDS)
        }


class NeedRecogniser:
    def __init__(self, models: Models) -> None:
        self._models = models

    def __call__(self, text: str, language: str) -> Needs:
        if text.startswith("/") or not any(map(str.isalpha, text)):
            return Needs()
        is_english, text = language == "en", as_embedded(text)
        embedder = self._models.english if is_english else self._models.multilingual
        signals = _examples(embedder, is_english).signals(text, embedder.embed(text))
        return Needs(**{need: calibration.probability(decision(is_english), signals[need]) for need in NEEDS})

    def prepare(self, language: str) -> None:
        """Ahead of the first message."""
        self("a", language)


def decision(is_english: bool) -> str:
    """The name of its weights, which benchmarks/needs.py fits."""
    return "needs in English" if is_english else "needs"


def labelled(is_english: bool) -> tuple[list[str], list[int]]:
    """The multilingual model learns from every pack, so it serves a language that has no examples too."""
    found = [
        (as_embedded(text.strip()), number)
        for number, kind in enumerate(_KINDS)
        for written in packs.entries(f"needs.{kind}", "en" if is_english else None)
        for text in re.split(r"[|\n]", written.strip())
    ]
    return [text for text, _ in found], [number for _, number in found]


_LEARNED: dict[tuple[str, bool], Examples] = {}


def _examples(embedder: Embedder, is_english: bool) -> Examples:
    if (embedder.name, is_english) not in _LEARNED:
        texts, kinds = labelled(is_english)
        _LEARNED[embedder.name, is_english] = Examples(texts, kinds, _vectors(texts, embedder))
    return _LEARNED[embedder.name, is_english]


def _vectors(texts: list[str], embedder: Embedder) -> Floats:
    """Embedding takes some seconds and is the same for every bot, so it is kept beside the models."""
    digest = hashlib.sha256(repr((embedder.name, texts)).encode()).hexdigest()[:16]
    path = cache_folder() / f"needs-{digest}.npy"
    if path.exists():
        return np.load(path)
    vectors, unfinished = embedder.embed_many(texts), path.with_name(f"{uuid4().hex}.npy")
    with suppress(OSError):  # a container may mount the models read-only
        np.save(unfinished, vectors)
        unfinished.replace(path)
    return vectors
