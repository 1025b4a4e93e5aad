"""Passages that can be searched: the knowledge folder's, or those of one document that a user sent."""

import threading
from collections.abc import Collection, Sequence
from math import inf

from core.answers import Source
from core.models.budget import Priority, working_at
from core.models.embedder import Embedder
from core.models.registry import Models
from core.scope import EVERYONE
from core.text.detection import OTHER
from retrieval.embedding import Embedding
from retrieval.index import Entry, Index
from retrieval.passages import Passage
from retrieval.search import Search

_LONGEST_SECTION = 500
_SECONDS_A_USER_WAITS = 10  # the watcher does the rest


class Library:
    def __init__(self, index: Index, models: Models) -> None:
        self.index = index
        self._models, self._embedding = models, Embedding(index, models)
        self._refreshing = threading.Lock()
        self.search = Search(index, models)

    @classmethod
    def in_memory(cls, name: str, passages: Sequence[Passage], models: Models) -> "Library":
        """It shares no index with the knowledge, so it can neither show in another chat nor linger on disk."""
        library = cls(Index(None), models)
        library.index.add(name, "", EVERYONE, passages)
        with working_at(Priority.MEDIA):
            library._embed()
        return library

    def embedders(self) -> list[Embedder]:
        return self._embedding.embedders()

    def open_to(self, language: str) -> None:
        """The first question in another language gives an English library its multilingual vectors."""
        if (
            language not in ("en", OTHER)
            and self._models.multilingual not in self.search.embedders
            and any(file.passages + file.pairs for file in self.search.files.values())
        ):
            self._embedding.is_asked_abroad = True
            with working_at(Priority.MEDIA):
                self._embed(_SECONDS_A_USER_WAITS)

    def has_title(self, text: str, scopes: Collection[str]) -> bool:
        return bool(self.index.titled(text, scopes, 1))

    def around(self, source: Source, scopes: Collection[str]) -> list[Entry]:
        """The passages under a source's heading, in order; none if its own passage has since changed."""
        return self.index.entries(self.index.in_section(source, scopes, _LONGEST_SECTION))

    def _embed(self, seconds: float = inf) -> None:
        self._embedding.plan()
        self._embedding.work(seconds=seconds)
        self._refresh()

    def _refresh(self) -> None:
        with self._refreshing:
            self.search = Search(self.index, self._models, self.embedders(), self.search)
