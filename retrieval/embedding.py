"""Giving vectors to the passages of an index that lack them."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from typing import Any

from core.models.embedder import Embedder
from core.models.registry import Models
from retrieval.index import Index
from retrieval.vector_store import VectorStore
from retrieval.vectors import pack

Progress = Callable[[Sequence[Any], str], Iterable[Any]]

_PASSAGES_PER_COMMIT = 20


def quietly(items: Sequence[Any], _description: str) -> Iterable[Any]:
    return items


class Embedding:
    def __init__(self, index: Index, models: Models) -> None:
        self._index, self._store, self._models = index, VectorStore(index), models
        self.is_asked_abroad = self._store.has(models.multilingual.name)
        self._jobs: deque[Callable[[], None]] = deque()

    @property
    def backlog(self) -> int:
        """In passages, roughly."""
        return len(self._jobs) * _PASSAGES_PER_COMMIT

    def plan(self) -> None:
        """After the index has changed."""
        jobs: deque[Callable[[], None]] = deque()
        for embedder in self.embedders():
            english_only = embedder is self._models.english
            ids = self._store.unembedded(embedder.name, english_only=english_only)
            jobs += [partial(self._embed_passages, embedder, batch) for batch in _batches(ids, _PASSAGES_PER_COMMIT)]
            if ids:
                embedder.load()  # a download has progress bars of its own
        self._jobs = jobs

    def work(self, progress: Progress = quietly, seconds: float = inf) -> None:
        deadline, jobs = time.monotonic() + seconds, self._jobs
        for job in progress(list(jobs), "Embedding") if jobs else ():
            job()
            with suppress(ValueError):  # another thread did it too
                jobs.remove(job)
            if time.monotonic() > deadline:
                return

    def embedders(self) -> list[Embedder]:
        """The English model is better at English, and the multilingual one is fetched only for other languages."""
        foreign = self.is_asked_abroad or any(file.language != "en" for file in self._index.files().values())
        return [self._models.english, self._models.multilingual] if foreign else [self._models.english]

    def drop_unused(self) -> None:
        self._store.drop_unused([embedder.name for embedder in self.embedders()])

    def _embed_passages(self, embedder: Embedder, ids: Sequence[int]) -> None:
        vectors = {entry.digest: pack(entry.passage, embedder) for entry in self._index.entries(ids)}
        self._store.add(embedder.name, vectors)


def _batches(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
