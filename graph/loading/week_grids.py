"""A timetable with a column for each day, as a table with a row for each filled cell."""

from collections.abc import Collection
from dataclasses import replace

from core.text.packs import entries, languages, patterns
from core.text.words import fold
from graph.loading.filed import Filed
from graph.loading.formats import format_of

_FEWEST_DAYS, _MOST_ROWS = 3, 5000


def unfolded(filed: Filed, excluded: Collection[str]) -> Filed:
    """Any other sheet stays as it is, and so does one of figures for each day, whose columns can be added up."""
    for language in languages() if len(filed.sheet.rows) <= _MOST_ROWS else ():
        names = patterns("tables.weekdays", language)
        days = [n for n, title in enumerate(filed.titles) if any(name.fullmatch(title) for name in names)]
        if len(days) >= _FEWEST_DAYS:
            return _unfolded(filed, days, excluded, entries("tables.week_grid_titles", language)[0])
    return filed


def _unfolded(filed: Filed, days: list[int], excluded: Collection[str], titles: dict[str, str]) -> Filed:
    sheet, rows = filed.sheet, list(filed.sheet.rows)
    others = [n for n in range(len(filed.titles)) if n not in days]
    days = [n for n in days if filed.names_for(filed.titles[n]).isdisjoint(excluded)]
    cells = [(number, day) for day in days for number, row in enumerate(rows) if row[day]]
    texts = dict.fromkeys(fold(rows[number][day]) for number, day in cells)
    if not cells or (kind := format_of("", texts.keys, decimal_comma=False).kind) not in ("text", "time"):
        return filed
    unfolded_sheet = replace(
        sheet,
        header=[*(filed.titles[n] for n in others), titles["day"], titles[kind]],
        rows=[[*(rows[number][n] for n in others), filed.titles[day], rows[number][day]] for number, day in cells],
        numbers=[sheet.numbers[number] for number, _ in cells] if len(sheet.numbers) else [],
        copies=(),
    )
    return Filed(unfolded_sheet, filed.file, filed.scope)
