"""One passage held against one question: the cheap signals of how well they fit."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.answers import AnswerType, Question, Source
from core.models.embedder import Embedder
from core.models.network import Floats
from core.text.answer_types import could_be
from core.text.words import words
from retrieval.index import Entry


@dataclass(frozen=True)
class Term:
    word: str
    stem: str
    indexed: bool
    idf: float
    weight: float


@dataclass(frozen=True)
class Query:
    question: Question
    terms: list[Term]
    embedder: Embedder
    english: bool  # question and passage both are, so the English models apply
    vector: Floats

    def share_in(self, stems: Collection[str]) -> float:
        """How much of the question's weight is among `stems`."""
        return sum(term.weight for term in self.terms if term.stem in stems) / self._weight

    @cached_property
    def _weight(self) -> float:
        return sum(term.weight for term in self.terms) or 1.0


class Hit:
    def __init__(self, query: Query, entry: Entry, rows: Floats, bm25: float) -> None:
        self.query, self.entry, self.passage = query, entry, entry.passage
        self.title_vector, self.sentence_vectors = rows[0], rows[1:]
        passage = entry.passage
        cosines = rows @ query.vector
        # A sentence means more with its title: "It costs £5" under "Parking".
        in_context = _unit(self.sentence_vectors + 0.5 * self.title_vector) @ query.vector
        self.coverage = np.array([query.share_in(stems | passage.title_stems) for stems in passage.sentence_stems])
        self.sentence_scores = in_context + 0.8 * self.coverage
        if (expects := query.question.expects) in (AnswerType.QUANTITY, AnswerType.DATE):
            self.sentence_scores += [0.15 * could_be(expects, sentence) for sentence in passage.sentences]
        self.best = int(self.sentence_scores.argmax())
        self.signals = {
            "title meaning": float(cosines[0]),
            "sentence meaning": float(cosines[1 + self.best]),
            "meaning in context": float(in_context[self.best]),
            "passage meaning": float(_unit(rows.sum(axis=0)) @ query.vector),
            "keywords": bm25 / (sum(term.idf for term in query.terms) or 1),
            "title coverage": query.share_in(passage.title_stems),
            "sentence coverage": float(self.coverage[self.best]),
            "passage coverage": query.share_in(passage.stems),
        }
        self.score = self._score()

    @property
    def is_verbatim(self) -> bool:
        return bool(self.passage.question) and words(self.passage.question) == words(self.query.question.text)

    def _score(self) -> float:
        signals = self.signals
        meaning = max(signals["meaning in context"], signals["title meaning"] if self.passage.question else 0)
        wording = signals["keywords"] + signals["sentence coverage"] + signals["passage coverage"]
        return 0.7 * meaning + 0.3 * signals["passage meaning"] + 0.15 * wording

    def unmatched(self) -> float:
        """How much of the question is neither in the passage nor close in meaning to any of its sentences."""
        missing = [term for term in self.query.terms if term.stem not in self.passage.stems]
        rows = np.vstack([self.title_vector, self.sentence_vectors])
        unmatched = 0.0
        for term in sorted(missing, key=lambda term: -term.weight)[:3]:
            closeness = float((rows @ self.query.embedder.embed(term.word)).max())
            unmatched += self.query.share_in([term.stem]) * max(0.0, 1 - 2 * closeness)
        return unmatched

    def source(self, quote: str) -> Source:
        return Source(self.entry.file, self.passage.place, quote, self.passage.text, self.entry.scope)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
