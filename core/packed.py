"""Many short texts in little memory. A million of them as Python strings would take ten times as much."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.signedinteger[Any]]
_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class Texts:
    """End to end in one buffer."""

    data: bytes
    bounds: Integers  # where each starts, and where the last ends

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        data, bounds = bytearray(), [0]
        for text in texts:
            data += text.encode(errors="replace")
            bounds.append(len(data))
        return cls(bytes(data), np.array(bounds, np.int32))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, number: int | np.integer[Any]) -> str:
        return self.data[self.bounds[number] : self.bounds[number + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        for first in range(0, len(self), _AT_ONCE):
            for start, end in pairwise(self.bounds[first : first + _AT_ONCE + 1].tolist()):
                yield self.data[start:end].decode()


@dataclass(frozen=True, eq=False)
class PackedColumn:
    texts: Texts  # each different one once, in the order of the rows
    codes: Integers  # for each row, the number of its text

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        known: dict[str, int] = {}
        codes = _numbered(cells, known)
        return cls(Texts.of(known), codes)

    @classmethod
    def joined(cls, parts: Sequence["PackedColumn"]) -> "PackedColumn":
        if len(parts) == 1:
            return parts[0]
        known: dict[str, int] = {}
        codes = np.concatenate([_numbered(part.texts, known)[part.codes] for part in parts])
        return cls(Texts.of(known), codes)

    def __iter__(self) -> Iterator[str]:
        for first in range(0, len(self.codes), _AT_ONCE):
            codes, places = np.unique(self.codes[first : first + _AT_ONCE], return_inverse=True)
            texts = [self.texts[code] for code in codes.tolist()]
            yield from map(texts.__getitem__, places.tolist())


class PackedRows(Sequence[list[str]]):
    """A table's rows, kept column by column. A short row is filled up with empty cells."""

    def __init__(self, rows: Iterable[Sequence[str]], width: int) -> None:
        known: list[dict[str, int]] = [{} for _ in range(width)]
        codes: list[list[Integers]] = [[np.zeros(0, np.int32)] for _ in range(width)]
        remaining = iter(rows)
        while batch := list(islice(remaining, _AT_ONCE)):
            for (_, *cells), texts, found in zip(
                zip_longest(range(width), *batch, fillvalue=""), known, codes, strict=False
            ):
                found.append(_numbered(cells, texts))  # type: ignore[arg-type]
        self.columns = [
            PackedColumn(Texts.of(texts), np.concatenate(found)) for texts, found in zip(known, codes, strict=True)
        ]

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], width: int) -> "PackedRows":
        return rows if isinstance(rows, PackedRows) else cls(rows, width)

    @classmethod
    def from_columns(cls, columns: Iterable[PackedColumn]) -> Self:
        made = cls((), 0)
        made.columns = list(columns)
        return made

    def __len__(self) -> int:
        return len(self.columns[0].codes) if self.columns else 0

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return [self[number] for number in range(len(self))[row]]
        return [column.texts[column.codes[row]] for column in self.columns]

    def __iter__(self) -> Iterator[list[str]]:
        return map(list, zip(*self.columns, strict=True))


def _numbered(texts: Iterable[str], known: dict[str, int]) -> Integers:
    return np.fromiter((known.setdefault(text, len(known)) for text in texts), np.int32)
