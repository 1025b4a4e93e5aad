"""Sheets into tables: parts of one table are joined, and versions of one are kept apart."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from core.answers import Place
from core.files.blocks import Sheet
from core.text.words import fold, stems
from graph.loading.cells import has_decimal_commas, typed_column
from graph.tables import Column, Origin, Table

_UNNAMED_SHEET = re.compile(r"(?:sheet|лист|table|tabelle|feuil) ?\d*", re.IGNORECASE)
_NAMES_THE_ROW = set(stems("name title название наименование имя фио"))
_SAME_THINGS = 0.5
PART, QUOTE = "sheet", "(quote)"


@dataclass(frozen=True)
class Filed:
    sheet: Sheet
    file: str
    scope: str

    @property
    def name(self) -> str:
        own = "" if _UNNAMED_SHEET.fullmatch(self.sheet.name) else self.sheet.name
        return own or PurePosixPath(self.file).stem.replace("_", " ")

    def names_for(self, column: str = "") -> set[str]:
        """The ways in which an operator may name the table, or one of its columns."""
        path = PurePosixPath(self.file)
        names = {fold(name) for name in (self.file, path.name, path.stem, self.name)}
        return {fold(column), *(f"{name}.{fold(column)}" for name in names)} if column else names


def assemble(sheets: Sequence[Filed], excluded: Collection[str]) -> list[Table]:
    """`excluded` holds folded names: a file, a table, a column, or table.column."""
    families: dict[object, list[list[tuple[Filed, Table]]]] = {}
    for filed in sheets:
        if not (table := _table([filed], excluded)):
            continue
        shape = id(table) if filed.sheet.place else frozenset(fold(column.name) for column in table.columns)
        groups = families.setdefault((shape, filed.name if filed.sheet.is_exact else ""), [])
        # Jan and Feb of a ledger are parts. Two price lists of the same things are not.
        home = next((group for group in groups if not any(_overlap(table, other) for _, other in group)), None)
        if home is None or (len(groups) > 1 and any(len(group) == 1 for group in groups)):
            groups.append([(filed, table)])
        else:
            home.append((filed, table))
    joined = [
        group[0][1] if len(group) == 1 else _table([filed for filed, _ in group], excluded)
        for groups in families.values()
        for group in groups
    ]
    return _with_versions([table for table in joined if table])


def _with_versions(tables: list[Table]) -> list[Table]:
    leading: list[Table] = []
    for table in tables:
        if first := next((other for other in leading if _same_shape(table, other) and _overlap(table, other)), None):
            first.versions.append(table)
        else:
            leading.append(table)
    return leading


def _same_shape(one: Table, other: Table) -> bool:
    """A newer version may have gained a column."""
    ours, theirs = ({fold(column.name) for column in table.columns} for table in (one, other))
    return len(ours & theirs) >= max(2, 0.75 * len(ours | theirs)) and not (one.in_document and one.file == other.file)


def _overlap(one: Table, other: Table) -> bool:
    """Whether they are about the same things; of a log, whether they hold the same rows."""
    shared = [(column, theirs) for column in one.columns if (theirs := other.column(column.name))]
    named = [pair for pair in shared if pair[0] is one.key and min(column.distinctness for column in pair) > 0.9]
    dated = [pair for pair in shared if pair[0].kind == "date"][:1] if _is_log(one) else []
    compared = named + dated if named else shared
    first, second = (set(zip(*(pair[side].cells for pair in compared), strict=True)) for side in (0, 1))
    return len(first & second) > _SAME_THINGS * min(len(first), len(second)) > 0


def _is_log(table: Table) -> bool:
    """Its dates say when each row happened, unlike the one date on which a whole list was issued."""
    return any(column.kind == "date" and column.distinctness > 0.3 for column in table.columns[:2])


def _table(parts: Sequence[Filed], excluded: Collection[str]) -> Table | None:
    first = parts[0]
    if not first.names_for().isdisjoint(excluded):
        return None
    cells: dict[str, list[str]] = {}
    for part in parts:
        for title, values in zip(_titles(part.sheet.header), zip(*part.sheet.rows, strict=True), strict=True):
            known = next((name for name in cells if fold(name) == fold(title)), title)
            cells.setdefault(known, []).extend(values)
    if len(parts) > 1:
        cells[PART] = [part.name for part in parts for _ in part.sheet.rows]
    size = sum(len(part.sheet.rows) for part in parts)
    decimal_comma = any(map(has_decimal_commas, cells.values()))
    columns = [
        typed_column(title, values, decimal_comma)
        for title, values in cells.items()
        if len(values) == size
        and not title.endswith(QUOTE)
        and all(part.names_for(title).isdisjoint(excluded) for part in parts)
    ]
    if not (columns := [column for column in columns if column.shown]):
        return None
    name = first.name if len(parts) == 1 else _common_name(parts)
    key = columns[0] if first.sheet.is_exact else _key(name, columns)
    files = ", ".join(dict.fromkeys(part.file for part in parts))
    return Table(
        name, files, columns, [origin for part in parts for origin in _origins(part)], key, bool(first.sheet.place)
    )


def _titles(header: list[str]) -> list[str]:
    plain = [title or "name" for title in header]
    return [f"{title} {plain[:n].count(title) + 1}" if title in plain[:n] else title for n, title in enumerate(plain)]


def _common_name(parts: Sequence[Filed]) -> str:
    words = [re.split(r"[\W_]+", part.name) for part in parts]
    shared = " ".join(word for word in words[0] if all(word in other for other in words))
    return shared or PurePosixPath(parts[0].file).stem


def _origins(filed: Filed) -> list[Origin]:
    sheet = filed.sheet
    if sheet.place or not sheet.numbers:
        return [Origin(filed.file, sheet.place or Place("heading", sheet.name), filed.scope)] * len(sheet.rows)
    suffix = f" ({sheet.name})" if sheet.name and filed.name == sheet.name else ""
    return [Origin(filed.file, Place("row", f"{number}{suffix}"), filed.scope) for number in sheet.numbers]


def _key(table: str, columns: list[Column]) -> Column:
    """The column that a person would read to tell which row is meant: a name rather than a code."""

    def fitness(numbered: tuple[int, Column]) -> float:
        position, column = numbered
        title, texts = set(stems(column.name.replace("_", " "))), list(column.shown.values())[:50]
        is_code = sum(any(map(str.isdigit, text)) and " " not in text for text in texts) > len(texts) / 2
        is_prose = sum(map(len, texts)) > 60 * len(texts)
        is_titled = bool(title & _NAMES_THE_ROW) and title - _NAMES_THE_ROW <= set(stems(table))
        is_named = is_titled or (bool(title) and title <= set(stems(table)) and len(columns) > 2)
        is_pair = len(columns) == 2 and not position  # the subject of a relation, however often it repeats
        points = column.distinctness + 0.7 * is_named + is_pair - 0.5 * is_code - is_prose - 0.12 * position
        return points - 2 * (column.kind != "text")

    return max(enumerate(columns), key=fitness)[1]
