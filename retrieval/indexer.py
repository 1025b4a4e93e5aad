"""Bringing the index up to date: the text of all changed files in one transaction, and then their vectors."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from core.errors import UnreadableFileError
from core.files.formats import read_file
from core.models.budget import Priority, working_at
from core.models.embedder import Embedder
from core.models.registry import Models
from retrieval.folder import Found, scan
from retrieval.index import Index
from retrieval.passages import cut_passages
from retrieval.thesaurus import pack_words
from retrieval.vectors import pack

Progress = Callable[[Sequence[Any], str], Iterable[Any]]

_PASSAGES_PER_COMMIT = 20
_WORDS_PER_COMMIT = 1000


def quietly(items: Sequence[Any], _description: str) -> Iterable[Any]:
    return items


@dataclass(frozen=True)
class Changes:
    read: list[str]
    removed: list[str]

    def __bool__(self) -> bool:
        return bool(self.read or self.removed)


class Indexer:
    def __init__(self, folder: Path, restricted: Collection[str], index: Index, models: Models) -> None:
        self._folder, self._restricted, self._index, self._models = folder, restricted, index, models

    def read_changes(self, progress: Progress = quietly) -> Changes:
        found = scan(self._folder, self._restricted)
        if not self._changes(found):
            return Changes([], [])
        with self._index.transaction():
            changes = self._changes(found)  # again, since another process may have held the lock and done the work
            for path in changes.removed:
                self._index.remove(path)
            for path in progress(changes.read, "Reading files"):
                self._index.remove(path)
                self._read(path, found[path])
            self._index.drop_unused_vectors([embedder.name for embedder in self.embedders()])
        return changes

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
        with working_at(Priority.INDEXING):
            for job in progress(jobs, "Embedding") if jobs else ():
                job()
                if until():
                    return False
        return True

    def embedders(self) -> list[Embedder]:
        """The English model is better at English, and the multilingual one is fetched only for other material."""
        foreign = any(file.language != "en" for file in self._index.files().values())
        return [self._models.english, self._models.multilingual] if foreign else [self._models.english]

    def _embed_passages(self, embedder: Embedder, ids: Sequence[int]) -> None:
        vectors = {entry.digest: pack(entry.passage, embedder) for entry in self._index.entries(ids)}
        self._index.add_vectors(embedder.name, vectors)

    def _embed_words(self, embedder: Embedder, words: Sequence[str]) -> None:
        self._index.add_word_vectors(embedder.name, pack_words(words, embedder))

    def _changes(self, found: dict[str, Found]) -> Changes:
        stamps = {path: file.stamp for path, file in self._index.files().items()}
        return Changes(
            [path for path, file in found.items() if stamps.get(path) != file.stamp],
            [path for path in stamps if path not in found],
        )

    def _read(self, path: str, file: Found) -> None:
        try:
            passages = list(cut_passages(read_file(file.location)))
        except UnreadableFileError as error:
            self._index.add(path, file.stamp, file.scope, [], str(error))
        else:
            self._index.add(path, file.stamp, file.scope, passages, "" if passages else "it holds no text")


def _batches(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
