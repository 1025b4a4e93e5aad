"""Cells as a reader hands them over, and the rows that the rest of this package works on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core import limits
from core.errors import UnreadableFileError
from core.files.blocks import tidy

_NONE: frozenset[int] = frozenset()
_RULE = re.compile(r"[-–—_=`]*")  # a row of nothing else says nothing


class Merge(NamedTuple):
    rows: range
    columns: range


@dataclass
class Grid:
    """Rows and columns count from 0. Rows may differ in length, and a merged cell's text is in its first corner."""

    cells: list[Sequence[str]] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    marked_rows: set[int] = field(default_factory=set)  # bold throughout, or declared to be headers
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


class Row(NamedTuple):
    number: int  # from 1
    cells: Sequence[str]
    after_gap: bool = False
    is_marked: bool = False
    from_above: frozenset[int] = _NONE  # the columns whose cells repeat a merged one
    from_left: frozenset[int] = _NONE

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("") - len(self.from_left)

    @property
    def own(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell and column not in self.from_left]

    @property
    def is_label(self) -> bool:
        return self.filled == 1 and not self.from_above

    @property
    def texts(self) -> list[str]:
        return [self.cells[column] for column in self.own]


def visible_rows(grid: Grid) -> list[Row]:
    """Of one width, with merged cells filled in and without the empty rows and columns."""
    tidied, spread = lru_cache(100_000)(tidy), _spread(grid)
    shown = (n for n, cells in enumerate(grid.cells) if n not in grid.hidden_rows and any(map(str.strip, cells)))
    numbers = sorted({*shown, *spread})
    columns = _kept_columns(grid, numbers, spread)
    if len(numbers) > limits.TABLE_ROWS + 1:
        raise UnreadableFileError(f"it is over the limit of {limits.TABLE_ROWS:,} rows")
    if len(numbers) * len(columns) > limits.TABLE_CELLS:
        raise UnreadableFileError(f"it is over the limit of {limits.TABLE_CELLS:,} cells")
    rows: list[Row] = []
    for before, number in pairwise([-1, *numbers]):
        written = grid.cells[number]
        cells = tuple([tidied(written[column]) if column < len(written) else "" for column in columns])
        after_gap = number > before + 1 and not grid.hidden_rows.issuperset(range(before + 1, number))
        row = Row(number + 1, written if cells == written else cells, after_gap, number in grid.marked_rows)
        row = _with_merged(row, [spread[number].get(column) for column in columns]) if number in spread else row
        if len(cells) > 2 and cells[0] and cells.count(cells[0]) == len(cells) and not any(map(str.isdigit, cells[0])):
            row = row._replace(from_left=frozenset(range(1, len(cells))))  # merged, before it was exported
        if not all(map(_RULE.fullmatch, row.cells)):
            rows.append(row)
    return rows


def narrowed(rows: Iterable[Row], columns: Sequence[int]) -> Iterator[Row]:
    """Only those columns. A row that has nothing in them becomes a gap."""
    after_gap = False
    for row in rows:
        cells = tuple([row.cells[column] for column in columns])
        if any(cells):
            above, left = (
                frozenset(n for n, column in enumerate(columns) if column in copies) if copies else _NONE
                for copies in (row.from_above, row.from_left)
            )
            yield Row(row.number, cells, after_gap or row.after_gap, row.is_marked, above, left)
        after_gap = not any(cells)


def used_columns(rows: Sequence[Row]) -> list[int]:
    return [n for n in range(len(rows[0].cells)) if any(row.cells[n] and n not in row.from_left for row in rows)]


class _Merged(NamedTuple):
    text: str
    is_from_above: bool
    is_from_left: bool


def _spread(grid: Grid) -> dict[int, dict[int, _Merged]]:
    spread: dict[int, dict[int, _Merged]] = {}
    width, room = max(map(len, grid.cells), default=0), limits.MERGED_CELLS
    for rows, columns in grid.merges:
        first = grid.cells[rows[0]] if rows[0] < len(grid.cells) else ()
        if columns[0] >= len(first) or not (text := tidy(first[columns[0]])):
            continue
        down = [n for n in range(rows[0], min(rows.stop, len(grid.cells))) if n not in grid.hidden_rows]
        across = [n for n in range(columns[0], min(columns.stop, width)) if n not in grid.hidden_columns]
        if (room := room - len(down) * len(across)) < 0:
            raise UnreadableFileError(f"it is over the limit of {limits.MERGED_CELLS:,} merged cells")
        for row in down:
            cells = spread.setdefault(row, {})
            cells.update({column: _Merged(text, row != down[0], column != across[0]) for column in across})
    return spread


def _kept_columns(grid: Grid, numbers: list[int], spread: dict[int, dict[int, _Merged]]) -> list[int]:
    """One empty column is kept wherever there are some, since it may part two tables."""
    used = {column for cells in spread.values() for column, cell in cells.items() if not cell.is_from_left}
    for cells in (grid.cells[number] for number in numbers):
        if not used.issuperset(range(len(cells))):
            used.update(column for column, cell in enumerate(cells) if cell.strip())
    used -= grid.hidden_columns
    return sorted((used | {column + 1 for column in used if column < max(used)}) - grid.hidden_columns)


def _with_merged(row: Row, merged: list[_Merged | None]) -> Row:
    if all(one and one.is_from_above for one, cell in zip(merged, row.cells, strict=True) if one or cell):
        return row._replace(cells=())  # the lower part of a tall row
    return row._replace(
        cells=tuple(one.text if one else cell for one, cell in zip(merged, row.cells, strict=True)),
        from_above=frozenset(n for n, one in enumerate(merged) if one and one.is_from_above),
        from_left=frozenset(n for n, one in enumerate(merged) if one and one.is_from_left),
    )
