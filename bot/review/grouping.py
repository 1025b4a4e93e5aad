"""Putting each new question, of the review queue or of the suggestions, with earlier ones that ask the same."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from sqlalchemy import update
from sqlmodel import col, select

from bot.review.anonymous import without_names
from bot.store.database import Database
from bot.store.schema import ReviewItem, Suggestion
from core.models.registry import Models
from retrieval.sameness import Sameness, is_english, wording_key, worth_reading
from retrieval.vectors import as_bytes, cosines

_GROUPS_COMPARED, _WORDINGS_REMEMBERED = 20_000, 20_000

_Values = dict[str, Any]


class Grouping:
    def __init__(self, database: Database, models: Models) -> None:
        def anonymised(one: Suggestion) -> _Values:
            fields = ("wording", "answer") if one.origin == "export" else ()
            return {name: without_names(getattr(one, name), models.tagger) for name in fields}

        self.queue = Grouper(database, models, ReviewItem, ReviewItem.turn_id)
        self.suggestions = Grouper(database, models, Suggestion, Suggestion.id, anonymised)

    def group_new(self, limit: int = 3) -> bool:
        """Whether more is waiting."""
        return any([self.queue.group_new(limit), self.suggestions.group_new(limit)])


class Grouper:
    """A question is compared with the first of each group, and not with the rest, so that no group drifts."""

    def __init__(
        self, database: Database, models: Models, table: Any, key: Any, prepare: Callable[[Any], _Values] = lambda _: {}
    ) -> None:
        self._database, self._sameness, self._table, self._key, self._prepare = (
            database,
            Sameness(models),
            table,
            key,
            prepare,
        )
        self._leaders: dict[bytes, tuple[list[int], bytearray]] = {}  # for each model, ids and their vectors
        self._placed: dict[int, int] = {}  # a row for each wording's hash
        self._lock = threading.Lock()

    def group_new(self, limit: int) -> bool:
        is_new = (self._table.correction_id.is_(None), self._table.group_id.is_(None))
        with self._lock:
            with self._database.read() as session:
                rows = session.exec(
                    select(self._key, self._table).where(*is_new).order_by(self._key).limit(limit)
                ).all()
            placed: dict[int, _Values] = {}
            for number, row in rows:
                placed[number] = {"wording": row.wording} | self._prepare(row)
                is_alone = not row.wording or getattr(row, "reason", "") == "error"  # its text may crash the models
                placed[number] |= {"group_id": number} if is_alone else self._place(number, placed)
            if placed:
                with self._database.write() as session:
                    for number, values in placed.items():
                        session.connection().execute(
                            update(self._table).where(self._key == number, *is_new).values(values)
                        )
        return len(rows) == limit

    def _place(self, number: int, placed: dict[int, _Values]) -> _Values:
        text = placed[number]["wording"]
        twin = self._placed.get(spelling := hash(wording_key(text)))
        self._placed[spelling] = number
        if len(self._placed) > _WORDINGS_REMEMBERED:
            del self._placed[next(iter(self._placed))]
        if twin and twin != number and (known := self._stored(twin, placed)):
            return {"group_id": known["group_id"]}
        vector, model = self._sameness.vector(text), b"e" if is_english(text) else b"m"
        ids, packed = self._known(model, len(vector))
        likeness = (
            cosines(np.frombuffer(bytes(packed), np.int8).reshape(len(ids), -1), vector)
            if ids
            else np.zeros(0, np.float32)
        )
        for nearest in worth_reading(likeness):
            leader = ids[nearest] != number and self._stored(ids[nearest], placed)
            if leader and self._sameness.chance(leader["wording"], text):
                return {"group_id": leader["group_id"]}
        row = as_bytes(vector).tobytes()
        ids.append(number)
        packed += row
        if len(ids) > _GROUPS_COMPARED:
            del ids[0], packed[: len(row)]
        return {"group_id": number, "vector": model + row}

    def _stored(self, number: int, placed: dict[int, _Values]) -> _Values | None:
        """As it is now: its group may have been merged or split, and its user may have erased it."""
        if number in placed:
            return placed[number]
        wanted = select(self._table.wording, self._table.group_id).where(self._key == number, self._table.wording != "")
        with self._database.read() as session:
            row = session.connection().execute(wanted.where(self._table.group_id.is_not(None))).first()
        return row._asdict() if row else None

    def _known(self, model: bytes, width: int) -> tuple[list[int], bytearray]:
        if model not in self._leaders:
            leaders = select(self._key, self._table.vector).where(col(self._table.vector).is_not(None))
            with self._database.read() as session:
                rows = session.exec(leaders.order_by(self._key.desc()).limit(_GROUPS_COMPARED)).all()
            own = {number: row[1:] for number, row in rows[::-1] if row[:1] == model and len(row) == width + 1}
            self._leaders[model] = (list(own), bytearray().join(own.values()))
        return self._leaders[model]
