"""Dense search. A passage has one vector for its title and one for each sentence, since it may state many facts."""

from collections.abc import Collection, Sequence

import numkong
import numpy as np

from core.models.embedder import Embedder
from core.models.network import Floats
from retrieval.passages import Passage

_SAMPLED, _FEW_SENTENCES = 5000, 20
_SCALE = 400  # the parts of a unit vector in hundreds of dimensions stay within about ±0.3


def pack(passage: Passage, embedder: Embedder) -> bytes:
    """The number of dimensions, then the title's vector and the sentences', a byte for each number."""
    texts = [passage.title or passage.sentences[0], *passage.sentences]
    rows = as_bytes(np.stack([embedder.embed(text) for text in texts]))
    return rows.shape[1].to_bytes(2) + rows.tobytes()


def unpack(data: bytes) -> Floats:
    return _as_floats(np.frombuffer(data, np.int8, offset=2).reshape(-1, int.from_bytes(data[:2])))


class Vectors:
    """Every embedded passage of one model, searched exactly."""

    def __init__(self, rows: Sequence[tuple[int, str, bytes]]) -> None:
        width = int.from_bytes(rows[0][2][:2]) if rows else 1
        self._ids = np.array([passage_id for passage_id, _, _ in rows], np.int64)
        self._scopes, self._scope_numbers = np.unique([scope for _, scope, _ in rows], return_inverse=True)
        self._starts = np.cumsum([0, *((len(data) - 2) // width for _, _, data in rows)])
        self._matrix = np.frombuffer(b"".join(data[2:] for _, _, data in rows), np.int8).reshape(-1, width)
        sample = self._matrix[:: 1 + len(self._matrix) // _SAMPLED]
        # What all of a bot's text has in common. A tiny bot's mean is too much of each passage to take away whole.
        self.common = sample.sum(axis=0, dtype=np.float32) / (_SCALE * (len(sample) + _FEW_SENTENCES))

    def __len__(self) -> int:
        return len(self._ids)

    def nearest(self, vector: Floats, scopes: Collection[str], limit: int) -> list[int]:
        if not self:
            return []
        products = cosines(self._matrix, vector)
        visible = np.array([scope in scopes for scope in self._scopes])[self._scope_numbers]
        best = np.maximum.reduceat(products, self._starts[:-1])[visible]
        top = np.argpartition(-best, limit)[:limit] if len(best) > limit else slice(None)
        return self._ids[visible][top].tolist()

    def of(self, passage_id: int) -> Floats | None:
        position = int(np.searchsorted(self._ids, passage_id))
        if position == len(self._ids) or self._ids[position] != passage_id:
            return None
        return _as_floats(self._matrix[self._starts[position] : self._starts[position + 1]])


def as_bytes(vectors: Floats) -> np.ndarray:
    return np.clip(np.rint(vectors * _SCALE), -127, 127).astype(np.int8)


def _as_floats(rows: np.ndarray) -> Floats:
    return (rows / _SCALE).astype(np.float32)


def cosines(rows: np.ndarray, vector: Floats) -> np.ndarray:
    return np.asarray(numkong.cdist(rows, as_bytes(vector[None]), metric="dot")).ravel() / _SCALE**2
