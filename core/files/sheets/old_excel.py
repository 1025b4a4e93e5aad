"""Excel's .xls, of before 2007."""

import io
import zipfile
from pathlib import Path
from typing import Any

import xlrd
from openpyxl.styles.numbers import is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from core.files.blocks import Block, with_link
from core.files.html import read_html
from core.files.layout.grid import Grid, Merge
from core.files.sheets.delimited import read_csv
from core.files.sheets.excel import read_excel
from core.files.sheets.showing import Showing
from core.files.sheets.workbook import put, workbook_blocks

_FILTER_MODE = b"\x9b\x00\x00\x00\x9d\x00\x02\x00"  # the records FILTERMODE and AUTOFILTERINFO, which xlrd skips


def read_old_excel(path: Path) -> list[Block]:
    content = path.read_bytes()
    # Other programs' "Export to Excel" gives this name to anything that Excel opens.
    if zipfile.is_zipfile(path):
        return read_excel(path)
    if xlrd.inspect_format(content=content) != "xls":
        return read_html(path) if b"<table" in content.lower() else read_csv(path)
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    showing, is_filtered = Showing(), _FILTER_MODE in content
    grids = {sheet.name: _grid(book, sheet, showing, is_filtered) for sheet in book.sheets() if not sheet.visibility}
    showing.settle(grids.values())
    return workbook_blocks(grids, [sheet.name for sheet in book.sheets() if sheet.visibility])


def _grid(book: Any, sheet: Any, showing: Showing, is_filtered: bool) -> Grid:
    grid = Grid(
        merges=[Merge(range(top, bottom), range(left, right)) for top, bottom, left, right in sheet.merged_cells],
        hidden_rows={number for number, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={number for number, column in sheet.colinfo_map.items() if column.hidden},
    )
    for name in book.name_map.get("_filterdatabase", ()) if is_filtered else ():
        if name.scope == sheet.number:
            grid.hidden_rows -= set(range(*name.area2d()[1:3]))
    for number, cells in enumerate(sheet.get_rows()):
        grid.cells.append(tuple(_text(book, cell, showing) for cell in cells))
        fonts = [book.font_list[book.xf_list[cell.xf_index].font_index] for cell in cells if cell.value != ""]
        if fonts and all(font.weight > 400 for font in fonts):
            grid.marked_rows.add(number)
    for (row, column), link in sheet.hyperlink_map.items():
        if row < sheet.nrows and column < sheet.ncols and link.type == "url":
            put(grid, row, column, with_link(grid.cells[row][column], link.url_or_path))
    return grid


def _text(book: Any, cell: Any, showing: Showing) -> str:
    written = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    style, value = (written and written.format_str) or "General", cell.value
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[value]
    if cell.ctype == xlrd.XL_CELL_DATE:
        value = from_excel(value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH, timedelta=is_timedelta_format(style))
    return showing.text(bool(value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else value, style)
