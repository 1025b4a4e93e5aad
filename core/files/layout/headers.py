"""Which rows or column of a table name its columns, and what those are then called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from core.files.layout.grid import Row
from core.files.layout.shapes import (
    MONEY,
    SAMPLE_ROWS,
    TEXT,
    amount,
    contrast,
    figure_columns,
    is_figure,
    is_year,
    shape,
    title_share,
)
from core.text.detection import language_of
from core.text.packs import entries, pattern
from core.text.quantities import CURRENCY_SIGNS
from core.text.units import unit_named

DEEPEST_HEADER = 3
_MOST_TURNED = 60  # rows of a table whose headers run down its side


def header_depth(rows: Sequence[Row]) -> int:
    """How many of the first rows are the header. 0 if the table has none."""
    depth = 1
    while depth < min(DEEPEST_HEADER, len(rows) - 1) and _continues(rows[depth - 1], rows[depth], rows[depth + 1 :]):
        depth += 1
    return depth if depth > 1 or _is_header(rows[0], [row for row in rows[1:] if row.cells != rows[0].cells]) else 0


def with_bands_in_place(rows: list[Row]) -> list[Row]:
    """A line such as "Prices per night" may stand between a band and the repeated titles that it tells apart."""
    rows = list(rows)
    for n, (upper, label, lower) in enumerate(zip(rows[:SAMPLE_ROWS], rows[1:], rows[2:], strict=False)):
        is_between = label.is_label and not (upper.is_label or label.after_gap or lower.after_gap)
        if is_between and len(set(lower.texts)) < len(lower.texts) and upper.filled < lower.filled:
            body = rows[n + 3 : n + SAMPLE_ROWS]
            if contrast(lower, body)[0] and _continues(upper, lower, body):
                rows[n : n + 2] = label._replace(after_gap=upper.after_gap), upper._replace(after_gap=False)
    return rows


def titles(header: Sequence[Row], body: Sequence[Row]) -> list[str]:
    """A band is repeated in each title under it. Empty where the file gives none."""
    figures, parts = figure_columns(body), [list(row.cells) for row in header]
    for level, (upper, lower) in enumerate(pairwise(parts)):
        for column in range(1, len(upper)) if not header[level].from_left and not _is_units(header[level + 1]) else ():
            is_alike = (column in figures) == (column - 1 in figures) and (column > 1 or bool(lower[0]))
            if not upper[column] and lower[column] and lower[column - 1] and is_alike:  # it was merged, before CSV
                upper[column] = upper[column - 1]
    if header and len(header) > 1 and _is_units(header[-1]):
        parts[-1] = [f"({unit})" if (unit := cell.strip("()[]–-")) else "" for cell in parts[-1]]
        parts[-1] = [
            "" if column in header[-1].from_above or parts[-2][column].endswith(unit) else unit
            for column, unit in enumerate(parts[-1])
        ]
    elif len(header) > 1:  # "Details" over "Name" adds nothing, unlike "Price" over "Weekday"
        for column, title in enumerate(parts[-1]):
            if column not in figures and title_share([title]) and parts[-1].count(title) == 1:
                parts[0][column] = ""
    for band in parts[:-1]:  # as a pivot table puts "Values" over its figures
        band[:] = [
            "" if below and pattern("layout.empty_band").fullmatch(cell) else cell
            for cell, below in zip(band, parts[-1], strict=True)
        ]
    joined = [" ".join(dict.fromkeys(filter(None, column))).rstrip(":") for column in zip(*parts, strict=True)]
    return joined or [""] * len(body[0].cells)


def made_up_titles(body: Sequence[Row]) -> list[str]:
    """For a table that has no header. Only what the cells make plain is named."""
    sample = body[:SAMPLE_ROWS]
    shapes = [
        Counter(filter(None, map(shape, cells))).most_common(1) or [("", 0)]
        for cells in zip(*(row.cells for row in sample), strict=True)
    ]
    usual, names = [found[0][0] for found in shapes], own_words(sample)
    return [
        names[kind]
        if (kind in (MONEY, "date", "time") and usual.count(kind) == 1) or (kind == TEXT and usual.index(TEXT) == n)
        else f"{names['column']} {n + 1}"
        for n, kind in enumerate(usual)
    ]


def own_words(rows: Sequence[Row]) -> dict[str, str]:
    """The titles that Askwell gives to columns, in the table's language."""
    language = language_of(" ".join(cell for row in rows[:SAMPLE_ROWS] for cell in row.cells)[:1000]) or "en"
    return (entries("layout.made_up", language) or entries("layout.made_up", "en"))[0]


def is_fields(rows: Sequence[Row]) -> bool:
    """Labels with their values beside them, as at the top of an invoice."""
    width, first = len(rows[0].cells), rows[0]
    rows = [first, *(row for row in rows[1 : SAMPLE_ROWS * 3] if not row.is_label and row.cells != first.cells)]
    labels = [cell for row in rows[:SAMPLE_ROWS] for cell in row.cells[::2] if cell]
    if width not in (2, 4) or len(rows) > _MOST_TURNED or not labels or any(map(is_figure, labels)):
        return False
    if 2 * sum(label.endswith(":") for label in labels) > len(labels):
        return True
    if title_share(first.cells[1::2]) >= 0.5 or (first.is_marked and not rows[-1].is_marked):
        return False
    shapes = Counter(shape(cell) for row in rows[1:] for cell in row.cells[1::2] if shape(cell))
    is_mixed = len(shapes) > 1 and max(shapes.values()) < 0.7 * shapes.total()
    return title_share(labels[1:]) >= 0.5 or (is_mixed and title_share(labels[1:]) > 0)


def is_turned(rows: Sequence[Row]) -> bool:
    """Whether the headers run down the first column, so that each other column is one thing."""
    if len(rows) > _MOST_TURNED or len(rows[0].cells) < 3 or len(rows) < 2:
        return False
    side, top = [row.cells[0] for row in rows[1:]], rows[0].cells[1:]
    if len(set(side)) < len(side) or any(shape(cell) != TEXT for cell in side) or not all(top):
        return False
    inner = [row.cells[1:] for row in rows[1:]]
    across, down = _likeness(inner), _likeness(list(zip(*inner, strict=True)))
    known = title_share(side) - title_share(top)
    if across < 0.8 or known < 0:
        return False
    is_priced = any(map(pattern("layout.price").match, side)) and not title_share(top)
    return known > 0.5 or is_priced or (across - down >= 0.2 and title_share(top) < 0.5)


def turned(rows: Sequence[Row]) -> list[Row]:
    """Each keeps the number of the first row, since it has no row of its own."""
    return [
        Row(
            rows[0].number,
            cells,
            is_marked=not column,
            from_above=frozenset(n for n, row in enumerate(rows) if column in row.from_left),
        )
        for column, cells in enumerate(zip(*(row.cells for row in rows), strict=True))
    ]


def _likeness(lines: Sequence[Sequence[str]]) -> float:
    """The share of cells that have the commonest shape of their line."""
    counts = [Counter(_fine_shape(cell) for cell in line if shape(cell)) for line in lines]
    total = sum(count.total() for count in counts)
    return sum(max(count.values(), default=0) for count in counts) / total if total else 0


def _fine_shape(cell: str) -> str:
    return "flag" if pattern("layout.flag").fullmatch(cell) else shape(cell)


def _is_header(row: Row, body: Sequence[Row]) -> bool:
    if not body or (row.is_marked and not all(one.is_marked for one in body[:SAMPLE_ROWS])):
        return bool(body)
    unlike, like = contrast(row, body)
    if title_share(row.texts) >= 0.5 and (unlike or not like):
        return True
    if unlike or like:
        return unlike >= like or _is_a_series(row, body)
    return not any(cell and one.cells[n] == cell for one in body[:SAMPLE_ROWS] for n, cell in enumerate(row.cells))


def _is_a_series(row: Row, body: Sequence[Row]) -> bool:
    """Columns may be headed by years, or by sizes that rise or fall from left to right."""
    figures = list(filter(is_figure, row.cells[1:]))
    if figures and all(map(is_year, figures)):
        return not any(is_year(cell) for cell in body[0].texts) or len(figures) > 2
    values = [found[0] for cell in figures if (found := amount(cell))]
    steps = {after - before for before, after in pairwise(values)}
    if len(values) < 3 or not (min(steps) > 0 or max(steps) < 0):
        return False
    return not row.cells[0] or title_share(row.cells[:1]) > 0 or (len(steps) == 1 and len(values) > 3)


def _continues(upper: Row, lower: Row, body: Sequence[Row]) -> bool:
    """Whether `lower` is more of the header, under the band `upper`."""
    if lower.is_label and not lower.cells[0]:
        return _is_units(lower) or (bool(upper.from_left) and contrast(lower, body)[0] > 0)
    if lower.after_gap or lower.is_label or (contrast(upper, body)[1] and not _is_years(upper)):
        return False
    unlike, like = contrast(lower, body)
    has_no_corner = not lower.cells[0] or 0 in lower.from_above
    if _is_units(lower) and (has_no_corner or unlike):
        return True
    if like and not (_is_years(lower) and (has_no_corner or not upper.cells[0])):
        return False
    has_repeats = any(left and left == right for left, right in pairwise(upper.cells))
    has_holes = any(below and not above for above, below in zip(upper.cells[1:], lower.cells[1:], strict=True))
    if has_repeats or has_holes:
        return bool(unlike or has_no_corner or (not upper.cells[0] and (like or title_share(lower.texts) > 0)))
    # A title that was wrapped by hand.
    return unlike > 0 and (has_no_corner or (upper.is_marked and lower.is_marked and not body[0].is_marked))


def _is_years(row: Row) -> bool:
    return all(is_year(cell) for cell in row.texts if is_figure(cell))


def _is_units(row: Row) -> bool:
    cells = [row.cells[column] for column in row.own if column not in row.from_above]
    return not all(cell in "–-" for cell in cells) and all(
        re.fullmatch(r"[(\[][^\d]{1,12}[)\]]|[%–-]|[A-Z]{3}", cell)
        or cell in CURRENCY_SIGNS
        or pattern("layout.count_unit").fullmatch(cell)
        or (unit_named(cell) and not cell.istitle())
        for cell in cells
    )
