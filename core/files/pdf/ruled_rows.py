"""A row between two borders becomes one line, however its cells are wrapped and aligned."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from core.files.layout.shapes import is_figure
from core.files.pdf.pieces import Piece, printed_lines
from core.files.pdf.rules import Rule, Rules

_FEWEST_ROWS = 3  # where nothing is drawn between the columns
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
    rows = [cells for cells in map(_cells, under.values()) if _is_one_row(cells)]
    is_ruled = len(rows) >= _FEWEST_ROWS
    rows = [cells for cells in rows if _has_walls(cells, rules.down) or (is_ruled and _has_one_floor(cells))]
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


def _is_one_row(cells: Sequence[_Cell]) -> bool:
    """Some tables have a border only under the header, or under each group of rows."""
    figures = [sum(is_figure(piece.text) for piece in cell) for cell in cells]
    if len(cells) < 2 or min(map(len, cells)) > _SHORTEST_CELL or max(figures) > 1:
        return False
    if any(above.baseline - piece.baseline > 2.5 * piece.size for cell in cells for above, piece in pairwise(cell)):
        return False
    lines = printed_lines([piece for cell in cells for piece in cell])
    starts = sum(len(line.pieces) > 1 and not any(one.text[0].islower() for one in line.pieces) for line in lines)
    return starts < 2 or any(count == len(cell) for count, cell in zip(figures, cells, strict=True))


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
