"""Dense search. A passage has a vector for each sentence too, since it may state many facts."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numkong
import numpy as np

from core.models.embedder import Embedder
from core.models.network import Floats
from retrieval.passages import Passage, without_links

_SCALE = 400  # the parts of a unit vector in hundreds of dimensions stay within about ±0.3
_SEARCHED_EXACTLY, _RESCORED = 5000, 300  # passages


class Embedded(NamedTuple):
    scope: str
    rows: bytes  # a byte for each number
    signs: bytes  # a bit for each


def pack(passage: Passage, embedder: Embedder) -> bytes:
    """The number of dimensions, then the vectors of the whole, the title and each sentence, then their signs."""
    texts = [f"{passage.label}\n{passage.text}", passage.title or passage.sentences[0], *passage.sentences]
    rows = as_bytes(np.stack([embedder.embed(without_links(text)) for text in texts]))
    return rows.shape[1].to_bytes(2) + rows.tobytes() + np.packbits(rows > 0, axis=1).tobytes()


def unpack(data: bytes) -> Floats:
    return as_floats(np.frombuffer(_split("", data).rows, np.int8).reshape(-1, int.from_bytes(data[:2])))


def _split(scope: str, data: bytes) -> Embedded:
    width = data[0] << 8 | data[1]
    end = 2 + (len(data) - 2) // (width + (width + 7) // 8) * width
    return Embedded(scope, data[2:end], data[end:])


class Vectors:
    """One model's passages. Among many, the signs choose a few hundred, and only those are searched exactly."""

    def __init__(self, passages: dict[int, Embedded] | None = None, width: int = 8) -> None:
        self._passages, self._width = passages or {}, width
        scopes, rows, signs = zip(*self._passages.values(), strict=True) if passages else ((), (), ())
        self._ids = np.fromiter(self._passages, np.int64)
        self._in_scope = {scope: np.fromiter(map(scope.__eq__, scopes), bool) for scope in set(scopes)}
        self._starts = self._starts_of(rows)
        self._is_exact = len(rows) <= _SEARCHED_EXACTLY
        self._matrix = (
            self._joined(rows)
            if self._is_exact
            else np.frombuffer(b"".join(signs), np.uint8).reshape(-1, (width + 7) // 8)
        )

    def __len__(self) -> int:
        return len(self._ids)

    def changed(self, added: Iterable[tuple[int, str, bytes]], kept: Collection[int] | None) -> "Vectors":
        """A copy, since turns may be searching this one. With no `kept`, nothing was removed."""
        passages, width = dict(self._passages), self._width
        for number, scope, data in added:
            passages[number], width = _split(scope, data), data[0] << 8 | data[1]
        for number in () if kept is None else passages.keys() - kept:
            del passages[number]
        return Vectors(passages, width)

    def nearest(self, vector: Floats, scopes: Collection[str], limit: int) -> list[int]:
        if not (masks := [mask for scope, mask in self._in_scope.items() if scope in scopes]):
            return []
        visible = np.logical_or.reduce(masks)
        if self._is_exact:
            best = np.maximum.reduceat(cosines(self._matrix, vector), self._starts)
            return _top(self._ids[visible], best[visible], limit)
        unlike = np.asarray(
            numkong.cdist(self._matrix, np.packbits(vector[None] > 0, axis=1), metric="hamming", dtype="uint1")
        )
        best = -np.minimum.reduceat(unlike.ravel().astype(np.int32), self._starts)
        likely = _top(self._ids[visible], best[visible], _RESCORED)
        rows = [self._passages[number].rows for number in likely]
        return _top(
            np.array(likely), np.maximum.reduceat(cosines(self._joined(rows), vector), self._starts_of(rows)), limit
        )

    def of(self, passage_id: int) -> Floats | None:
        return as_floats(self._joined([found.rows])) if (found := self._passages.get(passage_id)) else None

    def _joined(self, rows: Iterable[bytes]) -> np.ndarray:
        return np.frombuffer(b"".join(rows), np.int8).reshape(-1, self._width)

    def _starts_of(self, rows: Iterable[bytes]) -> np.ndarray:
        counts = np.fromiter(map(len, rows), np.int64) // self._width
        return np.cumsum(counts) - counts


def _top(ids: np.ndarray, scores: np.ndarray, limit: int) -> list[int]:
    return (ids[np.argpartition(-scores, limit)[:limit]] if len(ids) > limit else ids).tolist()


def as_bytes(vectors: Floats) -> np.ndarray:
    return np.clip(np.rint(vectors * _SCALE), -127, 127).astype(np.int8)


def as_floats(rows: np.ndarray) -> Floats:
    return np.divide(rows, _SCALE, dtype=np.float32)


def cosines(rows: np.ndarray, vector: Floats) -> np.ndarray:
    return np.asarray(numkong.cdist(rows, as_bytes(vector[None]), metric="dot")).ravel() / _SCALE**2
