"""FAQ files: CSV, TSV and workbooks."""

import csv
import io
import re
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path

import openpyxl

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
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as workbook:
        grids = {}
        for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs record a wrong size
            grids[sheet.title] = [[_shown(cell.value, cell.number_format or "") for cell in row] for row in sheet.rows]
    pairs = [
        replace(pair, place=Place("row", f"{pair.place.value} ({name})")) if len(grids) > 1 and pair.place else pair
        for name, grid in grids.items()
        for pair in faq_pairs(grid)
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


def _shown(value: object, style: str) -> str:
    """A cell as Excel shows it: 0.15 may be 15%, and 30 may be £30.00."""
    if isinstance(value, datetime | time):
        return value.isoformat().replace("T00:00:00", "").replace("T", " ").removesuffix(":00")
    style = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", style.partition(";")[0])  # [$£-809] is a currency sign
    pattern = re.fullmatch(r"([^#0]*)([#0,]+)(?:\.([#0]+))?([^#0]*)", re.sub(r'\[.*?\]|[_*].|["\\]', "", style))
    if not isinstance(value, int | float) or not pattern:
        return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
    before, digits, decimals, after = pattern.groups("")
    return f"{before}{value * (100 if '%' in after else 1):{',' * (',' in digits)}.{len(decimals)}f}{after}"
