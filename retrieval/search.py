"""Keyword and dense search together."""

import math
from bisect import bisect
from collections import OrderedDict
from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from itertools import accumulate

from core.answers import Question
from core.models.embedder import Embedder, as_embedded, unit
from core.models.registry import Models
from core.text.detection import language_of
from core.text.frequency import zipf
from core.text.spelling import Speller
from core.text.words import stem, subject_words, words
from retrieval.hits import Hit, Query, Term
from retrieval.index import Entry, Index, IndexedFile
from retrieval.thesaurus import ENGLISH_RANGE, MULTILINGUAL_RANGE, Thesaurus
from retrieval.vector_store import VectorStore
from retrieval.vectors import Vectors, pack, unpack

_FROM_EACH_SEARCH = 10
_MOST_TERMS = 32
_SHORT_QUESTION = 4
_QUESTIONS_KEPT = 32
_MOST_SCORED = 5000
_EMBEDDED_ON_THE_SPOT = 2  # of the passages that the indexer has not reached


class Search:
    """A view of the index at one moment. When the index changes, `refreshed` makes the next."""

    def __init__(self, index: Index, models: Models) -> None:
        self._index, self._store, self._models = index, VectorStore(index), models
        self.files: dict[str, IndexedFile] = {}
        self._vectors: dict[Embedder, Vectors] = {}
        self._spellers: dict[frozenset[str], Speller] = {}
        self._thesauruses: dict[Embedder, Thesaurus] = {}
        self._position, self._newest_word, self._size = (0, 0), 0, 0
        self._scopes: set[str] = set()
        self._has_english, self._has_foreign = True, False
        self._entry = lru_cache(maxsize=2048)(partial(_entry, index))
        self._passages_with = lru_cache(maxsize=8192)(index.passages_with)
        self._hits_for: OrderedDict[Question, list[Hit]] = OrderedDict()

    @property
    def embedders(self) -> list[Embedder]:
        return list(self._vectors)

    def refreshed(self, embedders: Sequence[Embedder]) -> "Search":
        """Only what is new is read. What was in use is made ready, so that no turn waits for it."""
        new = Search(self._index, self._models)
        new._position, new._newest_word, new.files = (
            self._store.position(),
            self._store.newest_word(),
            self._index.files(),
        )
        is_same_text, files = new.files == self.files, new.files.values()
        kept = None if is_same_text or not self._size else self._index.passage_ids()
        for embedder in embedders:
            known, position = (
                (self._vectors[embedder], self._position) if embedder in self._vectors else (Vectors(), (0, 0))
            )
            new._vectors[embedder] = known.changed(self._store.since(embedder.name, position), kept)
        new._size, new._scopes = sum(file.passages + file.pairs for file in files), {file.scope for file in files}
        new._has_english = any(file.language == "en" for file in files) or bool(new._vectors[self._models.english])
        new._has_foreign = any(file.language != "en" for file in files)
        new._spellers = (
            self._spellers if is_same_text else {scopes: new.speller(scopes) for scopes in list(self._spellers)}
        )
        is_same_words = new._newest_word == self._newest_word
        new._thesauruses = (
            self._thesauruses if is_same_words else {one: new._thesaurus(one) for one in list(self._thesauruses)}
        )
        return new

    def alike(self, first: str, second: str) -> float:
        """How close in meaning two phrases are; 0 in a bot with no knowledge, which loads no model for this."""
        embedders = self._embedders_for(language_of(first + second) or "en") if self._size else []
        return float(embedders[0].embed(first) @ embedders[0].embed(second)) if embedders else 0

    def speller(self, scopes: frozenset[str]) -> Speller:
        if scopes not in self._spellers:
            self._spellers[scopes] = Speller(self._index.vocabulary(scopes))
        return self._spellers[scopes]

    def hits(self, question: Question) -> list[Hit]:
        """Kept for a while, since the FAQ and the documents answer from the same ones."""
        if (hits := self._hits_for.get(question)) is None:
            hits = self._hits_for[question] = self._hits(question)
            if len(self._hits_for) > _QUESTIONS_KEPT:
                self._hits_for.popitem(last=False)
        return hits

    def _hits(self, question: Question) -> list[Hit]:
        """Best first. An English question meets English passages in the English model; all else is multilingual."""
        if not (self._size and words(question.text)):
            return []
        terms = self.terms(question.text)
        by_keyword = self._matching([term.stem for term in terms], question, _FROM_EACH_SEARCH * 5)
        hits: list[Hit] = []
        for embedder in self._embedders_for(question.language):
            english = embedder is self._models.english
            akin = {term.stem: self._thesaurus(embedder).akin(term.word) for term in self._unsure_of(terms)}
            vectors, vector = self._vectors[embedder], embedder.embed(as_embedded(question.text))
            if question.near:  # the subject's name would pull towards the sentences that introduce it
                vector = unit(vector + embedder.embed(as_embedded(question.as_asked)))
            query = Query(question, terms, akin, english, vector, vectors.common)
            nearest = vectors.nearest(query.vector, question.scopes, _FROM_EACH_SEARCH)
            nearest += self._matching({stem for near in akin.values() for stem in near}, question, 5)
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
                    if rows is None and passage_id in list(by_keyword)[:_EMBEDDED_ON_THE_SPOT]:
                        rows = unpack(pack(entry.passage, embedder))
                    if rows is not None:
                        hits.append(Hit(query, entry, rows, by_keyword.get(passage_id, 0)))
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry.id))

    def _matching(self, stems: Collection[str], question: Question, limit: int) -> dict[int, float]:
        """Scoring costs by the passage, so in a large library the commonest words are left to the later stages."""
        if self._size > _MOST_SCORED:
            rarest = sorted(stems, key=self._passages_with)
            totals = list(accumulate(map(self._passages_with, rarest)))
            stems = rarest[: max(bisect(totals, 0) + 1, bisect(totals, _MOST_SCORED))]
        return self._index.matching(stems, None if self._scopes <= question.scopes else question.scopes, limit)

    def _unsure_of(self, terms: list[Term]) -> list[Term]:
        """The terms to look up near words for. A long question has enough other words to be found by."""
        return (
            terms if len(terms) <= _SHORT_QUESTION else [term for term in terms if not term.indexed][:_SHORT_QUESTION]
        )

    def _thesaurus(self, embedder: Embedder) -> Thesaurus:
        if embedder not in self._thesauruses:
            akin_range = ENGLISH_RANGE if embedder is self._models.english else MULTILINGUAL_RANGE
            self._thesauruses[embedder] = Thesaurus(self._store.words(embedder.name), embedder, akin_range)
        return self._thesauruses[embedder]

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


def _entry(index: Index, passage_id: int) -> Entry | None:
    return next(iter(index.entries([passage_id])), None)
