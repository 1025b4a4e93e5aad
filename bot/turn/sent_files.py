"""Photos and documents that users sent, kept ready for their next question."""

import tempfile
import threading
from collections import OrderedDict
from pathlib import Path

from pydantic import TypeAdapter

from bot.rows import MOST_ROWS, row_passages
from bot.store.database import Database
from bot.store.schema import SentFile
from bot.turn.exchange import Media
from core import limits
from core.errors import RefusedMediaError, UnreadableFileError
from core.files.formats import read_file
from core.files.perception import Perception
from core.models.registry import Models
from retrieval.library import Library
from retrieval.passages import Passage, cut_passages
from vqa.photo import Photo

_KEPT_READY = 24
_PASSAGES = TypeAdapter(list[Passage])


class SentFiles:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        self._ready: OrderedDict[str, Photo | Library] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, media: Media) -> SentFile:
        """The row to store with the turn. Of a document, only the text is kept."""
        data = _PASSAGES.dump_json(self._passages(media)) if media.kind == "document" else media.data
        file = SentFile(kind=media.kind, name=media.name, data=data)
        self._prepare(file)
        return file

    def photo(self, file_id: str) -> Photo | None:
        return found if isinstance(found := self._get(file_id), Photo) else None

    def library(self, file_id: str) -> Library | None:
        return found if isinstance(found := self._get(file_id), Library) else None

    def drop_from_memory(self) -> None:
        with self._lock:
            self._ready.clear()

    def _get(self, file_id: str) -> Photo | Library | None:
        with self._lock:
            if file_id in self._ready:
                self._ready.move_to_end(file_id)
                return self._ready[file_id]
        with self._database.read() as session:
            file = session.get(SentFile, file_id)
        return self._prepare(file) if file else None

    def _prepare(self, file: SentFile) -> Photo | Library:
        ready = (
            Photo(file.data, self._models)
            if file.kind == "photo"
            else Library.in_memory(file.name, _PASSAGES.validate_json(file.data), self._models)
        )
        with self._lock:
            self._ready[file.id] = ready
            if len(self._ready) > _KEPT_READY:
                self._ready.popitem(last=False)
        return ready

    def _passages(self, media: Media) -> list[Passage]:
        perception = Perception(self._models.ocr, self._models.recogniser, limits.SENT_PAGES, limits.SENT_SCANNED_PAGES)
        suffix = Path(media.name).suffix
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"sent{suffix if suffix[1:].isalnum() and len(suffix) < 10 else ''}")
            path.write_bytes(media.data)
            blocks = read_file(path, perception)
        if sum(len(block.text) for block in blocks) > limits.SENT_CHARACTERS:
            raise RefusedMediaError("it is too long", "document_too_long", limit=f"{limits.SENT_CHARACTERS:,}")
        sheets = [block.sheet for block in blocks if block.sheet and all(one.kind != "row" for one in blocks)]
        rows = [row for sheet in sheets for row in row_passages((), media.name, sheet)]
        if sheets and not rows:
            raise RefusedMediaError("it is too long", "table_too_long", limit=f"{MOST_ROWS:,}")
        if passages := [*cut_passages(blocks, media.name), *rows]:
            return passages
        raise UnreadableFileError("it holds no text")
