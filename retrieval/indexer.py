"""Bringing the index up to date: the text of all changed files in one transaction."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core.answers import Place
from core.errors import AskwellError, UnreadableFileError
from core.files import chat_export
from core.files.blocks import Block, Sheet
from core.files.decoding import read_text
from core.files.formats import read_file
from core.files.perception import Perception
from core.files.personal import personal_blocks
from core.scope import EVERYONE
from core.settings import Settings
from core.settings_files import SETTINGS_FILE, load_settings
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


@dataclass(frozen=True)
class Rows:
    """How a spreadsheet's rows become passages. When the stamp changes, every file is read again."""

    passages: Callable[[str, Sheet], Iterable[Passage]] = lambda _path, _sheet: ()
    stamp: str = ""


class Indexer:
    def __init__(self, folder: Path, settings: Settings, index: Index, perception: Perception, rows: Rows) -> None:
        self._rows = rows
        self._folder, self._index, self._perception = folder, index, perception
        self._restricted_at_start = self._restricted = frozenset(settings.restricted)
        self._published, self._settings_stamp = settings.published, self._stamp_of_settings()

    def read_changes(self, progress: Progress = quietly) -> Changes:
        found = self.scan()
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
        return not self._changes(self.scan(), files)

    def scan(self) -> dict[str, Found]:
        """Publishing and restricting take effect at once. Opening a restricted folder waits for a restart."""
        while True:
            known = self._settings_stamp
            found = scan(self._folder, self._restricted, self._published)
            # After the walk: a file that it found in a new folder was moved there after the folder was restricted.
            if (stamp := self._stamp_of_settings()) == known:
                return found
            with suppress(AskwellError):  # half edited
                settings = load_settings(self._folder.parent)
                added = {name for name in settings.restricted if (self._folder / name).exists()}
                self._restricted, self._published = self._restricted_at_start | added, settings.published
            self._settings_stamp = stamp

    def _stamp_of_settings(self) -> str:
        with suppress(OSError):
            return Found.at(self._folder.parent / SETTINGS_FILE).stamp
        return ""

    def _changes(self, found: dict[str, Found], files: dict[str, IndexedFile]) -> Changes:
        stamps = {path: file.stamp for path, file in files.items()}
        return Changes(
            [path for path, file in found.items() if stamps.get(path) != file.stamp + self._rows.stamp],
            [path for path in stamps if path not in found],
        )

    def _read(self, path: str, file: Found) -> None:
        passages, blocks, problem = [], [], ""
        try:
            passages += _annotations(file.annotation) if file.annotation else []
            if chat_export.is_attachment(file.location, self._folder):
                raise UnreadableFileError("it was sent in an exported chat")
            blocks = read_file(file.location, self._perception)
        except UnreadableFileError as error:
            problem = str(error)
        held = personal_blocks(blocks, path) if file.scope == EVERYONE and not file.is_published else set()
        blocks = [block for position, block in enumerate(blocks) if position not in held]
        passages += cut_passages(blocks, path)
        sheets = list(_sheets(blocks))
        passages += [row for sheet in sheets if not sheet.place for row in self._rows.passages(path, sheet)]
        notices = "\n".join(dict.fromkeys(block.text for block in blocks if block.kind == "notice"))
        problem = "" if passages or sheets or held else problem or "it holds no text"
        self._index.add(path, file.stamp + self._rows.stamp, file.scope, passages, problem, notices, is_held=bool(held))
        self._index.sheets.add(path, sheets)


def _sheets(blocks: list[Block]) -> Iterator[Sheet]:
    """A table in a document is named, and cited, by its heading."""
    path: list[Block] = []
    previous = None
    for block in blocks:
        if block.kind in ("title", "heading"):
            path = [*(above for above in path if above.level < block.level), block]
        heading = next((above.text for above in reversed(path) if above.text), "")
        if block.sheet and previous == "row":
            yield replace(block.sheet, name=block.sheet.name or heading, place=block.place or Place("heading", heading))
        elif block.sheet:
            yield block.sheet
        previous = block.kind


def _annotations(path: Path) -> list[Passage]:
    """Each line is one way to ask for the file, and the first is its caption. Whole sentences are facts as well."""
    lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    facts = cut_passages([Block("paragraph", line) for line in lines if line.endswith(".")])
    return [*(Passage(lines[0], (), Place("annotation", ""), line) for line in lines), *facts]
