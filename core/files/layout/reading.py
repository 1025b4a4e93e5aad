"""A grid as blocks: an FAQ's pairs, or its tables and the text around them."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from core.answers import Place
from core.files.blocks import BULLET, UNKNOWN, UNRANKED, Block, Sheet, notice
from core.files.layout.faq import faq_pairs
from core.files.layout.grid import Grid, Row, visible_rows
from core.files.layout.regions import regions
from core.files.layout.shapes import is_figure, is_prose
from core.files.layout.table import Table, table_of

_LONGEST_QUOTED_LIST = 200  # rows
_NAMED_ROWS = 8


def sheet_blocks(grid: Grid, name: str = "", *, is_one_of_several: bool = False) -> list[Block]:
    """A spreadsheet. Its rows are left to queries, and only its notes are text."""

    def place(number: int) -> Place:
        return Place("row", f"{number} ({name})" if is_one_of_several else str(number))

    blocks = faq_pairs(grid, place)
    if not blocks:
        tables = [table_of(region, is_in_document=False) for region in regions(visible_rows(grid))]
        tables = _joined(tables)
        is_alone = sum(bool(table.rows) for table in tables) == 1
        for table in tables:
            blocks += _sheet_blocks(table, name, place, is_alone=is_alone)
        if is_one_of_several and any(block.kind in ("paragraph", "item") for block in blocks):
            blocks = [Block("heading", name, 1), *blocks, Block("heading", "", 1)]
    if hidden := [n + 1 for n in sorted(grid.hidden_rows) if n < len(grid.cells) and any(grid.cells[n])]:
        blocks.append(notice(f"Hidden rows are left out: {_some(hidden)}."))
    prefix = f"{name}: " if is_one_of_several else ""
    return [replace(block, text=prefix + block.text) if block.kind == "notice" else block for block in blocks]


def table_blocks(grid: Grid, place: Callable[[int], Place | None] = lambda _: None) -> list[Block]:
    """A table in a document. Each row is also text that repeats the titles, so that it makes sense as a quote."""
    if pairs := faq_pairs(grid, place):
        return pairs
    blocks: list[Block] = []
    for table in _joined([table_of(region, is_in_document=True) for region in regions(visible_rows(grid))]):
        blocks += [
            Block("paragraph" if row.is_label else "row", _line(row), place=place(row.number)) for row in table.above
        ]
        titles = table.header if table.has_header and len(table.header) > 1 else []
        if table.has_header and len(table.header) == 1:
            blocks.append(Block("paragraph", f"{table.header[0]}:", place=place(table.rows[0].number)))
        rows = sorted([*table.rows, *table.totals], key=lambda row: row.number)
        if table.unturned:  # a long comparison is best quoted one feature at a time
            titles, rows = list(table.unturned[0].cells), table.unturned[1:]
        for row in rows:
            blocks.append(Block("row", _line(row, titles), place=place(row.number)))
        if len(table.rows) > 1 and len(table.header) > 1:
            first, last = place(table.rows[0].number), place(table.rows[-1].number)
            whole = Place(first.unit, f"{first.value}–{last.value}") if first and last and first != last else first
            blocks.append(Block("table", "", place=whole, sheet=_sheet(table, _title(table))))
        blocks += [Block("paragraph", _line(row), place=place(row.number)) for row in table.below]
    return blocks


def _joined(tables: list[Table]) -> list[Table]:
    """A long list may be set in two halves, side by side."""
    joined: list[Table] = []
    for table in tables:
        last = joined[-1] if joined else None
        if last and table.rows and table.has_header and table.header == last.header and not table.above:
            last.rows += table.rows
            last.totals += table.totals
            last.below += table.below
        else:
            joined.append(table)
    return joined


def _sheet_blocks(table: Table, name: str, place: Callable[[int], Place], *, is_alone: bool) -> Iterator[Block]:
    title = _title(table)
    for row in [*table.above, *table.below]:
        if row.is_label and not table.rows and not is_prose(row.texts[0]) and row is table.above[0] and table.above[1:]:
            yield Block("heading", row.texts[0], UNRANKED, place(row.number))
        elif row.texts != [title] or is_prose(title) or len(title.split()) > 4:
            yield Block("paragraph", _line(row), place=place(row.number))
    if not table.rows:
        yield Block("heading", "", UNRANKED)
        return
    if len(table.header) == 1 and len(table.rows) <= _LONGEST_QUOTED_LIST:
        lead = [table.header[0]] if table.has_header else [title] if title else []
        yield from (Block("paragraph", f"{text}:", place=place(table.rows[0].number)) for text in lead)
        yield from (Block("item", BULLET + row.cells[0], place=place(row.number)) for row in table.rows)
    yield Block("table", "", sheet=_sheet(table, name if is_alone else title or table.header[0] or name))
    yield from map(notice, table.assumed)
    if table.totals:
        yield notice(f"Rows that total other rows are left out: {_some([row.number for row in table.totals])}.")
    for column, heading in enumerate(table.header):
        if any(row.cells[column] == UNKNOWN for row in table.rows):
            yield notice(f"{heading} has formulas that cannot be worked out. Open the file in Excel and save it.")


def _sheet(table: Table, name: str) -> Sheet:
    copies = [(position, column) for position, row in enumerate(table.rows) for column in sorted(row.from_above)]
    numbers = array("I", (row.number for row in table.rows))
    return Sheet(name, table.header, [row.cells for row in table.rows], numbers, copies=copies)


def _title(table: Table) -> str:
    labels = [row.texts[0] for row in table.above if row.is_label and not is_prose(row.texts[0])]
    return labels[0].rstrip(":") if labels and table.rows else ""


def _line(row: Row, titles: Sequence[str] = ()) -> str:
    if titles:
        named = zip(titles, row.cells, strict=False)
        return "; ".join(f"{name}: {cell}" if name and name != cell else cell for name, cell in named if cell)
    texts = row.texts
    if len(texts) in (2, 4) and not any(map(is_figure, texts[2::2])):
        return "; ".join(f"{label.rstrip(':')}: {value}" for label, value in zip(texts[::2], texts[1::2], strict=True))
    return "; ".join(texts)


def _some(numbers: Sequence[int]) -> str:
    rest = len(numbers) - _NAMED_ROWS
    return ", ".join(map(str, numbers[:_NAMED_ROWS])) + (f" and {rest:,} more" if rest > 0 else "")
