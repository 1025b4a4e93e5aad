"""FAQ files: CSV, TSV and workbooks."""

import csv
import io
import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from core.answers import Place
from core.errors import UnreadableFileError
from core.files.blocks import Block
from core.files.decoding import read_text
from core.files.tables import faq_pairs

_NOT_FAQ = "it has no columns headed Question and Answer with rows under them"


def read_csv(path: Path) -> list[Block]:
    text = read_text(path)
    # The separator is the one under which the header appears; prose answers mislead csv.Sniffer.
    for separator in ",;\t|":
        try:
            grid = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t"))
        except csv.Error:
            limit = csv.field_size_limit()
            raise UnreadableFileError(
                f"a cell is over the limit of {limit} characters, or its quotes are open"
            ) from None
        if pairs := faq_pairs(grid):
            _check_quoting(text, grid, pairs, separator)
            return pairs
    raise UnreadableFileError(_NOT_FAQ)


def read_workbook(path: Path) -> list[Block]:
    with CalamineWorkbook.from_path(path) as workbook:
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: workbook.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    pairs = [
        replace(pair, place=Place("row", f"{pair.place.value} ({name})")) if len(names) > 1 and pair.place else pair
        for name, grid in grids.items()
        for pair in faq_pairs([[_shown(cell) for cell in row] for row in grid])
    ]
    if not pairs:
        raise UnreadableFileError(_NOT_FAQ)
    return pairs


def _check_quoting(text: str, grid: list[list[str]], pairs: list[Block], separator: str) -> None:
    """Bad quoting would cut an answer short, or run it on into the next ones, without a word."""
    numbers = [int(pair.place.value) for pair in pairs if pair.place]
    width = max(map(len, grid[: numbers[0] - 1] or grid[:1]))
    for number in numbers:
        if any(cell.strip() for cell in grid[number - 1][width:]):
            raise UnreadableFileError(f'row {number} has too many cells; put text that holds {separator!r} in "quotes"')
    last = grid[-1][-1] if grid[-1] else ""
    if "\n" in last and not re.search(r'"\s*$', text):
        raise UnreadableFileError(f"row {len(grid)} opens a quotation mark that is never closed")


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return f"{cell:%Y-%m-%d %H:%M}" if isinstance(cell, datetime) else str(cell)
