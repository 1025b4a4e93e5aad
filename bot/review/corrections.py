"""The operators' corrections, kept current with the database and with the knowledge that they rest on."""

import shutil
import threading
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter
from sqlmodel import col, select

from bot.review.masking import masked
from bot.review.questions import one_line
from bot.review.wording_index import WordingIndex
from bot.store.database import Database
from bot.store.schema import Correction, Json
from core.answers import Source
from core.models.registry import Models
from retrieval.knowledge import Knowledge
from retrieval.sameness import Sameness

_SOURCE = TypeAdapter(Source)
_TEACHING = Correction.kind != "dismissal"


class Corrections:
    def __init__(self, database: Database, knowledge: Knowledge, state: Path, models: Models) -> None:
        shutil.rmtree(state / "corrections", ignore_errors=True)  # an earlier release kept users' wordings there
        self._database, self._knowledge, self.sameness = database, knowledge, Sameness(models)
        self.live: dict[int | None, Correction] = {}
        self.outdated: list[Correction] = []  # their source has changed or their wordings are erased
        self._wordings = WordingIndex([], self.sameness, None)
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
            live = {one.id: one for one in corrections if one.wordings and self._is_current(one)}
            self._wordings = WordingIndex(list(live.values()), self.sameness, self._wordings)
            self.live, self._seen, self._seen_files = live, listed, files
            self.outdated = [one for one in corrections if one.id not in live]

    def matching(
        self, text: str, scopes: Collection[str], *, verbatim: bool = False
    ) -> tuple[Correction | None, float]:
        """With its chance. Its source is checked again now, so that an answer never outlives it."""
        asked, wordings = one_line(masked(text)), self._wordings
        correction, chance = (wordings.verbatim(asked, scopes), 1.0) if verbatim else wordings.alike(asked, scopes)
        is_settled = self._knowledge.search.files == self._seen_files
        return (correction, chance) if correction and (is_settled or self._is_current(correction)) else (None, 0)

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


def as_source(stored: Json) -> Source:
    return _SOURCE.validate_python(stored)
