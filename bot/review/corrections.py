"""The operators' corrections, kept searchable. Their wordings are users' words, so they have an index apart."""

import threading
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter
from sqlmodel import col, select

from bot.store.database import Database
from bot.store.schema import Correction, Json
from core.answers import Place, Source
from core.models.registry import Models
from retrieval.index import Index
from retrieval.knowledge import Knowledge
from retrieval.library import Library
from retrieval.passages import Passage

_SOURCE = TypeAdapter(Source)
_TEACHING = Correction.kind != "dismissal"


class Corrections(Library):
    def __init__(self, database: Database, knowledge: Knowledge, folder: Path, models: Models) -> None:
        folder.mkdir(exist_ok=True)
        super().__init__(Index(folder), models)
        self._database, self._knowledge = database, knowledge
        self.live: dict[str, Correction] = {}  # by their file in the index
        self.outdated: list[Correction] = []  # their source has changed, so they wait for the operator
        self._seen: object = None
        self._seen_files: object = None
        self._lock = threading.Lock()
        self.update()

    def update(self) -> None:
        with self._lock:
            files = self._knowledge.search.files
            with self._database.read() as session:
                listed = session.exec(
                    select(Correction.id, Correction.created_at, Correction.revision).where(_TEACHING)
                ).all()
                if (listed, files) == (self._seen, self._seen_files):
                    return
                corrections = session.exec(select(Correction).where(_TEACHING).order_by(col(Correction.id))).all()
            live = {
                f"{one.id} {one.created_at.timestamp()} {one.revision}": one
                for one in corrections
                if self._is_current(one)
            }
            self._index(live)
            self.live, self._seen, self._seen_files = live, listed, files
            self.outdated = [one for one in corrections if all(one is not other for other in live.values())]

    def correction_in(self, file: str) -> Correction | None:
        """Checked again at the moment of use, so that an answer never outlives its source."""
        correction = self.live.get(file)
        is_settled = self._knowledge.search.files == self._seen_files
        return correction if correction and (is_settled or self._is_current(correction)) else None

    def watch_on(self, source: Source) -> Json | None:
        """What to keep of a source, to tell later whether it has changed. None if it is not of the knowledge."""
        index = self._knowledge.index
        file, is_passage = self._knowledge.search.files.get(source.file), index.holds(source)
        is_open = file and file.scope == source.scope and not file.is_held
        tables = index.sheets.digest(source.file) if is_open and not is_passage else ""
        return _SOURCE.dump_python(source, mode="json") | {"tables": tables} if tables or is_passage else None

    def watch_on_successor(self, watch: Json) -> Json | None:
        """On the same source, or on what stands under its heading now."""
        source, index = as_source(watch), self._knowledge.index
        under = (entry for entry in index.entries(index.in_file(source.file)) if entry.passage.title == source.title)
        now_there = (replace(source, context=entry.passage.text, scope=entry.scope) for entry in under)
        return self.watch_on(source if watch["tables"] or index.holds(source) else next(now_there, source))

    def _is_current(self, correction: Correction) -> bool:
        return not correction.source or self.watch_on(as_source(correction.source)) == correction.source

    def _index(self, live: dict[str, Correction]) -> None:
        if self.index.files().keys() != live.keys():
            with self.index.transaction():
                indexed = self.index.files()
                for path in indexed.keys() - live.keys():
                    self.index.remove(path)
                for path in (path for path in live if path not in indexed):
                    one = live[path]
                    text, place = one.answer or one.intent, Place("correction", str(one.id))
                    self.index.add(path, "", one.scope, [Passage(text, (), place, asked) for asked in one.wordings])
        self._embed()


def as_source(stored: Json) -> Source:
    return _SOURCE.validate_python(stored)
