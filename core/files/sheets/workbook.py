"""What the readers of workbooks share."""

from collections.abc import Mapping, Sequence

from core.files.blocks import Block, notice
from core.files.layout.grid import Grid
from core.files.layout.reading import sheet_blocks


def workbook_blocks(grids: Mapping[str, Grid], hidden_sheets: Sequence[str]) -> list[Block]:
    filled = {name: grid for name, grid in grids.items() if any(any(map(str.strip, row)) for row in grid.cells)}
    blocks = [
        block for name, grid in filled.items() for block in sheet_blocks(grid, name, is_one_of_several=len(filled) > 1)
    ]
    if any(grid.hidden_columns.intersection(range(max(map(len, grid.cells)))) for grid in filled.values()):
        blocks.append(notice("Hidden columns are left out."))
    return blocks + [notice(f"Hidden sheets are left out: {', '.join(hidden_sheets)}.")] * bool(hidden_sheets)


def put(grid: Grid, row: int, column: int, text: str) -> None:
    cells = [*grid.cells[row], *[""] * (column + 1 - len(grid.cells[row]))]
    cells[column] = text
    grid.cells[row] = tuple(cells)
