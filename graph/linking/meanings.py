"""Cells that a question names in other words: "kids haircut" for "Children's cut", "wellies" for "Wellington boots"."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby

import numpy as np

from core.models.embedder import Embedder
from core.models.network import Floats
from graph.linking.names import Names
from graph.linking.tokens import Token, keys
from graph.linking.values import Mention
from graph.tables import Column

_MOST_TEXTS, _MOST_IN_A_COLUMN = 5000, 2000  # beyond these, cells are found by their letters alone
_LONGEST_CELL, _LONGEST_PHRASE, _MOST_COLUMNS = 80, 4, 2
_AS_NEAR = 0.03  # cosines that differ by less do not tell two cells apart
_ABOVE_A_WORD, _THE_SAME = 0.1, 0.93  # phrases that share a word are nearer than single words are
_NEAREST, _FAINTEST = 0.8, 0.3  # as surely as a part of the cell's own name; and the least worth trying


class Meanings:
    def __init__(self, columns: Sequence[Column], names: Names) -> None:
        self._names, room = names, _MOST_TEXTS
        self._cells: list[tuple[Column, int]] = []
        for column in sorted(filter(_is_worded, columns), key=lambda column: len(column.cells.texts)):
            if (room := room - len(column.cells.texts)) >= 0:
                self._cells += [(column, n) for n, text in enumerate(column.cells.texts) if len(text) <= _LONGEST_CELL]
        self._vectors = cache(self._embed)

    def prepare(self) -> None:
        if self._cells:
            self._vectors(self._names.embedder_for("")[0])

    def mentions(
        self, tokens: Sequence[Token], unknown: Collection[int], known: Sequence[Mention]
    ) -> Iterator[Mention]:
        """Each holds a word that no table has. The rest of it, if any, must be in the cell as written."""
        inside = {n for one in known for n in range(one.start, one.end) if tokens[n].weight}
        for start in range(len(tokens) if self._cells else 0):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(tokens)) + 1):
                if end - 1 not in unknown and end - 1 not in inside:
                    break
                words = range(start, end)
                if any(n in unknown for n in words) and not any(one.start < start < one.end for one in known):
                    said = {tokens[n].stem for n in words if n not in unknown}
                    if choices := self._nearest(" ".join(tokens[n].text for n in words), said):
                        yield Mention(start, end, choices, by_meaning=True)

    def _nearest(self, phrase: str, said: set[str]) -> dict[Column, tuple[tuple[str | float, ...], float]]:
        embedder, low, high = self._names.embedder_for(phrase)
        if not said and embedder is not self._names.english:  # to that model, any two rare words are alike
            return {}
        cosines = self._vectors(embedder) @ embedder.embed(phrase)
        sureness = _NEAREST * np.clip((cosines - low) / (min(high + _ABOVE_A_WORD, _THE_SAME) - low), 0, 1)
        found: dict[Column, list[int]] = {}
        for n in np.argsort(-cosines)[: np.count_nonzero(sureness >= _FAINTEST)]:
            column, text = self._cells[n]
            is_near = (
                cosines[n] > cosines[found[column][0]] - _AS_NEAR if column in found else len(found) < _MOST_COLUMNS
            )
            if is_near and said < set(keys(column.cells.texts[text])):
                found.setdefault(column, []).append(n)
        return {
            column: (tuple(column.cells.term(self._cells[n][1]) for n in near), float(sureness[near[0]]))
            for column, near in found.items()
        }

    def _embed(self, embedder: Embedder) -> Floats:
        columns = groupby(self._cells, key=lambda cell: cell[0])
        texts = (tuple(column.cells.texts[text].lower() for _, text in cells) for column, cells in columns)
        return np.concatenate([_vectors_of(one, embedder) for one in texts])


@lru_cache(maxsize=128)
def _vectors_of(texts: tuple[str, ...], embedder: Embedder) -> Floats:
    """Kept, so that a change to one table does not cost the others their vectors."""
    return embedder.embed_many(texts)


def _is_worded(column: Column) -> bool:
    """Codes mean nothing, one day is as near as the next, and a remark may say the opposite of its words."""
    is_plain = column.kind == "text" and not (column.is_weekdays or column.is_remarks or column.is_codes)
    return is_plain and len(column.cells.texts) <= _MOST_IN_A_COLUMN
