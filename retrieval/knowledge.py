"""A bot's knowledge folder, kept searchable."""

import logging
import time
from collections import Counter
from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path

from core.background import repeating
from core.files.perception import Perception
from core.models.registry import Models
from retrieval.embedding import Progress, quietly
from retrieval.index import Index
from retrieval.indexer import Changes, Indexer
from retrieval.library import Library

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_SCANS = 0.5
_SECONDS_OF_EMBEDDING_BETWEEN_SCANS = 1


class Knowledge(Library):
    def __init__(self, folder: Path, restricted: Collection[str], state_folder: Path, models: Models) -> None:
        super().__init__(Index(state_folder), models)
        self._indexer = Indexer(folder, restricted, self.index, Perception(models.ocr, models.recogniser))

    def update(self, progress: Progress = quietly) -> Changes:
        changes = self._read_changes(progress)
        self._embedded = self._embedding.embed(progress)
        self._refresh()
        return changes

    def table_files(self) -> tuple[tuple[str, str, str], ...]:
        """The path, scope and stamp of each file that holds tables."""
        return self._table_files

    def _refresh(self) -> None:
        super()._refresh()
        files = [self.search.files[path] for path in self.index.files_with_sheets() if path in self.search.files]
        self._table_files = tuple((file.path, file.scope, file.stamp) for file in files)

    def main_language(self) -> str:
        sizes: Counter[str] = Counter(en=0)
        for file in self.search.files.values():
            sizes[file.language] += file.passages + file.pairs
        return sizes.most_common(1)[0][0]

    def watched(self) -> AbstractContextManager[None]:
        """Follow changes to the folder in the background."""
        return repeating("Indexing", _SECONDS_BETWEEN_SCANS, self._catch_up)

    def wait_until_read(self, seconds: float) -> bool:
        """While it is watched: whether the folder, as it is now, became searchable in time."""
        deadline = time.monotonic() + seconds
        while not (is_read := self._indexer.is_up_to_date(self.search.files)) and time.monotonic() < deadline:
            time.sleep(0.1)
        return is_read

    def _read_changes(self, progress: Progress = quietly) -> Changes:
        if changes := self._indexer.read_changes(progress):
            self.index.drop_unused_vectors([embedder.name for embedder in self.embedders()])
        return changes

    def _catch_up(self) -> bool:
        changes = self._read_changes()
        files = self.index.files()
        if files != self.search.files:  # also when `askwell index` did the reading in another process
            self._embedded = False
            self._refresh()
        for path in changes.read:
            if problem := files[path].problem:
                log.warning("Skipped %s: %s", path, problem)
            else:
                log.info("Indexed %s", path)
        if not self._embedded:
            deadline = time.monotonic() + _SECONDS_OF_EMBEDDING_BETWEEN_SCANS
            self._embedded = self._embedding.embed(until=lambda: time.monotonic() > deadline)
            self._refresh()
        return not self._embedded
