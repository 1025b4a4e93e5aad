"""Excel's .xlsx, read row by row: held whole by openpyxl, a million rows would take gigabytes."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.worksheet.table import Table
from openpyxl.xml.functions import fromstring

from core import limits
from core.errors import UnreadableFileError
from core.files.blocks import UNKNOWN, Block, with_link
from core.files.layout.grid import Grid, Merge
from core.files.sheets.formulas import computed
from core.files.sheets.showing import Showing
from core.files.sheets.workbook import put, workbook_blocks

_LAST_ROW = 1_048_576
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"(?:\s*[,;]\s*"([^"]*)")?\)', re.IGNORECASE)

warnings.filterwarnings("ignore", module="openpyxl")  # about parts that it would lose if it saved the file


@dataclass(frozen=True, slots=True)
class _Formula:
    row: int
    column: int
    number_format: str
    is_saved: bool  # as 0, which some programs write for every formula


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """Only this class of openpyxl gives the hidden rows, merged cells and links without holding every cell."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        if (formula := element.find(FORMULA_TAG)) is not None:
            saved = element.findtext(VALUE_TAG)
            cell["saved"] = saved if saved or element.get("t") == "str" else None
            if link := _LINK_FORMULA.fullmatch(formula.text or ""):
                cell["value"] = with_link(link[2] or link[1], link[1])
                del cell["saved"]
        return cell


def read_excel(path: Path) -> list[Block]:
    showing, grids, formulas = Showing(), {}, {}
    with path.open("rb") as file, closing(openpyxl.load_workbook(file, read_only=True, keep_links=False)) as book:
        hidden = [sheet.title for sheet in book.worksheets if sheet.sheet_state != "visible"]
        for sheet in book.worksheets:
            if sheet.title not in hidden:
                grids[sheet.title], formulas[sheet.title] = _read_sheet(book, sheet, showing)
    unsaved = [(name, formula) for name, found in formulas.items() for formula in found]
    values = computed(path, [(name, one.row + 1, one.column + 1) for name, one in unsaved]) if unsaved else []
    for (name, formula), value in zip(unsaved, values, strict=True):
        style = formula.number_format
        if isinstance(value, float) and is_date_format(style):
            value = from_excel(value, book.epoch, timedelta=is_timedelta_format(style))
        put(grids[name], formula.row, formula.column, UNKNOWN if value is None else showing.text(value, style))
    showing.settle(grids.values())
    return workbook_blocks(grids, hidden)


def _read_sheet(book: Any, sheet: Any, showing: Showing) -> tuple[Grid, list[_Formula]]:
    styles = [openpyxl.cell.read_only.ReadOnlyCell(sheet, 1, 1, None, "n", n) for n in range(len(book._cell_styles))]
    formats, bold = [style.number_format or "" for style in styles], [bool(style.font.b) for style in styles]
    grid, formulas, is_calculated = Grid(), [], False
    with sheet._get_source() as source:
        parser = _Parser(source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)
        for number, cells in parser.parse():
            if number > _LAST_ROW:
                raise UnreadableFileError(f"it is over the limit of {limits.TABLE_ROWS:,} rows")
            if _is_hidden(parser.row_dimensions.pop(str(number), {})):
                grid.hidden_rows.add(number - 1)
            texts: list[str] = []
            for cell in cells:
                style = formats[cell["style_id"] or 0]
                if cell.get("saved", "") in (None, "0"):
                    formulas.append(_Formula(number - 1, cell["column"] - 1, style, cell["saved"] is not None))
                is_calculated = is_calculated or cell.get("saved") not in (None, "0")
                if (text := showing.text(cell["value"], style)).strip():
                    texts += [""] * (cell["column"] - 1 - len(texts))
                    texts.append(text)
            grid.cells += [()] * (number - 1 - len(grid.cells))
            grid.cells.append(tuple(texts))
            if texts and all(bold[cell["style_id"] or 0] for cell in cells if cell["value"] is not None):
                grid.marked_rows.add(number - 1)
    _add_layout(grid, parser, book._archive, sheet._worksheet_path)
    return grid, [formula for formula in formulas if not (formula.is_saved and is_calculated)]


def _add_layout(grid: Grid, parser: Any, archive: Any, part: str) -> None:
    has_relations = get_rels_path(part) in archive.namelist()
    targets = {one.id: one.target for one in get_dependents(archive, get_rels_path(part))} if has_relations else {}
    grid.merges = [_area(merged.ref) for merged in parser.merged_cells.mergeCell] if parser.merged_cells else []
    for columns in parser.column_dimensions.values():
        if _is_hidden(columns):
            grid.hidden_columns.update(range(int(columns["min"]) - 1, min(int(columns["max"]), 16_384)))
    for link in parser.hyperlinks.hyperlink:
        row, column = (span[0] for span in _area(link.ref))
        if link.id in targets and row < len(grid.cells) and column < len(grid.cells[row]):
            put(grid, row, column, with_link(grid.cells[row][column], targets[link.id]))
    tables = [Table.from_tree(fromstring(archive.read(targets[table.id]))) for table in parser.tables.tablePart]
    for rows in _filtered([getattr(parser, "auto_filter", None), *(table.autoFilter for table in tables)]):
        grid.hidden_rows = {row for row in grid.hidden_rows if row not in rows}


def _is_hidden(line: dict[str, str]) -> bool:
    """A row or column may also be dragged shut."""
    return line.get("hidden") in ("1", "true") or float(line.get("ht") or line.get("width") or 1) == 0


def _filtered(filters: list[Any]) -> Iterator[range]:
    """A filter that is in use hides rows only from the person who is looking."""
    return (_area(one.ref).rows for one in filters if one is not None and one.ref and one.filterColumn)


def _area(reference: str) -> Merge:
    left, top, right, bottom = range_boundaries(reference)
    return Merge(range((top or 1) - 1, bottom or _LAST_ROW), range((left or 1) - 1, right or 16_384))
