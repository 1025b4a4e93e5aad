"""A table of data, found among the title rows, section labels and totals that people put around it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from core import limits
from core.errors import UnreadableFileError
from core.files.blocks import Sheet, tidy
from core.text.quantities import CURRENCY_SIGNS
from core.text.units import unit_named

_HEADER_WITHIN_ROWS = 20
_TOTAL = re.compile(
    r"(?:(?:grand|sub)[ -]?)?(?:totals?|sum|average|итого?|всего|сумма)(?:\W*| \(.*\)| (?:for|по|за) .*| \w+:)",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"\*|notes?\b|source\b|прим|.{40}", re.IGNORECASE)
_FIGURE = re.compile(r"[\W\d]*\d[\W\d]*")
SECTION = "section"


def data_sheet(grid: Sequence[Sequence[str]], name: str = "") -> Sheet | None:
    """None where there is no header with rows under it."""
    if len(grid) > limits.TABLE_ROWS:
        raise UnreadableFileError(f"it is over the limit of {limits.TABLE_ROWS:,} rows")
    rows = [(number, [tidy(cell) for cell in row]) for number, row in enumerate(grid, 1) if any(map(str.strip, row))]
    widths = Counter(filled for _, row in rows[:200] if (filled := _filled(row)) > 1)
    width = max(widths, key=lambda filled: (widths[filled], filled), default=0)
    start = next((n for n, (_, row) in enumerate(rows[:_HEADER_WITHIN_ROWS]) if _is_wide(row, width)), None)
    if start is None or _is_data(rows[start][1], rows[min(start + 1, len(rows) - 1)][1]):
        return None
    header, body = rows[start][1], rows[start + 1 :]
    body = [
        (number, row) for number, row in body if row != header and not _TOTAL.fullmatch(next(filter(None, row), ""))
    ]
    if body and all(map(_is_a_unit, filter(None, body[0][1]))) and not body[0][1][0]:
        header = [
            f"{title} ({unit.strip('()[]')})" if unit.strip("–-") else title
            for title, unit in zip_longest(header, body.pop(0)[1], fillvalue="")
        ]
    while body and _filled(body[-1][1]) == 1 and _FOOTNOTE.match("".join(body[-1][1])):
        body.pop()
    used = [
        n for n, title in enumerate(header) if title or any(row[n : n + 1] != [""] and n < len(row) for _, row in body)
    ]
    has_sections = bool(body) and width > 2 and _is_label(body[0][1])
    sheet, section = Sheet(name, [header[n] for n in used] + [SECTION] * has_sections, [], []), ""
    for number, row in body:
        if any(row[len(header) :]):
            raise UnreadableFileError(f'row {number} has more cells than the header; put text with commas in "quotes"')
        if has_sections and _is_label(row):
            section = next(filter(None, row))
        else:
            sheet.rows.append([row[n] if n < len(row) else "" for n in used] + [section] * has_sections)
            sheet.numbers.append(number)
    return sheet if sheet.rows else None


def _is_a_unit(cell: str) -> bool:
    is_bracketed = re.fullmatch(r"[(\[][^\d]{1,12}[)\]]", cell)
    return bool(
        is_bracketed
        or cell in CURRENCY_SIGNS
        or re.fullmatch("[%–-]|[A-Z]{3}|pcs|units?|шт\\.?", cell)
        or unit_named(cell)
    )


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _is_label(row: Sequence[str]) -> bool:
    return len(set(filter(None, row))) == 1 and bool(row[0])


def _is_wide(row: Sequence[str], width: int) -> bool:
    """Unlike a title. The corner above the rows' names may be empty."""
    return _filled(row) + (not row[0]) >= max(2, 0.7 * width) and len(set(filter(None, row))) > (width > 2)


def _is_data(row: Sequence[str], below: Sequence[str]) -> bool:
    """Columns may be headed by years or sizes, but these rise from left to right."""
    figures = list(filter(_FIGURE.fullmatch, row))
    if len(figures) != len(list(filter(_FIGURE.fullmatch, below))):
        return False
    is_series = len(figures) > 1 and sorted(figures, key=lambda cell: (len(cell), cell)) in (figures, figures[::-1])
    return len(figures) >= _filled(row) / 2 and not is_series and not re.fullmatch(r"(19|20)\d\d", figures[0])
