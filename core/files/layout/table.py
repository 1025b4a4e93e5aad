"""One region of a sheet as a table, with the titles, section labels, totals and notes that people put around it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from core.files.layout import headers
from core.files.layout.grid import Row, narrowed, used_columns
from core.files.layout.shapes import SAMPLE_ROWS, contrast, figure_columns, is_figure, is_prose, shape, title_share
from core.files.layout.totals import total_rows
from core.text.packs import pattern

_TYPED_BY_HAND = 2000  # rows
_LONGEST_FOOTER = 4  # rows, such as tax and the amount due


@dataclass
class Table:
    """With no rows, it is only the text in `above`."""

    above: list[Row]
    header: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    totals: list[Row] = field(default_factory=list)
    below: list[Row] = field(default_factory=list)
    has_header: bool = True
    is_turned: bool = False
    unturned: list[Row] = field(default_factory=list)  # a turned table as written, if its first row is set as a header
    assumed: list[str] = field(default_factory=list)  # for the operator


def table_of(region: list[Row], *, is_in_document: bool) -> Table:
    if len(region[0].cells) == 1 or all(row.is_label for row in region):
        return _list(region)
    start, end = _first_row(region), len(region)
    while region[end - 1].is_label and _is_a_note(region[end - 1], region[end - 2]):
        end -= 1
    table, rows = Table(region[:start], below=region[end:]), region[start:end]
    if len(columns := used_columns(rows)) < len(rows[0].cells):
        rows = list(narrowed(rows, columns))
    if len(rows) < 2 or headers.is_fields(rows) or (is_in_document and _is_two_columns_of_text(rows)):
        return Table(region)
    depth = headers.header_depth(rows[:SAMPLE_ROWS])
    # A reference table of fields such as name and price, and what each means, is not about "Meaning".
    is_reference = rows[0].is_marked and not any(is_figure(cell) for row in rows[:SAMPLE_ROWS] for cell in row.cells)
    if depth < 2 and not is_reference and headers.is_turned(rows):
        table.unturned = rows if rows[0].is_marked else []
        rows, depth, table.is_turned = headers.turned(rows), 1, True
        table.assumed.append("Its first column is taken for the header, and each other column for one thing.")
    top = {row.cells for row in rows[:depth]}
    table.rows = [row for row in rows[depth:] if row.cells not in top]
    if not table.rows:
        return Table(region)
    table.header, table.has_header = headers.titles(rows[:depth], table.rows), depth > 0
    _name_columns(table)
    sections = _take_sections(table, is_repeated=len(table.rows) < len(rows) - depth, first=region[:start][-1:])
    _take_totals(table)
    if not table.rows:
        return Table(region)
    _fill_dittos(table)
    _fill_groups(table)
    if sections:
        _add_sections(table, sections)
    return table


def _first_row(region: list[Row]) -> int:
    """Titles come before it, and lines such as "Updated: | 1 May"."""
    widths = Counter(row.filled for row in region[:200] if not row.is_label)
    width = max(widths, key=lambda filled: (widths[filled], filled), default=0)
    for position, row in enumerate(region[:-1]):
        following = region[position + 1]
        is_band = not following.after_gap and following.filled > 2 and position < headers.DEEPEST_HEADER + SAMPLE_ROWS
        if row.is_label:
            is_over_some = row.from_left or (
                row.own[0] < len(row.cells) - 1 and title_share(row.texts) and len(row.texts[0].split()) == 1
            )
            if is_band and is_over_some and not row.cells[0] and following.cells[0]:
                return position
        elif (
            row.filled > 2
            or width == 2
            or row.own[-1] > 1
            or not following.cells[0]
            or following.from_above
            or (
                is_band
                and not row.texts[0].endswith(":")
                and not contrast(following, region[position + 2 :][:SAMPLE_ROWS])[0]
            )
        ):
            return position
    return next(position for position, row in enumerate(region) if not row.is_label)


def _is_a_note(row: Row, previous: Row) -> bool:
    return row.after_gap or bool(row.from_left) or is_prose(row.texts[0]) or (previous.is_label and previous.after_gap)


def _is_two_columns_of_text(rows: Sequence[Row]) -> bool:
    """Terms and their meanings, more often than not."""
    is_titled = title_share(rows[0].texts) >= 0.5 and not any(map(is_prose, rows[0].texts))
    is_headed = is_titled or (rows[0].is_marked and not rows[-1].is_marked)
    return len(rows[0].cells) == 2 and not is_headed and not any(contrast(rows[0], rows[1:]))


def _list(region: list[Row]) -> Table:
    """One column: a list of things, or notes."""
    items = [row for row in region if not is_prose(row.texts[0])]
    if len(items) < max(3, 0.8 * (len(region) - 2)):
        return Table(region)
    start = int(items[1].after_gap and title_share(items[1].texts) > 0)  # under a title
    first, rest = items[start].texts[0], [row.texts[0] for row in items[start + 1 : SAMPLE_ROWS]]
    has_header = (
        items[start].is_marked
        or title_share([first]) > 0
        or first.endswith(":")
        or shape(first) not in map(shape, rest)
        or any(map(str.isdigit, first)) < all(any(map(str.isdigit, item)) for item in rest)
        or len(first.split()) > 1 + max(len(item.split()) for item in rest)
    )
    rows = [Row(row.number, (row.texts[0],)) for row in items[start + has_header :]]
    header = [first.rstrip(":")] if has_header else headers.made_up_titles(rows)
    taken = {row.number for row in items[start:]}
    notes = [row for row in region if row.number not in taken]
    above, below = ([row for row in notes if (row.number < rows[0].number) == side] for side in (True, False))
    assumed = (
        [] if has_header else [f"{first} is taken for the list's first item. If it is a title, end it with a colon."]
    )
    return Table(above, header, rows, below=below, has_header=has_header, assumed=assumed)


def _name_columns(table: Table) -> None:
    if all(table.header):
        return
    made_up = headers.made_up_titles(table.rows)
    if not table.has_header:
        table.assumed.append(f"It has no header, so its columns are called {', '.join(made_up)}.")
    for column in reversed(range(len(table.header))):
        if table.header[column] or not table.has_header or not column:
            table.header[column] = table.header[column] or ("" if table.has_header else made_up[column])
        elif all(is_prose(row.cells[column]) for row in table.rows if row.cells[column]) and column == len(made_up) - 1:
            # Remarks beside a table, which are not about the rows that they happen to be in.
            table.below += narrowed(table.rows, [column])
            table.rows = list(narrowed(table.rows, range(column)))
            del table.header[column]


def _take_sections(table: Table, *, is_repeated: bool, first: list[Row]) -> dict[int, str]:
    """The label that each row stands under, by the row's number."""
    labels = [row for row in table.rows if row.is_label]
    if not labels or table.is_turned:
        return {}
    # Each repeat of the header has a title. So has each part of a menu, which has no header.
    is_parted = is_repeated or (not table.has_header and all(row.after_gap or row.is_marked for row in labels))
    is_titled = is_parted and bool(first) and first[0].is_label
    is_led = table.rows[0].is_label and (len(table.header) > 2 or len(labels) > 1)
    is_set_apart = all(row.from_left or row.is_marked for row in labels)
    sections, section, rows = {}, table.above.pop().texts[0] if is_titled and not is_led else "", []
    figures = figure_columns(table.rows)
    for row in table.rows:
        if row.is_label and is_prose(row.texts[0]) and (row.from_left or not row.own[0]):
            table.below.append(row)
        elif row.is_label and (is_titled or is_led or is_set_apart) and not (row.own[0] and row.own[0] in figures):
            section = row.texts[0].rstrip(":")
        else:
            rows.append(row)
            sections[row.number] = section
    table.rows = rows
    return sections if any(sections.values()) else {}


def _add_sections(table: Table, sections: dict[int, str]) -> None:
    """In an outline, the labels have the first column to themselves, and its title is theirs."""
    if not any(row.cells[0] for row in table.rows):
        table.rows = [row._replace(cells=(sections[row.number], *row.cells[1:])) for row in table.rows]
        return
    table.header.append(headers.own_words(table.rows)["section"])
    table.rows = [row._replace(cells=(*row.cells, sections[row.number])) for row in table.rows]


def _take_totals(table: Table) -> None:
    positions = total_rows(table.rows)
    if not positions:
        return
    first = min(positions)
    after, data = table.rows[first + 1 :], table.rows[:first]
    if (
        first
        and 0 < len(after) <= _LONGEST_FOOTER
        and max(row.filled for row in after) < min(row.filled for row in data)
    ):
        table.below[:0], table.rows = table.rows[first:], data
        return
    table.totals = [table.rows[position] for position in sorted(positions)]
    table.rows = [row for position, row in enumerate(table.rows) if position not in positions]


def _fill_dittos(table: Table) -> None:
    for column in range(len(table.header)) if len(table.rows) <= _TYPED_BY_HAND else ():
        is_ditto = [bool(pattern("layout.ditto").fullmatch(row.cells[column])) for row in table.rows]
        for position in range(1, len(table.rows)) if not is_ditto[0] else ():
            row, above = table.rows[position], table.rows[position - 1].cells[column]
            if is_ditto[position] and above:
                table.rows[position] = row._replace(cells=(*row.cells[:column], above, *row.cells[column + 1 :]))


def _fill_groups(table: Table) -> None:
    """A group's name is often written once, beside its first row. That is also what CSV makes of a merged cell."""
    figures = figure_columns(table.rows)
    for column in range(len(table.header) - 1):
        names = [row.cells[column] for row in table.rows if row.cells[column]]
        if not table.rows[0].cells[column] or not 1 < len(names) <= 0.7 * len(table.rows):
            return
        is_one_run = all(row.cells[column] for row in table.rows[: len(names)])  # a list that is shorter than the next
        later = (n for n in range(column + 1, len(table.header)) if n not in figures)
        has_members = any(all(row.cells[n] for row in table.rows) for n in later)
        if not has_members or (is_one_run and not figures) or (not column and len(set(names)) < len(names)):
            return
        name = ""
        for position, row in enumerate(table.rows):
            name = row.cells[column] or name
            table.rows[position] = row._replace(cells=(*row.cells[:column], name, *row.cells[column + 1 :]))
        table.assumed.append(f"An empty cell of {table.header[column] or 'the first column'} takes the value above it.")
