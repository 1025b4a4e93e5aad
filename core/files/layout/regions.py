"""Parting a sheet into the tables and notes that stand beside and above one another."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from core.files.layout.grid import Row, narrowed, used_columns
from core.files.layout.headers import DEEPEST_HEADER, with_bands_in_place
from core.files.layout.shapes import (
    MONEY,
    SAMPLE_ROWS,
    TEXT,
    contrast,
    figure_columns,
    is_figure,
    is_prose,
    is_year,
    shape,
    title_share,
)

_TYPED_BY_HAND = 5000  # rows. In a longer sheet, a new table is looked for only after a gap or a title
_SAME_ROWS = 0.8


def regions(rows: list[Row]) -> Iterator[list[Row]]:
    """Each without its empty columns."""
    for beside in _side_by_side(rows) if rows else ():
        stacked = list(_stacked(with_bands_in_place(beside)))
        yield from stacked if len(stacked) == 1 else (inner for region in stacked for inner in regions(region))


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    used = used_columns(rows)
    if len(used) == len(rows[0].cells):
        yield rows
        return
    groups: list[list[int]] = []
    for _, run in groupby(enumerate(used), key=lambda pair: pair[1] - pair[0]):
        columns = [column for _, column in run]
        if groups and _is_one_table(rows[: 10 * SAMPLE_ROWS], groups[-1], columns):
            groups[-1] += columns
        else:
            groups.append(columns)
    for columns in groups:
        # A title that is merged across both tables belongs to the first.
        yield [row for row in narrowed(rows, columns) if row.filled > 0]


def _is_one_table(rows: list[Row], left_columns: list[int], right_columns: list[int]) -> bool:
    """An empty column may be there only for its looks."""
    left, right = ([row for row in narrowed(rows, side) if row.filled > 0] for side in (left_columns, right_columns))
    if not left or not right:
        return False
    if right[0].number > min((row.number for row in left if not row.is_label), default=left[0].number) + 1:
        return False
    height = sum(not row.is_label for row in left) or len(left)
    shared = len({row.number for row in left} & {row.number for row in right})
    if 0 in figure_columns(right) or all(is_figure(row.cells[0]) for row in right[1:] or right):
        is_a_table = title_share(right[0].cells) and right[0].cells == left[0].cells
        return shared >= _SAME_ROWS * len(right) and not is_a_table
    if len(right_columns) == 1:
        return shared >= _SAME_ROWS * max(len(right), height) and not is_prose(right[0].cells[0])
    is_each_whole = len(left_columns) > 1 and bool(figure_columns(left)) and bool(figure_columns(right))
    return shared >= _SAME_ROWS * max(len(right), height) and not is_each_whole


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    start, top = 0, list[Row]()  # the first rows of the table in hand
    for position, row in enumerate(rows):
        is_parted = row.after_gap or (position > 0 and rows[position - 1].is_label)
        if not (is_parted or len(top) < DEEPEST_HEADER or len(rows) < _TYPED_BY_HAND) or row.is_label:
            continue
        if top and all(row.cells != first.cells for first in top) and _starts_table(rows, start, position, is_parted):
            end = position
            while rows[end - 1].is_label and not rows[end].after_gap:  # its title
                end -= 1
            if rows[end - 1].is_label and rows[end - 1].after_gap and not is_prose(rows[end - 1].texts[0]):
                end -= 1
            yield rows[start:end]
            start, top = end, []
        if len(top) < DEEPEST_HEADER:
            top.append(row)
    yield rows[start:] if start else rows


def _starts_table(rows: Sequence[Row], start: int, position: int, is_parted: bool) -> bool:
    row = rows[position]
    titles = title_share(row.texts)
    if not is_parted and _repeats_titles(rows, start, position):
        return True
    if not is_parted and (titles < 0.5 or any(map(is_figure, row.texts))):
        return False
    above = [one for one in rows[max(start, position - SAMPLE_ROWS) : position] if not one.is_label]
    following = rows[position + 1 : position + SAMPLE_ROWS]
    below = [*following[:1], *takewhile(lambda one: not one.after_gap, following[1:])]
    if not above:
        return False
    (unlike_above, like_above), (unlike_below, like_below) = contrast(row, above[1:] or above), contrast(row, below)
    if not is_parted:
        return len(above) > 2 and unlike_above > 0 and unlike_below > 0
    if _is_a_field(row) != _is_a_field(above[-1]):
        return True
    if len(above) == 1 and above[0].filled >= row.filled and not any(map(is_figure, above[0].texts)):
        return False  # a gap under a header
    if max(one.filled for one in above) == 2 < row.filled and not like_above:
        return True
    if not below or (any(is_figure(cell) and not is_year(cell) for cell in row.texts) and unlike_below <= like_below):
        return False
    cells = [row.cells[column] for column in figure_columns(above)]
    if not titles and any(shape(cell) == TEXT and shape(cell.split()[0]) == MONEY for cell in cells):
        return False  # a price with a long remark is no title
    if unlike_below > like_below:
        is_capitalised = not any(cell[0].islower() for cell in row.texts)
        return not like_above and (titles > 0 or is_capitalised or unlike_below > 2)
    is_new = not any(cell and one.cells[n] == cell for one in above[1:] for n, cell in enumerate(row.cells))
    is_other_kind = unlike_above > 0 and all(contrast(one, above[1:] or above)[0] > 0 for one in below)
    is_wider = not set(row.own) <= set(used_columns(above))
    return is_new and (titles >= 0.5 or is_wider or is_other_kind or (row.is_marked and not below[0].is_marked))


def _repeats_titles(rows: Sequence[Row], start: int, position: int) -> bool:
    """As "Tea | Small | Large" does under the rows of "Coffee | Small | Large"."""
    row, first = rows[position], next(rows[n] for n in range(start, position + 1) if not rows[n].is_label)
    is_alike = row.cells[1:] == first.cells[1:] and bool(row.cells[0]) and not row.from_above
    return is_alike and min(contrast(row, rows[position + step : position + step + 1])[0] for step in (-1, 1)) > 0


def _is_a_field(row: Row) -> bool:
    return row.filled == 2 and row.texts[0].endswith(":") and not row.texts[1].endswith(":")
