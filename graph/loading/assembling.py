"""Sheets into tables: parts of one table are joined, and versions of one are kept apart."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from core.answers import Place
from core.packed import PackedColumn
from core.text.packs import listed
from core.text.words import fold, stem, stems
from graph.loading.cache import Cache
from graph.loading.cells import typed_columns
from graph.loading.filed import Filed
from graph.loading.parts import common_name, in_parts, periods, with_versions
from graph.loading.week_grids import unfolded
from graph.tables import Column, Origin, Origins, Table
from graph.terms import Cells

PART, MONTH, QUOTE = "sheet", "month", "(quote)"
_NAMES_THE_ROW = {stem(word) for word in listed("tables.name_titles")}


def assemble(sheets: Sequence[Filed], excluded: Collection[str], cache: Cache | None = None) -> list[Table]:
    """`excluded` holds folded names: a file, a table, a column, or table.column."""
    families: dict[object, list[Filed]] = defaultdict(list)
    for filed in (unfolded(filed, excluded) for filed in sheets if filed.names_for().isdisjoint(excluded)):
        shape = id(filed) if filed.sheet.place else frozenset(filed.columns)
        families[shape, filed.name if filed.sheet.is_exact else ""].append(filed)

    def table_of(parts: Sequence[Filed]) -> Table | None:
        return _table(parts, excluded, cache or Cache())

    tables = (table_of(parts) for family in families.values() for parts in in_parts(family, table_of))
    return with_versions([table for table in tables if table])


def _table(parts: Sequence[Filed], excluded: Collection[str], cache: Cache) -> Table | None:
    first = parts[0]
    cells = {
        title: PackedColumn.joined([part.columns[fold(title)] for part in parts])
        for title in first.titles
        if not title.endswith(QUOTE) and not (excluded and any(part.names_for(title) & {*excluded} for part in parts))
    }
    columns = typed_columns(cells, cache)
    if not (columns := [column for column in columns if column.shown or len(column.unknown)]):
        return None
    starts = np.cumsum([0, *(len(part.sheet.rows) for part in parts)])
    for column in columns:
        copies = [
            start + row for part, start in zip(parts, starts, strict=False) for row in part.copies_in(column.name)
        ]
        column.copies = np.array(copies, np.int32)
    name, origins = common_name(parts), _origins(parts)
    key = columns[0] if first.sheet.is_exact else _key(name, columns)
    part = _part_column(parts, origins, columns) if len(parts) > 1 else None
    files = ", ".join(dict.fromkeys(part.file for part in parts))
    return Table(name, files, [*columns, *filter(None, [part])], origins, key, bool(first.sheet.place), part)


def _part_column(parts: Sequence[Filed], origins: Origins, others: Sequence[Column]) -> Column:
    """Where only the files' names say when, they are the table's dates."""
    dates = periods(parts) if all(column.kind != "date" for column in others) else None
    terms = [term for term, _ in dates] if dates else [fold(part.name) for part in parts]
    each = Cells.of([(term,) for term in terms], dict(dates or zip(terms, (part.name for part in parts), strict=True)))
    bounds = np.arange(len(origins) + 1, dtype=np.int32)
    cells = Cells(each.texts, each.numbers, each.keys, bounds, each.entries[origins.sheet_of_row])
    return Column(MONTH, "date", cells) if dates else Column(PART, "text", cells)


def _origins(parts: Sequence[Filed]) -> Origins:
    sheets, numbers = [], []
    for part in parts:
        sheet = part.sheet
        if sheet.place or not len(sheet.numbers):
            sheets.append(Origin(part.file, sheet.place or Place("heading", sheet.name), part.scope))
            numbers.append(np.zeros(len(sheet.rows), np.int32))
        else:
            suffix = f" ({sheet.name})" if sheet.name and part.name == sheet.name else ""
            sheets.append(Origin(part.file, Place("row", suffix), part.scope))
            numbers.append(np.array(sheet.numbers, np.int32))
    return Origins(
        sheets, np.repeat(np.arange(len(parts), dtype=np.int32), list(map(len, numbers))), np.concatenate(numbers)
    )


def _key(table: str, columns: list[Column]) -> Column:
    """The column that a person would read to tell which row is meant: a name rather than a code."""

    def fitness(numbered: tuple[int, Column]) -> float:
        position, column = numbered
        title = set(stems(column.name.replace("_", " ")))
        is_titled = bool(title & _NAMES_THE_ROW) and title - _NAMES_THE_ROW <= set(stems(table))
        is_named = is_titled or (bool(title) and title <= set(stems(table)) and len(columns) > 2)
        is_pair = len(columns) == 2 and not position  # the subject of a relation, however often it repeats
        points = (
            column.distinctness + 0.7 * is_named + is_pair - 0.5 * column.is_codes - column.is_prose - 0.12 * position
        )
        return (
            points
            - 2 * (column.kind != "text")
            - (column.is_remarks or (column.is_weekdays and column.distinctness < 1))
        )

    return max(enumerate(columns), key=fitness)[1]
