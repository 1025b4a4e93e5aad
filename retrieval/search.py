"""Keyword and dense search together."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

from core.answers import Question
from core.models.embedder import Embedder, as_embedded, unit
from core.models.registry import Models
from core.text.frequency import zipf
from core.text.script import language_of
from core.text.spelling import Speller
from core.text.words import stem, subject_words, words
from retrieval.hits import Hit, Query, Term
from retrieval.index import Entry, Index
from retrieval.thesaurus import ENGLISH_RANGE, MULTILINGUAL_RANGE, Thesaurus
from retrieval.vectors import Vectors, pack, unpack

_FROM_EACH_SEARCH = 10
_MOST_TERMS = 32
_SHORT_QUESTION = 4


class Search:
    """A view of the index at one moment. A new one is made when the index changes."""

    def __init__(self, index: Index, models: Models, embedders: Sequence[Embedder]) -> None:
        self._index, self._models = index, models
        self.files = index.files()
        self._size = sum(file.passages + file.pairs for file in self.files.values())
        self._vectors = {embedder: Vectors(index.vectors(embedder.name)) for embedder in embedders}
        self._thesaurus = cache(self._load_thesaurus)
        self._has_english = bool(self._vectors[models.english]) or len(embedders) == 1
        self._has_foreign = any(file.language != "en" for file in self.files.values())
        self._entry = lru_cache(maxsize=2048)(self._load_entry)
        self._passages_with = lru_cache(maxsize=8192)(index.passages_with)
        self.speller = lru_cache(maxsize=16)(self._speller)
        # The FAQ and the documents answer from the same hits.
        self.hits = lru_cache(maxsize=32)(self._hits)

    def alike(self, first: str, second: str) -> float:
        """How close in meaning two phrases are; 0 in a bot with no knowledge, which loads no model for this."""
        embedders = self._embedders_for(language_of(first + second) or "en") if self._size else []
        return float(embedders[0].embed(first) @ embedders[0].embed(second)) if embedders else 0

    def _speller(self, scopes: frozenset[str]) -> Speller:
        return Speller(self._index.vocabulary(scopes))

    def _hits(self, question: Question) -> list[Hit]:
        """Best first. An English question meets English passages in the English model; all else is multilingual."""
        if not (self._size and words(question.text)):
            return []
        terms = self.terms(question.text)
        by_keyword = self._index.matching([term.stem for term in terms], question.scopes, _FROM_EACH_SEARCH * 5)
        hits: list[Hit] = []
        for embedder in self._embedders_for(question.language):
            english = embedder is self._models.english
            akin = {term.stem: self._thesaurus(embedder).akin(term.word) for term in self._unsure_of(terms)}
            vectors, vector = self._vectors[embedder], embedder.embed(as_embedded(question.text))
            if question.near:  # the subject's name would pull towards the sentences that introduce it
                vector = unit(vector + embedder.embed(as_embedded(question.as_asked)))
            query = Query(question, terms, akin, english, vector, vectors.common)
            nearest = vectors.nearest(query.vector, question.scopes, _FROM_EACH_SEARCH)
            nearest += self._index.matching({stem for near in akin.values() for stem in near}, question.scopes, 5)
            nearest += (
                self._index.in_section(question.near, question.scopes, _FROM_EACH_SEARCH) if question.near else []
            )
            for passage_id in {*list(by_keyword)[:_FROM_EACH_SEARCH], *nearest}:
                entry = self._entry(passage_id)
                if (
                    entry
                    and entry.passage.text not in question.rejected
                    and english == (question.language == entry.language == "en")
                ):
                    rows = vectors.of(passage_id)
                    rows = unpack(pack(entry.passage, embedder)) if rows is None else rows  # not yet embedded
                    hits.append(Hit(query, entry, rows, by_keyword.get(passage_id, 0)))
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry.id))

    def _unsure_of(self, terms: list[Term]) -> list[Term]:
        """The terms to look up near words for. A long question has enough other words to be found by."""
        return (
            terms if len(terms) <= _SHORT_QUESTION else [term for term in terms if not term.indexed][:_SHORT_QUESTION]
        )

    def _load_thesaurus(self, embedder: Embedder) -> Thesaurus:
        akin_range = ENGLISH_RANGE if embedder is self._models.english else MULTILINGUAL_RANGE
        return Thesaurus(self._index.word_vectors(embedder.name), embedder, akin_range)

    def _embedders_for(self, language: str) -> list[Embedder]:
        usable = {
            self._models.english: language == "en" and self._has_english,
            self._models.multilingual: language != "en" or self._has_foreign,
        }
        return [embedder for embedder in self._vectors if usable[embedder]]

    def terms(self, text: str) -> list[Term]:
        terms = []
        for term, word in list({stem(word): word for word in subject_words(text)}.items())[:_MOST_TERMS]:
            count = self._passages_with(term)
            idf = math.log(1 + (max(0, self._size - count) + 0.5) / (count + 0.5))
            # In a small bot every chatty word is rare, so how rare it is in the language counts too.
            terms.append(Term(word, term, count > 0, idf, weight=idf * max(0.3, min(2.5, 6.3 - zipf(word)))))
        return terms

    def _load_entry(self, passage_id: int) -> Entry | None:
        return next(iter(self._index.entries([passage_id])), None)
