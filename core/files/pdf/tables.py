"""Tables, as runs of lines whose pieces stand under one another. One may go on over several pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from core.files.layout.grid import Grid, Merge
from core.files.layout.shapes import is_figure
from core.files.pdf.pieces import BROKEN, Piece, Printed

_WIDEST_GAP_IN_EMS = 4.5  # between two rows of one table
_LONGEST_CELL = 6  # lines
_SLACK = 3  # points

_Column = tuple[float, float]


@dataclass
class Run:
    """Lines that are all prose, or all of one table."""

    lines: list[Printed]
    pages: list[int]  # of each line
    is_table: bool

    def takes(self, following: "Run") -> bool:
        """Whether a table that begins a page or a column is more of this one."""
        if not (self.is_table and following.is_table):
            return False
        own, other = _columns(self.lines), _columns(following.lines)
        if len(following.lines) == 1 and len(other) < len(own):
            return all(any(_overlap(column, one) > 0 for column in own) for one in other)
        if len(own) == len(other) + 1 and (len(own) > 3 or following.lines[0].is_ruled):
            # a column of remarks may be empty for a whole page
            own = [column for column in own if any(_overlap(column, one) > 0 for one in other)]
        return len(own) == len(other) and all(_overlap(*pair) > 0 for pair in zip(own, other, strict=True))


def runs(lines: Sequence[Printed], page: int, body_size: float) -> Iterator[Run]:
    start = 0
    while start < len(lines):
        is_table = len(lines[start].pieces) > 1
        later = (n for n in range(start + 1, len(lines)) if len(lines[n].pieces) > 1)
        end = _table_end(lines, start, body_size) if is_table else next(later, len(lines))
        if not is_table and end < len(lines):
            table = lines[end : _table_end(lines, end, body_size)]
            if _is_in_a_cell(lines[end - 1], table) and lines[end - 1].pieces[0].left > table[0].pieces[0].right:
                yield from [Run(list(lines[start : end - 1]), [page] * (end - 1 - start), False)] * (end - 1 > start)
                start, end, is_table = end - 1, end + len(table), True  # a band over some of the columns
        yield Run(list(lines[start:end]), [page] * (end - start), is_table)
        start = end


def grid_of(run: Run) -> tuple[Grid, list[int]]:
    """With the page of each of its rows."""
    columns = _columns(run.lines)
    placed = [_placed(line, columns) for line in run.lines]
    drops = [above.drop_to(line) for above, line in pairwise(run.lines)]
    pitch = median(
        [drop for drop, cells in zip(drops, placed[1:], strict=True) if drop > 0 and all(cells)] or drops or [0]
    )
    grid, pages, rows = Grid(), list[int](), list[list[str]]()
    for number, (line, cells) in enumerate(zip(run.lines, placed, strict=True)):
        drop = drops[number - 1] if number and run.pages[number] == run.pages[number - 1] else None
        is_bordered = line.is_ruled or run.lines[number - 1].is_ruled
        is_tight = drop is not None and drop < 1.45 * line.size and not is_bordered
        if number and drop is None and line.is_ruled and _is_cut_off(rows[-1], cells):
            rows[-1] = _with_rest(rows[-1], cells)
            continue
        if (
            is_tight
            and drop
            and line.is_bold == run.lines[number - 1].is_bold
            and _is_wrapped(rows[-1], cells, drop, drops)
        ):
            rows[-1] = _with_rest(rows[-1], cells)
            continue
        is_adjoined = drop is not None and line.is_ruled and _adjoins(run.lines[number - 1], line)
        if number and (drop is None or drop > 1.6 * pitch) and not is_adjoined:
            rows.append([])
            pages.append(run.pages[number])
        if line.is_bold:
            grid.marked_rows.add(len(rows))
        if len(line.pieces) < len(columns) and (not rows or not rows[-1]) and not any(map(is_figure, cells[:1])):
            cells, spans = _band(line, columns)
            grid.merges += [Merge(range(len(rows), len(rows) + 1), span) for span in spans]
        grid.merges += _merged_down(run, number, len(rows), columns)
        rows.append(cells)
        pages.append(run.pages[number])
    grid.cells += [[cell.replace(f"{BROKEN} ", "") for cell in row] for row in rows]
    return grid, pages


def _with_rest(row: Sequence[str], rest: Sequence[str]) -> list[str]:
    return [f"{above} {cell}".strip() for above, cell in zip(row, rest, strict=True)]


def _is_cut_off(above: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a page begins with the rest of a row, and not with a row or a label of its own."""
    if any(is_figure(upper) and cell for upper, cell in zip(above, cells, strict=True)):
        return False
    return not cells[0] or cells[0][0].islower() > above[0][:1].islower()


def _adjoins(above: Printed, line: Printed) -> bool:
    return any(0 < piece.floor - line.baseline < 2.5 * line.size for piece in above.pieces)


def _merged_down(run: Run, number: int, row: int, columns: Sequence[_Column]) -> Iterator[Merge]:
    """The cells of a line whose lower border is under later rows too."""
    line = run.lines[number]
    for piece in line.pieces if line.is_ruled else ():
        end = number + 1
        while run.pages[end : end + 1] == [run.pages[number]] and run.lines[end].baseline > piece.floor:
            end += 1
        if end > number + 1:
            column = _placed(Printed([piece]), columns).index(piece.text)
            yield Merge(range(row, row + end - number), range(column, column + 1))


def _table_end(lines: Sequence[Printed], start: int, body_size: float) -> int:
    end = start + 1
    for number in range(start + 1, len(lines)):
        line, table = lines[number], lines[start:end]
        drop = lines[number - 1].drop_to(line)
        if drop > _WIDEST_GAP_IN_EMS * line.size or number - end > _LONGEST_CELL:
            break
        if line.is_ruled and number == end and _adjoins(table[-1], line):
            end = number + 1
        elif len(line.pieces) > 1:
            is_apart = end - start > 2 and drop > 1.5 * table[-2].drop_to(table[-1]) and drop > 2 * line.size
            if (is_apart or number > end) and not _fits(line, _columns(table[-30:]), may_add=end - start < 3):
                break
            end = number + 1
        elif line.size > 1.12 * max(body_size, table[-1].size) or not _is_in_a_cell(line, table[-30:]):
            break
        elif (
            number == end
            and not table[-1].is_ruled
            and drop < 1.45 * line.size
            and (line.text[0].islower() or not _placed(line, _columns(table))[0])
        ):
            end = number + 1
    return end


def _is_in_a_cell(line: Printed, table: Sequence[Printed]) -> bool:
    columns = _columns(table)
    under = [column for column in columns if _overlap(column, _extent(line.pieces[0])) > 0]
    is_near = min(max(line.drop_to(one), one.drop_to(line)) for one in table) < _WIDEST_GAP_IN_EMS * 2 * line.size
    return is_near and (len(under) <= 1 or (under[0] != columns[0] and line.baseline > table[0].baseline))


def _fits(line: Printed, columns: Sequence[_Column], *, may_add: bool) -> bool:
    under = [[column for column in columns if _overlap(column, _extent(piece)) > 0] for piece in line.pieces]
    return may_add or (all(len(found) == 1 for found in under) and len({found[0] for found in under}) == len(under))


def _columns(lines: Sequence[Printed]) -> list[_Column]:
    """Those of the fullest lines, and any that only other lines fill."""
    columns: list[_Column] = []
    for line in sorted(lines, key=lambda line: -len(line.pieces)):
        is_full = len(line.pieces) == len(columns)
        for number, piece in enumerate(line.pieces) if len(line.pieces) > 1 else ():
            under = [n for n, column in enumerate(columns) if _overlap(column, _extent(piece)) > 0]
            if is_full and not under and _keeps_order(line, columns):  # a title set left, over figures set right
                under = [number]
            if len(under) == 1 and (is_full or _is_aligned(piece, columns[under[0]])):
                columns[under[0]] = (min(columns[under[0]][0], piece.left), max(columns[under[0]][1], piece.right))
            elif not under and (len(columns) < len(line.pieces) or _is_a_column(piece, lines)):
                columns.append(_extent(piece))
        columns.sort()
    return columns


def _keeps_order(line: Printed, columns: Sequence[_Column]) -> bool:
    return all(
        _overlap(column, _extent(piece)) <= 0 or place == number
        for number, piece in enumerate(line.pieces)
        for place, column in enumerate(columns)
    )


def _is_a_column(piece: Piece, lines: Sequence[Printed]) -> bool:
    """Not if it only stands beside one, as a title may that is set left over figures that are set right."""
    level = [line for line in lines if any(_overlap(_extent(piece), _extent(one)) > 0 for one in line.pieces)]
    return len(level) > 1 and len(level[0].pieces) < max(len(line.pieces) for line in lines)


def _placed(line: Printed, columns: Sequence[_Column]) -> list[str]:
    """Each piece under the column that it overlaps most, so that empty cells shift nothing."""
    if len(line.pieces) == len(columns):
        return [piece.text for piece in line.pieces]
    cells = [""] * len(columns)
    for piece in line.pieces:
        overlaps = [_overlap(column, _extent(piece)) for column in columns]
        number = overlaps.index(max(overlaps))
        cells[number] = f"{cells[number]} {piece.text}".strip()
    return cells


def _band(line: Printed, columns: Sequence[_Column]) -> tuple[list[str], list[range]]:
    """A title in the first line may be centred over several columns."""
    cells, spans, free = [""] * len(columns), [], 1
    for piece in line.pieces:
        alone = _placed(Printed([piece]), columns).index(piece.text)
        middle = (piece.left + piece.right) / 2
        span = range(alone, alone + 1)
        if not _is_aligned(piece, columns[alone]):
            others = [other for other in line.pieces if other.left > piece.left]
            choices = [
                range(first, last + 1)
                for first in range(min(free, alone), alone + 1)
                for last in range(alone, len(columns))
                if not others or columns[last][1] < others[0].left or last == alone
            ]
            span = min(choices or [span], key=lambda one: abs((columns[one[0]][0] + columns[one[-1]][1]) / 2 - middle))
        cells[span[0]] = f"{cells[span[0]]} {piece.text}".strip()
        spans += [span] * (len(span) > 1)
        free = span.stop
    return cells, spans


def _is_wrapped(above: Sequence[str], cells: Sequence[str], drop: float, drops: Sequence[float]) -> bool:
    """Whether a line is the rest of the cells above it."""
    both = [(upper, cell) for upper, cell in zip(above, cells, strict=True) if upper and cell]
    if any(is_figure(upper) and is_figure(cell) for upper, cell in both):
        return False
    has_wider_rows = sum(other > 1.15 * drop for other in drops) >= max(2, len(drops) / _LONGEST_CELL / 2)
    runs_on = bool(both) and all(cell[0].islower() or cell[0] == "(" for _, cell in both)
    is_partial = not all(cells) and not any(map(is_figure, cells)) and all(above)
    return (has_wider_rows and not (all(above) and all(cells) and not runs_on)) or (
        is_partial and (runs_on or not cells[0])
    )


def _is_aligned(piece: Piece, column: _Column) -> bool:
    left, right = piece.left - column[0], piece.right - column[1]
    return min(abs(left), abs(right), abs(left + right) / 2) <= _SLACK


def _extent(piece: Piece) -> _Column:
    return piece.left, piece.right


def _overlap(one: _Column, other: _Column) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])
