"""Search by meaning and by keywords together, for a message and for what came before it."""

import math
from bisect import bisect
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate

import numpy as np

from core.answers import Question
from core.models.embedder import Embedder, as_embedded, unit
from core.models.network import Floats
from core.models.registry import Models
from core.text.words import stems, words
from retrieval.hits import Hit
from retrieval.index import Entry, Index, IndexedFile
from retrieval.vector_store import VectorStore
from retrieval.vectors import Vectors, pack, unpack
from retrieval.vocabulary import Vocabulary

_FROM_EACH_SEARCH = 15
_MOST_TERMS = 32
_FEWEST_CHARACTERS = 2  # a lone "2" would find every numbered list
_KEYWORDS = 0.15  # their weight beside the cosine; twice that beside the multilingual model, which is weaker
_CONTEXT = 0.35  # its share of the score
_MOST_SCORED = 5000  # passages that BM25 can score in a few milliseconds
_EMBEDDED_ON_THE_SPOT = 2  # of the passages that the indexer has not reached


@dataclass(frozen=True)
class Probe:
    """One text, ready to be held against passages."""

    vector: Floats
    weights: dict[str, float]  # each stem's share of the text's summed IDF
    keywords: dict[int, float]  # BM25 over that sum, for the best passages

    def coverage(self, found: Collection[str]) -> float:
        return sum(weight for stem, weight in self.weights.items() if stem in found)

    def sentence_scores(self, entry: Entry, rows: Floats) -> Floats:
        covered = [self.coverage(own) for own in entry.passage.sentence_stems]
        return rows[2:] @ self.vector + np.array(covered, np.float32) / 2

    def signals(self, entry: Entry, rows: Floats) -> dict[str, float]:
        cosines, passage = rows @ self.vector, entry.passage
        return {
            "meaning": float(cosines[0]),
            "title": float(cosines[1]),
            # A sentence means more with its title: "It costs £5" under "Parking".
            "sentence": float((unit(rows[2:] + rows[1] / 2) @ self.vector).max()),
            "keywords": self.keywords.get(entry.id, 0),
            "coverage": self.coverage(passage.stems),
            "title coverage": self.coverage(passage.title_stems),
        }


class Search:
    """A view of the index at one moment. Given the view before it, it reads only what is new."""

    def __init__(self, index: Index, models: Models, embedders: Sequence[Embedder] = (), last: "Search | None" = None):
        self._index, self._models, store = index, models, VectorStore(index)
        self._position = store.position()
        self.files: dict[str, IndexedFile] = index.files() if last else {}
        self._size = sum(file.passages + file.pairs for file in self.files.values())
        self._scopes = {file.scope for file in self.files.values()}
        self._has_foreign = any(file.language != "en" for file in self.files.values())
        self._entry = lru_cache(maxsize=2048)(partial(_entry, index))
        self._passages_with = lru_cache(maxsize=8192)(index.passages_with)
        self._vectors: dict[Embedder, Vectors] = {}
        self._vocabularies: dict[frozenset[str], Vocabulary] = {}
        if last is None:
            return
        is_same_text = self.files == last.files
        kept = None if is_same_text or not last._size else index.passage_ids()
        for embedder in embedders:
            since = last._position if embedder in last._vectors else (0, 0)
            known = last._vectors.get(embedder) or Vectors()
            self._vectors[embedder] = known.changed(store.since(embedder.name, since), kept)
        # What was in use is made ready now, so that no turn waits for it.
        in_use = last._vocabularies
        self._vocabularies = in_use if is_same_text else {scopes: self.vocabulary(scopes) for scopes in list(in_use)}

    @property
    def embedders(self) -> list[Embedder]:
        return list(self._vectors)

    def vocabulary(self, scopes: frozenset[str]) -> Vocabulary:
        if scopes not in self._vocabularies:
            self._vocabularies[scopes] = Vocabulary(self._index.vocabulary(scopes))
        return self._vocabularies[scopes]

    def hits(self, question: Question) -> list[Hit]:
        """Best first. An English question meets English passages in the English model; all else is multilingual."""
        if not self._size or len("".join(words(question.text))) < _FEWEST_CHARACTERS:
            return []
        hits = [hit for embedder in self._vectors for hit in self._hits(question, embedder)]
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry.id))

    def _hits(self, question: Question, embedder: Embedder) -> list[Hit]:
        is_english, vectors = embedder is self._models.english, self._vectors[embedder]
        if not (question.language == "en" if is_english else question.language != "en" or self._has_foreign):
            return []
        own = self._probe(question.text, question, embedder)
        context = self._probe(question.context, question, embedder) if question.context else None
        by_keyword = list(own.keywords)[:_FROM_EACH_SEARCH]
        found = {*by_keyword, *vectors.nearest(own.vector, question.scopes, _FROM_EACH_SEARCH)}
        found.update(self._index.titled(question.text, question.scopes, _FROM_EACH_SEARCH))
        if context:
            found.update(vectors.nearest(own.vector + context.vector, question.scopes, _FROM_EACH_SEARCH))
            found.update(list(context.keywords)[: _FROM_EACH_SEARCH // 3])
        if question.near:
            found.update(self._index.in_section(question.near, question.scopes, _FROM_EACH_SEARCH))
        unknown = own.coverage([stem for stem in own.weights if not self._passages_with(stem)])
        asked, hits = words(question.text), []
        for entry in filter(None, map(self._entry, found)):
            if entry.passage.text in question.rejected or is_english != (question.language == entry.language == "en"):
                continue
            rows = vectors.of(entry.id)
            if rows is None and entry.id in by_keyword[:_EMBEDDED_ON_THE_SPOT]:
                rows = unpack(pack(entry.passage, embedder))
            if rows is None:
                continue
            signals = own.signals(entry, rows) | {"unknown words": unknown}
            sentence_scores, score = own.sentence_scores(entry, rows), _fused(signals, is_english)
            if context:
                before = context.signals(entry, rows)
                signals |= {f"context {name}": value for name, value in before.items()}
                score = (1 - _CONTEXT) * score + _CONTEXT * _fused(before, is_english)
            is_verbatim = words(entry.passage.title) == asked
            hits.append(Hit(entry, is_english, is_verbatim, rows[2:], sentence_scores, signals, score))
        return hits

    def _probe(self, text: str, question: Question, embedder: Embedder) -> Probe:
        counts = {stem: self._passages_with(stem) for stem in list(dict.fromkeys(stems(text)))[-_MOST_TERMS:]}
        idf = {stem: math.log(1 + (max(0, self._size - count) + 0.5) / (count + 0.5)) for stem, count in counts.items()}
        # Scoring costs by the passage, so in a large library the commonest words are left to the later stages.
        rarest = sorted(counts, key=counts.__getitem__)
        totals, total = list(accumulate(map(counts.__getitem__, rarest))), sum(idf.values())
        scored = rarest[: max(bisect(totals, 0) + 1, bisect(totals, _MOST_SCORED))]
        scopes = None if self._scopes <= question.scopes else question.scopes
        matching = self._index.matching(scored, scopes, 5 * _FROM_EACH_SEARCH)
        return Probe(
            embedder.embed(as_embedded(text)),
            {stem: weight / total for stem, weight in idf.items()},
            {number: score / total for number, score in matching.items()},
        )


def _fused(signals: dict[str, float], is_english: bool) -> float:
    return (signals["meaning"] + signals["sentence"]) / 2 + (_KEYWORDS if is_english else 2 * _KEYWORDS) * (
        signals["keywords"] + signals["coverage"]
    )


def _entry(index: Index, passage_id: int) -> Entry | None:
    return next(iter(index.entries([passage_id])), None)
