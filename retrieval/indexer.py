"""Bringing the index up to date: the text of all changed files in one transaction."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from core.answers import Place
from core.errors import UnreadableFileError
from core.files.decoding import read_text
from core.files.formats import read_file
from core.files.perception import Perception
from retrieval.embedding import Progress, quietly
from retrieval.folder import Found, scan
from retrieval.index import Index
from retrieval.passages import Passage, cut_passages


@dataclass(frozen=True)
class Changes:
    read: list[str]
    removed: list[str]

    def __bool__(self) -> bool:
        return bool(self.read or self.removed)


class Indexer:
    def __init__(self, folder: Path, restricted: Collection[str], index: Index, perception: Perception) -> None:
        self._folder, self._restricted, self._index, self._perception = folder, restricted, index, perception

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
        return changes

    def _changes(self, found: dict[str, Found]) -> Changes:
        stamps = {path: file.stamp for path, file in self._index.files().items()}
        return Changes(
            [path for path, file in found.items() if stamps.get(path) != file.stamp],
            [path for path in stamps if path not in found],
        )

    def _read(self, path: str, file: Found) -> None:
        passages, problem = [], "it holds no text"
        try:
            passages += _annotations(file.annotation) if file.annotation else []
            passages += cut_passages(read_file(file.location, self._perception))
        except UnreadableFileError as error:
            problem = str(error)
        self._index.add(path, file.stamp, file.scope, passages, "" if passages else problem)


def _annotations(path: Path) -> list[Passage]:
    """Each line is one way to ask for the file, and the first is its caption."""
    lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    return [Passage(lines[0], (), Place("annotation", ""), line) for line in lines]
