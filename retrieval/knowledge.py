"""A bot's knowledge folder, kept searchable."""

import logging
import sqlite3
import time
from collections import Counter
from contextlib import AbstractContextManager
from pathlib import Path

from core.background import repeating
from core.files.perception import Perception
from core.models.registry import Models
from core.settings import Settings
from retrieval.embedding import Progress, quietly
from retrieval.folder import Found
from retrieval.index import Index, is_damage
from retrieval.indexer import Changes, Indexer, Rows
from retrieval.library import Library
from retrieval.search import Search

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_SCANS = 0.5
_SECONDS_BETWEEN_REFRESHES = 10
_WORTH_WAITING_FOR = 3000  # passages


class Knowledge(Library):
    def __init__(
        self, folder: Path, settings: Settings, state_folder: Path, models: Models, rows: Rows | None = None
    ) -> None:
        super().__init__(Index(state_folder), models)
        self._indexer = Indexer(folder, settings, self.index, Perception(models.ocr, models.recogniser), rows or Rows())
        self._is_planned, self._refreshed_at = True, 0.0

    def update(self, progress: Progress = quietly, *, is_patient: bool = True) -> Changes:
        """If it is not patient, a large library is searched by keywords until the watcher has embedded it."""
        try:
            return self._update(progress, is_patient=is_patient)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return self.rebuild(progress)

    def rebuild(self, progress: Progress = quietly) -> Changes:
        """For when a read has met a damaged page."""
        with self._refreshing:
            self.index.start_afresh()
            self.search = Search(self.index, self._models)
        return self._update(progress, is_patient=False)

    def _update(self, progress: Progress, *, is_patient: bool) -> Changes:
        changes = self._indexer.read_changes(progress)
        self._embedding.plan()
        if is_patient or self._embedding.backlog <= _WORTH_WAITING_FOR:
            self._embedding.work(progress)
        else:
            log.info("Some %d passages wait for vectors, and are found by keywords meanwhile", self._embedding.backlog)
        self._refresh()
        if changes:
            self._embedding.drop_unused()
        return changes

    def on_disk(self) -> dict[str, Found]:
        """The folder as it is now, which the index may not have caught up with."""
        return self._indexer.scan()

    def table_files(self) -> tuple[tuple[str, str, str], ...]:
        """The path, scope and stamp of each file that holds tables."""
        return self._table_files

    def _refresh(self) -> None:
        super()._refresh()
        files = [self.search.files[path] for path in self.index.sheets.files() if path in self.search.files]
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

    def _catch_up(self) -> bool:
        try:
            return self._read_and_embed()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return bool(self.rebuild())

    def _read_and_embed(self) -> bool:
        changes = self._indexer.read_changes()
        if (files := self.index.files()) != self.search.files:  # also when another process did the reading
            self._is_planned = False
            self._refresh()
        for path in changes.read:
            if problem := files[path].problem:
                log.warning("Skipped %s: %s", path, problem)
            else:
                log.info("Indexed %s", path)
        if not self._is_planned:
            self._embedding.drop_unused()
            self._embedding.plan()
            self._is_planned, self._refreshed_at = True, 0
        if self._embedding.backlog:
            self._embedding.work(seconds=_SECONDS_BETWEEN_SCANS)
            if not self._embedding.backlog or time.monotonic() > self._refreshed_at + _SECONDS_BETWEEN_REFRESHES:
                self._refresh()
                self._refreshed_at = time.monotonic()
        return bool(self._embedding.backlog)
