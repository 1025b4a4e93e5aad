"""Bringing the index up to date: the text of all changed files in one transaction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from core.answers import Place
from core.errors import UnreadableFileError
from core.files.blocks import Block, Sheet
from core.files.decoding import read_text
from core.files.formats import read_file
from core.files.perception import Perception
from core.settings import Settings
from retrieval.embedding import Progress, quietly
from retrieval.folder import Found, scan
from retrieval.index import Index, IndexedFile
from retrieval.passages import Passage, cut_passages


@dataclass(frozen=True)
class Changes:
    read: list[str]
    removed: list[str]

    def __bool__(self) -> bool:
        return bool(self.read or self.removed)


class Indexer:
    def __init__(self, folder: Path, settings: Settings, index: Index, perception: Perception) -> None:
        self._folder, self._restricted, self._index, self._perception = folder, settings.restricted, index, perception

    def read_changes(self, progress: Progress = quietly) -> Changes:
        found = scan(self._folder, self._restricted)
        if not self._changes(found, self._index.files()):
            return Changes([], [])
        with self._index.transaction():
            # Again, since another process may have held the lock and done the work.
            changes = self._changes(found, self._index.files())
            for path in changes.removed:
                self._index.remove(path)
            for path in progress(changes.read, "Reading files"):
                self._index.remove(path)
                self._read(path, found[path])
        return changes

    def is_up_to_date(self, files: dict[str, IndexedFile]) -> bool:
        return not self._changes(scan(self._folder, self._restricted), files)

    def _changes(self, found: dict[str, Found], files: dict[str, IndexedFile]) -> Changes:
        stamps = {path: file.stamp for path, file in files.items()}
        return Changes(
            [path for path, file in found.items() if stamps.get(path) != file.stamp],
            [path for path in stamps if path not in found],
        )

    def _read(self, path: str, file: Found) -> None:
        passages, sheets, problem = [], [], "it holds no text"
        try:
            passages += _annotations(file.annotation) if file.annotation else []
            blocks = read_file(file.location, self._perception)
            passages += cut_passages(blocks)
            sheets = list(_sheets(blocks))
        except UnreadableFileError as error:
            problem = str(error)
        self._index.add(path, file.stamp, file.scope, passages, "" if passages or sheets else problem)
        self._index.sheets.add(path, sheets)


def _sheets(blocks: list[Block]) -> Iterator[Sheet]:
    """A table in a document is named, and cited, by its heading."""
    heading, is_document = "", any(block.kind == "row" for block in blocks)
    for block in blocks:
        heading = block.text if block.kind == "heading" else heading
        if block.sheet:
            place = block.place or Place("heading", heading)
            yield replace(block.sheet, name=heading, place=place) if is_document else block.sheet


def _annotations(path: Path) -> list[Passage]:
    """Each line is one way to ask for the file, and the first is its caption."""
    lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    return [Passage(lines[0], (), Place("annotation", ""), line) for line in lines]
