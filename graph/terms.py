"""A column's values, as arrays. Each different text is kept once, with the number and the key that it stands for."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.packed import Integers, Texts
from core.text.words import fold

Term = str | float  # text is folded; a date is yyyymmdd; a time is minutes after midnight; "no" is 0
Numbers = NDArray[np.float64]


def key_of(term: Term) -> int:
    """Equal terms have one key, in every column and every process."""
    if isinstance(term, str):
        return int.from_bytes(hashlib.blake2b(term.encode(errors="replace"), digest_size=8).digest(), signed=True)
    return int(np.float64(term + 0.0).view(np.int64))


def keys_of(terms: Iterable[Term]) -> Integers:
    return np.fromiter(map(key_of, terms), np.int64)


def spread(starts: Integers, ends: Integers) -> tuple[Integers, Integers]:
    """Every position in each of these ranges, beside the number of its range."""
    sizes = ends - starts
    ranges = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return ranges, np.arange(len(ranges), dtype=np.int32) + (ends - np.cumsum(sizes, dtype=np.int32))[ranges]


@dataclass(frozen=True, eq=False)
class Postings:
    """Numbers filed under keys."""

    keys: Integers  # sorted
    numbers: Integers

    @classmethod
    def of(cls, keys: Integers, numbers: Integers) -> Self:
        order = np.argsort(keys, kind="stable")
        return cls(keys[order], numbers[order])

    def under(self, key: int) -> Integers:
        return self.numbers[self.keys.searchsorted(key) : self.keys.searchsorted(key, "right")]

    def ranges(self, keys: Integers) -> tuple[Integers, Integers]:
        return self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")


@dataclass(frozen=True, eq=False)
class Cells(Sequence[tuple[Term, ...]]):
    """For each row, its terms: none, one or several."""

    texts: Texts
    numbers: Numbers  # of each text; NaN where it is words
    keys: Integers  # of each text's term
    bounds: Integers  # where each row's entries start, and where the last end
    entries: Integers  # numbers of texts

    @classmethod
    def of(cls, rows: Sequence[Sequence[Term]], shown: Mapping[Term, str]) -> Self:
        known: dict[Term, int] = {}
        entries = np.array([known.setdefault(term, len(known)) for row in rows for term in row], np.int32)
        numbers = np.array([np.nan if isinstance(term, str) else term for term in known])
        bounds = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return cls(Texts.of(shown[term] for term in known), numbers, keys_of(known), bounds, entries)

    @classmethod
    def counting(cls, rows: int) -> Self:
        numbers, bounds = np.arange(rows, dtype=np.float64), np.arange(rows + 1, dtype=np.int32)
        return cls(Texts(b"", np.zeros(rows + 1, np.int32)), numbers, numbers.view(np.int64), bounds, bounds[:-1])

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: Any) -> Any:
        return tuple(map(self.term, self.in_row(row)))

    def __iter__(self) -> Iterator[tuple[Term, ...]]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __hash__(self) -> int:
        return len(self)

    def in_row(self, row: int) -> list[int]:
        return self.entries[self.bounds[row] : self.bounds[row + 1]].tolist()

    def term(self, text: int) -> Term:
        number = float(self.numbers[text])
        return fold(self.texts[text]) if np.isnan(number) else number

    @cached_property
    def has_gaps(self) -> bool:
        return not np.diff(self.bounds).all()

    @cached_property
    def has_lists(self) -> bool:
        return bool((np.diff(self.bounds) > 1).any())

    @cached_property
    def rows_by_key(self) -> Postings:
        return Postings.of(self.keys[self.entries], spread(self.bounds[:-1], self.bounds[1:])[0])

    def row_keys(self) -> Integers:
        """One key for each whole cell."""
        sums = np.concatenate([[0], np.cumsum(self.keys[self.entries])])
        return sums[self.bounds[1:]] - sums[self.bounds[:-1]]


class Shown(Mapping[Term, str]):
    """Each different term of a column, as it was first written."""

    def __init__(self, cells: Cells) -> None:
        keys, texts = np.unique(cells.keys, return_index=True)
        self._cells, self.by_key = cells, Postings(keys, texts.astype(np.int32))

    def __len__(self) -> int:
        return len(self.by_key.keys)

    def __getitem__(self, term: Term) -> str:
        if not len(found := self.by_key.under(key_of(term))):
            raise KeyError(term)
        return self._cells.texts[found[0]]

    def __iter__(self) -> Iterator[Term]:
        return map(self._cells.term, np.sort(self.by_key.numbers))
