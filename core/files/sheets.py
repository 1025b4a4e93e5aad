"""CSV, TSV and workbooks: FAQ pairs, or tables of data."""

import csv
import io
import re
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl

from core.answers import Place
from core.errors import UnreadableFileError
from core.files.blocks import Block
from core.files.decoding import read_text
from core.files.grids import data_sheet
from core.files.spreadsheet import as_written
from core.files.tables import faq_pairs

_SAMPLE_CHARACTERS = 300_000
_NO_TABLE = "it has no row of column names with rows under it"


def read_csv(path: Path) -> list[Block]:
    text = read_text(path)
    samples = {separator: _grid(text[:_SAMPLE_CHARACTERS], separator) for separator in ";\t|,"}
    # For an FAQ the separator is the one under which the header appears; prose answers mislead csv.Sniffer.
    for separator in ",;\t|":
        if faq_pairs(samples[separator]):
            grid = _grid(text, separator)
            pairs = faq_pairs(grid)
            _check_quoting(text, grid, pairs, separator)
            return pairs
    grid = _grid(text, max(samples, key=lambda separator: _regularity(samples[separator])))
    _check_closed(text, grid)
    if not (sheet := data_sheet(grid)):
        raise UnreadableFileError(_NO_TABLE)
    return [Block("table", "", sheet=sheet)]


def read_workbook(path: Path) -> list[Block]:
    with closing(openpyxl.load_workbook(path, data_only=True)) as workbook:
        grids = {sheet.title: _visible_cells(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"}
    grids, blocks = {name: grid for name, grid in grids.items() if any(map(any, grid))}, []
    for name, grid in grids.items():
        if pairs := faq_pairs(grid):
            blocks += [
                replace(pair, place=Place("row", f"{pair.place.value} ({name})"))
                if len(grids) > 1 and pair.place
                else pair
                for pair in pairs
            ]
        elif sheet := data_sheet(grid, name):
            blocks.append(Block("table", "", sheet=sheet))
    if not blocks:
        raise UnreadableFileError(_NO_TABLE)
    return blocks


def _grid(text: str, separator: str) -> list[list[str]]:
    try:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
        return [list(map(as_written, row)) for row in rows]
    except csv.Error:
        limit = csv.field_size_limit()
        raise UnreadableFileError(f"a cell is over the limit of {limit} characters, or its quotes are open") from None


def _regularity(grid: list[list[str]]) -> int:
    """How many rows have the same number of cells, more than one."""
    return max(Counter(len(row) for row in grid if len(row) > 1).values(), default=0)


def _visible_cells(sheet: Any) -> list[list[str]]:
    hidden = {n for group in sheet.column_dimensions.values() if group.hidden for n in range(group.min, group.max + 1)}
    filled = {
        place: _shown(cell.value, cell.number_format or "")
        for place, cell in sheet._cells.items()
        if cell.value is not None
    }
    for merged in sheet.merged_cells.ranges:  # a category merged down the side belongs to each row
        rows = range(merged.min_row, merged.max_row + 1)
        filled |= {(row, merged.min_col): filled.get((merged.min_row, merged.min_col), "") for row in rows}
    columns = sorted({column for _, column in filled} - hidden)
    last = max((row for row, _ in filled), default=0)
    return [[filled.get((row, column), "") for column in columns] for row in range(1, last + 1)]


def _check_quoting(text: str, grid: list[list[str]], pairs: list[Block], separator: str) -> None:
    """Bad quoting would cut an answer short, or run it on into the next ones, without a word."""
    numbers = [int(pair.place.value) for pair in pairs if pair.place]
    width = max(map(len, grid[: numbers[0] - 1] or grid[:1]))
    for number in numbers:
        if any(cell.strip() for cell in grid[number - 1][width:]):
            raise UnreadableFileError(f'row {number} has too many cells; put text that holds {separator!r} in "quotes"')
    _check_closed(text, grid)


def _check_closed(text: str, grid: list[list[str]]) -> None:
    last = grid[-1][-1] if grid and grid[-1] else ""
    if "\n" in last and not re.search(r'"\s*$', text):
        raise UnreadableFileError(f"row {len(grid)} opens a quotation mark that is never closed")


def _shown(value: object, style: str) -> str:
    """A cell as Excel shows it: 0.15 may be 15%, and 30 may be £30.00."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime | time):
        return value.isoformat().replace("T00:00:00", "").replace("T", " ").removesuffix(":00")
    style = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", style.partition(";")[0])  # [$£-809] is a currency sign
    pattern = re.fullmatch(r"([^#0]*)([#0,]+)(?:\.([#0]+))?([^#0]*)", re.sub(r'\[.*?\]|[_*].|["\\]', "", style))
    if not isinstance(value, int | float) or not pattern:
        return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
    before, digits, decimals, after = pattern.groups("")
    return f"{before}{value * (100 if '%' in after else 1):{',' * (',' in digits)}.{len(decimals)}f}{after}"
