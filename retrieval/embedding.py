"""Giving vectors to the passages and words of an index that lack them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from core.models.embedder import Embedder
from core.models.registry import Models
from retrieval.index import Index
from retrieval.thesaurus import pack_words
from retrieval.vectors import pack

Progress = Callable[[Sequence[Any], str], Iterable[Any]]

_PASSAGES_PER_COMMIT = 20
_WORDS_PER_COMMIT = 1000


def quietly(items: Sequence[Any], _description: str) -> Iterable[Any]:
    return items


class Embedding:
    def __init__(self, index: Index, models: Models) -> None:
        self._index, self._models = index, models
        self.is_asked_abroad = index.has_vectors(models.multilingual.name)

    def embed(self, progress: Progress = quietly, until: Callable[[], bool] = lambda: False) -> bool:
        """Embed the passages that lack vectors, and say whether all now have them."""
        jobs: list[Callable[[], None]] = []
        for embedder in self.embedders():
            english_only = embedder is self._models.english
            ids = self._index.unembedded(embedder.name, english_only=english_only)
            words = self._index.unembedded_words(embedder.name, english_only=english_only)
            jobs += [partial(self._embed_passages, embedder, batch) for batch in _batches(ids, _PASSAGES_PER_COMMIT)]
            jobs += [partial(self._embed_words, embedder, batch) for batch in _batches(words, _WORDS_PER_COMMIT)]
            if ids:
                embedder.load()  # a download has progress bars of its own
        for job in progress(jobs, "Embedding") if jobs else ():
            job()
            if until():
                return False
        return True

    def embedders(self) -> list[Embedder]:
        """The English model is better at English, and the multilingual one is fetched only for other languages."""
        foreign = self.is_asked_abroad or any(file.language != "en" for file in self._index.files().values())
        return [self._models.english, self._models.multilingual] if foreign else [self._models.english]

    def _embed_passages(self, embedder: Embedder, ids: Sequence[int]) -> None:
        vectors = {entry.digest: pack(entry.passage, embedder) for entry in self._index.entries(ids)}
        self._index.add_vectors(embedder.name, vectors)

    def _embed_words(self, embedder: Embedder, words: Sequence[str]) -> None:
        self._index.add_word_vectors(embedder.name, pack_words(words, embedder))


def _batches(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
