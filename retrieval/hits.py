"""One passage held against one question: the cheap signals of how well they fit."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.answers import AnswerType, Question, Source
from core.models.embedder import unit
from core.models.network import Floats
from core.text.answer_types import could_be
from core.text.detection import OTHER
from core.text.sentences import fingerprint
from core.text.words import words
from retrieval.index import Entry

# Enough to choose between close answers, and too little to put a poor one first.
_HINT = 0.08
_SAME_SECTION = 0.25
_SEEN = 0.1
_FOREIGN_WORDING = 0.5  # less than a real match has, so that a source in the user's language comes first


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
    akin: dict[str, dict[str, float]]  # for a term, the stems that mean nearly the same, and how nearly
    english: bool  # question and passage both are, so the English models apply
    vector: Floats
    common: Floats

    def share_in(self, stems: Collection[str]) -> float:
        """How much of the question's weight is among `stems`."""
        return sum(term.weight for term in self.terms if term.stem in stems) / self._weight

    def likeness(self, term: Term, stems: Collection[str]) -> float:
        if term.stem in stems:
            return 1.0
        return max((how for stem, how in self.akin.get(term.stem, {}).items() if stem in stems), default=0.0)

    def share_near(self, stems: Collection[str]) -> float:
        """The same, with part credit for a near word."""
        return sum(term.weight * self.likeness(term, stems) for term in self.terms) / self._weight

    def share_asked(self, theirs: Collection[Term]) -> float:
        """How much of another question is in this one: "my bike was stolen" needs more than "bike"."""
        asked = (term.weight * max([0, *(self.likeness(ours, {term.stem}) for ours in self.terms)]) for term in theirs)
        return sum(asked) / (sum(term.weight for term in theirs) or 1)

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
        in_context = unit(self.sentence_vectors + 0.5 * self.title_vector) @ query.vector
        titled = [stems | passage.title_stems for stems in passage.sentence_stems]
        self.coverage = np.array([query.share_near(stems) for stems in titled])
        self.is_hinted = [not query.question.hints.isdisjoint(stems) for stems in titled]
        self.sentence_scores = in_context + 0.8 * self.coverage + _HINT * np.array(self.is_hinted)
        if query.question.expects in (AnswerType.QUANTITY, AnswerType.DATE):
            self.sentence_scores += [0.3 * could_be(query.question, sentence) for sentence in passage.sentences]
        if query.question.seen:
            self.sentence_scores -= [_SEEN * (fingerprint(one) in query.question.seen) for one in passage.sentences]
        # In a bike shop everything is close to everything about bikes. What is left without that tells more.
        contrast = unit(rows - query.common) @ unit(query.vector - query.common)
        self.best = int(self.sentence_scores.argmax())
        self.signals = {
            "title meaning": float(cosines[0]),
            "sentence meaning": float(cosines[1 + self.best]),
            "meaning in context": float(in_context[self.best]),
            "title contrast": float(contrast[0]),
            "sentence contrast": float(contrast[1 + self.best]),
            "passage meaning": float(unit(rows.sum(axis=0)) @ query.vector),
            "keywords": bm25 / (sum(term.idf for term in query.terms) or 1),
            "title coverage": query.share_in(passage.title_stems),
            "sentence coverage": query.share_in(titled[self.best]),
            "near sentence coverage": float(self.coverage[self.best]),
            "near passage coverage": query.share_near(passage.stems),
            "passage coverage": query.share_in(passage.stems),
        }
        self.fit = self._fit()
        self.score = self.fit + _HINT * self.is_hinted[self.best] + _SAME_SECTION * self.is_near

    @property
    def is_verbatim(self) -> bool:
        """The question is the passage's title, as when a topic's button is pressed."""
        return words(self.passage.title) == words(self.query.question.text)

    @property
    def is_foreign(self) -> bool:
        """Question and passage are in different languages, so words tell nothing and only meaning counts."""
        return OTHER not in (languages := {self.query.question.language, self.entry.language}) and len(languages) > 1

    @property
    def is_near(self) -> bool:
        near = self.query.question.near
        return near is not None and (near.file, near.title) == (self.entry.file, self.passage.title)

    def _fit(self) -> float:
        signals = self.signals
        meaning = max(signals["meaning in context"], signals["title meaning"] if self.passage.question else 0)
        wording = signals["keywords"] + signals["near sentence coverage"] + signals["near passage coverage"]
        wording += _FOREIGN_WORDING * self.is_foreign
        return 0.7 * meaning + 0.3 * signals["passage meaning"] + 0.15 * (wording + signals["title coverage"] / 2)

    def source(self, quote: str) -> Source:
        return Source(
            self.entry.file,
            self.passage.place,
            quote,
            self.passage.text,
            self.entry.scope,
            self.passage.title,
            self.entry.language,
        )
