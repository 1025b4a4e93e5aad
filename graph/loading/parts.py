"""Whether sheets with the same columns are parts of one table, or versions of it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

import numpy as np

from core.text.calendar import month_named
from core.text.words import fold
from graph.loading.filed import Filed
from graph.loading.links import Sharing
from graph.tables import Column, Table, mixed, row_keys
from graph.terms import keys_of

_SAME_THINGS = 0.5
_YEAR, _MONTH = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>0[1-9]|1[0-2])"
_IN_FIGURES = [
    re.compile(rf"(?<!\d){written}(?!\d)")
    for written in (
        rf"{_YEAR}[-_. ]?{_MONTH}(?:[-_. ]?(?P<day>[0-3]\d))?",
        rf"(?:(?P<day>[0-3]\d)[-_. ])?{_MONTH}[-_. ]{_YEAR}",
    )
]


def in_parts(family: list[Filed], table_of: Callable[[Sequence[Filed]], Table | None]) -> list[list[Filed]]:
    """Months of a ledger are parts, whatever rows they share. Two undated lists of the same things are not."""
    if len(family) == 1 or periods(family) or not (first := table_of(family[:1])):
        return [family]
    titles = [fold(column.name) for column in _telling(first, first.columns)]
    groups: list[list[Filed]] = [[]]
    holders: dict[int, int] = {}  # for each row in the first group, the number of the last sheet that had it
    sizes: list[int] = []
    for filed in family:
        columns = (filed.columns[title] for title in titles)
        rows = set(mixed([keys_of(map(fold, one.texts))[one.codes] for one in columns]).tolist())
        shared = Counter(holders[row] for row in rows if row in holders)
        if any(count > _SAME_THINGS * min(len(rows), sizes[other]) for other, count in shared.items()):
            groups.append([filed])
        else:
            holders |= dict.fromkeys(rows, len(sizes))
            sizes.append(len(rows))
            groups[0].append(filed)
    return groups


def periods(parts: Sequence[Filed]) -> list[tuple[float, str]] | None:
    """The date in each part's name, as a term and as written. None unless all have one, and they differ."""
    for name in (lambda part: part.name, lambda part: part.file):
        found = [period for part in parts if (period := _period(name(part)))]
        if len(found) == len(parts) and len({term for term, _ in found}) > 1:
            return found
    return None


def _period(name: str) -> tuple[float, str] | None:
    for found in filter(None, (written.search(name) for written in _IN_FIGURES)):
        return int(found["year"]) * 10_000.0 + int(found["month"]) * 100 + int(found["day"] or 1), found[0]
    year = re.search(rf"(?<!\d){_YEAR}(?!\d)", name)
    for word in re.findall(r"[^\W\d_]+", name):
        if month := month_named(fold(word)):
            written = f"{word.capitalize()} {year[0]}" if year else word.capitalize()
            return (int(year[0]) if year else 0) * 10_000.0 + month * 100 + 1, written
    return None


def common_name(parts: Sequence[Filed]) -> str:
    if len(parts) == 1:
        return parts[0].name
    words = [re.split(r"[\W_]+", part.name) for part in parts]
    shared = set(words[0]).intersection(*words)
    return " ".join(word for word in words[0] if word in shared) or PurePosixPath(parts[0].file).stem


def with_versions(tables: list[Table]) -> list[Table]:
    """Those that lead. Each of the others becomes a version of the first table that is about the same things."""
    sharing = Sharing([table.key for table in tables])
    leading: dict[Table, None] = {}
    for table in tables:
        alike = (key.table for key in sharing.with_(table.key) if key.table in leading)
        if first := next((other for other in alike if _same_shape(table, other) and _overlap(table, other)), None):
            first.versions.append(table)
        else:
            leading[table] = None
    return list(leading)


def _same_shape(one: Table, other: Table) -> bool:
    """A newer version may have gained a column."""
    ours, theirs = (
        {fold(column.name) for column in table.columns if column is not table.part} for table in (one, other)
    )
    return len(ours & theirs) >= max(2, 0.75 * len(ours | theirs)) and not (one.in_document and one.file == other.file)


def _overlap(one: Table, other: Table) -> bool:
    ours = _telling(one, [column for column in one.columns if other.column(column.name)])
    theirs = list(filter(None, (other.column(column.name) for column in ours)))
    first, second = np.unique(row_keys(ours)), np.unique(row_keys(theirs))
    return len(np.intersect1d(first, second, assume_unique=True)) > _SAME_THINGS * min(len(first), len(second))


def _telling(table: Table, columns: list[Column]) -> list[Column]:
    """What tells one row from another: the thing's name; in a log its date too; failing those, everything."""
    if table.key not in columns or table.key.distinctness <= 0.9:
        return columns
    # A log's dates say when each row happened, unlike the one date on which a whole list was issued.
    dated = [one for one in table.columns[:2] if one.kind == "date" and one.distinctness > 0.3 and one in columns]
    return [table.key, *dated[:1]]
