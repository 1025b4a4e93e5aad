"""A bot's knowledge folder, kept searchable."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from core.files.perception import Perception
from core.models.budget import Priority, working_at
from core.models.registry import Models
from retrieval.embedding import Progress, quietly
from retrieval.index import Index
from retrieval.indexer import Changes, Indexer
from retrieval.library import Library

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_SCANS = 0.5
_SECONDS_OF_EMBEDDING_BETWEEN_SCANS = 5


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

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Follow changes to the folder in the background."""
        stopping = threading.Event()
        # A daemon: stopping must not wait for a long file to be read, and the transaction keeps the index whole.
        watcher = threading.Thread(target=self._watch, args=(stopping,), name="indexer", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stopping.set()
            watcher.join(timeout=3)

    def _read_changes(self, progress: Progress = quietly) -> Changes:
        if changes := self._indexer.read_changes(progress):
            self.index.drop_unused_vectors([embedder.name for embedder in self.embedders()])
        return changes

    def _watch(self, stopping: threading.Event) -> None:
        pause = _SECONDS_BETWEEN_SCANS
        while not stopping.wait(pause):
            try:
                with working_at(Priority.INDEXING):
                    self._catch_up(stopping)
                pause = _SECONDS_BETWEEN_SCANS
            except Exception as error:  # a full disk or a vanishing folder must not end the watch
                pause = min(60, pause * 2)
                log.error("Indexing failed, and will be tried again: %s", error)

    def _catch_up(self, stopping: threading.Event) -> None:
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
            self._embedded = self._embedding.embed(until=lambda: stopping.is_set() or time.monotonic() > deadline)
            self._refresh()
