"""A row between two borders becomes one line, however its cells are wrapped and aligned."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from core.files.layout.shapes import is_figure
from core.files.pdf.pieces import Piece, printed_lines
from core.files.pdf.rules import Rule, Rules

_FEWEST_ROWS = 3  # where nothing is drawn between the columns
_MOST = 0.7
_SHORTEST_CELL = 3  # lines. If all are longer, they are columns of text

_Cell = list[Piece]


def with_whole_rows(pieces: Sequence[Piece], rules: Rules) -> list[Piece]:
    borders = [rule for rule in rules.across if not any(_underlines(rule, piece) for piece in pieces)]
    under: dict[Rule, list[Piece]] = defaultdict(list)
    for piece in pieces:
        level = [rule for rule in borders if rule.start <= (piece.left + piece.right) / 2 <= rule.end]
        above, below = ([rule for rule in level if (rule.at > piece.baseline) == side] for side in (True, False))
        if above and below:
            under[min(above)].append(replace(piece, ceiling=min(above), floor=max(below).at))
    bands = list(map(_cells, under.values()))
    parted = [cells for cells in bands if len(cells) > 1 and _is_compact(cells)]
    rows = list(filter(_is_one_row, parted))
    is_ruled = len(rows) >= _FEWEST_ROWS
    if is_ruled and len(rows) > _MOST * len(parted):  # then one cell may hold two figures
        rows = [cells for cells in parted if _is_one_row(cells) or _new_lines(cells) < 2]
    rows = [cells for cells in rows if _has_walls(cells, rules.down) or (is_ruled and _has_one_floor(cells))]
    rows += [cells for cells in bands if len(cells) == 1 and _is_in_the_grid(cells[0], rows, rules.down)]
    taken = {piece.order for cells in rows for cell in cells for piece in cell}
    kept = [piece for piece in pieces if piece.order not in taken]
    return sorted([*kept, *(piece for cells in rows for piece in _in_one_line(cells))], key=lambda piece: piece.order)


def _underlines(rule: Rule, piece: Piece) -> bool:
    is_within = piece.left - 1 <= rule.start and rule.end <= piece.right + 1
    return is_within and abs(piece.baseline - rule.at) < 0.5 * piece.size


def _cells(pieces: Sequence[Piece]) -> list[_Cell]:
    """The pieces that stand under one another, in reading order."""
    cells: list[_Cell] = []
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if not cells or piece.left >= max(one.right for one in cells[-1]) - 1:
            cells.append([])
        cells[-1].append(piece)
    return [sorted(cell, key=lambda piece: (-round(piece.baseline), piece.left)) for cell in cells]


def _is_compact(cells: Sequence[_Cell]) -> bool:
    return min(map(len, cells)) <= _SHORTEST_CELL and not any(
        above.baseline - piece.baseline > 2.5 * piece.size for cell in cells for above, piece in pairwise(cell)
    )


def _is_one_row(cells: Sequence[_Cell]) -> bool:
    """Some tables have a border only under the header, or under each group of rows."""
    figures = [sum(is_figure(piece.text) for piece in cell) for cell in cells]
    has_lone_figure = any(count == len(cell) for count, cell in zip(figures, cells, strict=True))
    return max(figures) < 2 and (has_lone_figure or _new_lines(cells) < 2)


def _new_lines(cells: Sequence[_Cell]) -> int:
    """Those that might each begin a row."""
    lines = printed_lines([piece for cell in cells for piece in cell])
    return sum(len(line.pieces) > 1 and not any(one.text[0].islower() for one in line.pieces) for line in lines)


def _is_in_the_grid(cell: _Cell, rows: Sequence[Sequence[_Cell]], down: Sequence[Rule]) -> bool:
    """A section's label, or the end of a row from the page before. A heading has no border beside it."""
    first = cell[0]
    borders = {at for row in rows if (top := row[0][0].ceiling) for at in (top.at, row[0][0].floor)}
    if not first.ceiling or borders.isdisjoint({first.ceiling.at, first.floor}):
        return False
    return any(abs(rule.at - first.ceiling.start) < 2 and rule.start <= first.baseline <= rule.end for rule in down)


def _has_walls(cells: Sequence[_Cell], down: Sequence[Rule]) -> bool:
    return all(
        any(
            left[0].right - 1 <= rule.at <= right[0].left + 1 and rule.start <= right[0].baseline <= rule.end
            for rule in down
        )
        for left, right in pairwise(cells)
    )


def _has_one_floor(cells: Sequence[_Cell]) -> bool:
    return len({piece.floor for cell in cells for piece in cell}) == 1


def _in_one_line(cells: Sequence[_Cell]) -> list[Piece]:
    """A cell that is merged down stands in its first row."""
    floor = max(cell[0].floor for cell in cells)
    heights = [piece.baseline for cell in cells if cell[0].floor > floor - 2 for piece in cell]
    return [
        replace(
            cell[0],
            text=" ".join(piece.text for piece in cell),
            left=min(piece.left for piece in cell),
            right=max(piece.right for piece in cell),
            baseline=max(heights),
            depth=max(heights) - min(heights),
            is_detached=True,
        )
        for cell in cells
    ]
