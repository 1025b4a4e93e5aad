"""Putting each new item of the review queue with earlier ones that mean the same."""

import threading

import numpy as np
from sqlalchemy import update
from sqlmodel import col, select

from bot.review.queue import wording_of
from bot.store.database import Database
from bot.store.schema import LoggedTurn, ReviewItem
from core.models.embedder import as_embedded
from core.models.registry import Models
from core.text.detection import language_of
from core.text.words import stems
from retrieval.vectors import as_bytes, cosines

_SAME_MEANING = {b"e": 0.73, b"m": 0.82}  # cosines in the English model and the multilingual one
_SAME_SUBJECT = 0.5
_GROUPS_COMPARED, _WORDINGS_REMEMBERED = 20_000, 5000


class Grouping:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        self._leaders: dict[bytes, tuple[list[int], bytearray]] = {}  # for each model, ids and their vectors
        self._groups_of: dict[str, object] = {}
        self._lock = threading.Lock()

    def group_new(self, limit: int = 20) -> bool:
        """Whether more is waiting."""
        is_new = (col(ReviewItem.correction_id).is_(None), col(ReviewItem.group_id).is_(None))
        with self._lock:
            with self._database.read() as session:
                turns = session.exec(
                    select(LoggedTurn).join(ReviewItem).where(*is_new).order_by(col(ReviewItem.turn_id)).limit(limit)
                ).all()
            placed = {turn.id: self._place(turn) for turn in turns}
            if placed:
                with self._database.write() as session:
                    for turn_id, values in placed.items():
                        session.exec(update(ReviewItem).where(col(ReviewItem.turn_id) == turn_id).values(values))
        return len(turns) == limit

    def _place(self, turn: LoggedTurn) -> dict[str, object]:
        assert turn.id
        if turn.status == "error":  # its text may be what crashes the models
            return {"group_id": turn.id}
        text = wording_of(turn)
        if text in self._groups_of:
            return {"group_id": self._groups_of[text]}
        placed = self._place_by_meaning(turn.id, text)
        self._groups_of[text] = placed["group_id"]
        if len(self._groups_of) > _WORDINGS_REMEMBERED:
            del self._groups_of[next(iter(self._groups_of))]
        return placed

    def _place_by_meaning(self, turn_id: int, text: str) -> dict[str, object]:
        model = b"e" if language_of(text) in ("en", None) or not self._models.multilingual.is_fetched else b"m"
        vector = (self._models.english if model == b"e" else self._models.multilingual).embed(as_embedded(text))
        ids, packed = self._known(model)
        if ids:
            likeness = cosines(np.frombuffer(packed, np.int8).reshape(len(ids), -1), vector)
            is_legible = model == b"m" or language_of(text) in ("en", None)  # to an English model all Russian is alike
            nearest = ids[int(likeness.argmax())]
            is_same = is_legible and likeness.max() >= _SAME_MEANING[model]
            if is_same or (likeness.max() >= _SAME_SUBJECT and self._adds_one_word(text, nearest)):
                return {"group_id": nearest}
        row = as_bytes(vector).tobytes()
        ids.append(turn_id)
        packed += row
        if len(ids) > _GROUPS_COMPARED:
            del ids[0], packed[: len(row)]
        return {"group_id": turn_id, "vector": model + row}

    def _adds_one_word(self, text: str, leader: int) -> bool:
        """Or none. "Wifi?" and "is there wifi in the shop" are far apart for the model."""
        with self._database.read() as session:
            turn = session.get(LoggedTurn, leader)
        shorter, longer = sorted((set(stems(one)) for one in (text, wording_of(turn) if turn else "")), key=len)
        return bool(shorter) and shorter <= longer and len(longer - shorter) <= 1

    def _known(self, model: bytes) -> tuple[list[int], bytearray]:
        if model not in self._leaders:
            leaders = select(ReviewItem.turn_id, ReviewItem.vector).where(col(ReviewItem.vector).is_not(None))
            with self._database.read() as session:
                rows = session.exec(leaders.order_by(col(ReviewItem.turn_id).desc()).limit(_GROUPS_COMPARED)).all()
            width = len((self._models.english if model == b"e" else self._models.multilingual).embed("a"))
            own = {number: row[1:] for number, row in rows[::-1] if row and row[:1] == model and len(row) == width + 1}
            self._leaders[model] = (list(own), bytearray().join(own.values()))
        return self._leaders[model]
