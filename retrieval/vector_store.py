"""The index's vectors, for each model."""

from collections.abc import Collection, Iterable
from typing import Any

from retrieval.index import Index, marks

Position = tuple[int, int]  # the newest passage and the newest vector


class VectorStore:
    def __init__(self, index: Index) -> None:
        self._index = index

    def has(self, model: str) -> bool:
        return bool(self._rows("SELECT 1 FROM vectors WHERE model = ? LIMIT 1", model))

    def position(self) -> Position:
        [(passage, vector)] = self._rows("SELECT (SELECT max(id) FROM passages), (SELECT max(number) FROM vectors)")
        return passage or 0, vector or 0

    def since(self, model: str, position: Position) -> Iterable[tuple[int, str, bytes]]:
        """The id, scope and vectors of each embedded passage that is new, or whose vectors are."""
        execute = self._index.connection.execute
        new_vectors = (
            "SELECT id, scope, data FROM vectors CROSS JOIN passages USING (digest) WHERE +model = ? AND number > ?"
        )
        yield from execute(new_vectors, (model, position[1]))
        if position[1]:
            new_passages = (
                "SELECT id, scope, data FROM passages CROSS JOIN vectors USING (digest) WHERE model = ? AND id > ?"
            )
            yield from execute(new_passages, (model, position[0]))

    def unembedded(self, model: str, *, english_only: bool) -> list[int]:
        """The newest first, so that a file which was just changed does not wait for a whole library."""
        query = (
            "SELECT max(id) FROM passages WHERE (language = 'en' OR NOT ?) AND NOT EXISTS "
            "(SELECT 1 FROM vectors WHERE model = ? AND digest = passages.digest) GROUP BY digest ORDER BY 1 DESC"
        )
        return [number for (number,) in self._rows(query, english_only, model)]

    def add(self, model: str, vectors: dict[bytes, bytes]) -> None:
        insert = "INSERT OR IGNORE INTO vectors (model, digest, data) VALUES (?, ?, ?)"
        with self._index.transaction():
            self._index.connection.executemany(insert, [(model, *row) for row in vectors.items()])

    def drop_unused(self, models: Collection[str]) -> None:
        unused = f"model NOT IN ({marks(models)}) OR NOT EXISTS (SELECT 1 FROM passages WHERE digest = vectors.digest)"
        self._rows(f"DELETE FROM vectors WHERE number IN (SELECT number FROM vectors WHERE {unused})", *models)

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._index.connection.execute(query, values).fetchall()
