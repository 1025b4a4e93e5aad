"""Which columns name the rows of which tables, judged by their values."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.text.packs import listed
from core.text.words import stem, stems
from graph.tables import Attribute, Column, Table
from graph.terms import Postings, spread

_SHARED = 0.5
_MOST_HOLDERS = 20  # of one term; among thousands of like tables, the first few stand for the rest
_IDS = {stem(word) for word in listed("tables.id_titles")}
_VAGUE = _IDS | {stem(word) for word in listed("tables.name_titles")}


class Sharing:
    """Finds the columns that have terms in common with another, without trying each."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns, keys = columns, [column.shown.by_key.keys for column in columns]
        holders = np.repeat(np.arange(len(keys), dtype=np.int32), list(map(len, keys)))
        self._holders = Postings.of(np.concatenate([np.zeros(0, np.int64), *keys]), holders)

    def with_(self, column: Column) -> dict[Column, int]:
        """How many terms each shares, in the order in which they were given."""
        starts, ends = self._holders.ranges(column.shown.by_key.keys)
        holders = self._holders.numbers[spread(starts, np.minimum(ends, starts + _MOST_HOLDERS))[1]]
        return {self._columns[n]: int(count) for n, count in zip(*np.unique(holders, return_counts=True), strict=True)}


def link(tables: Sequence[Table]) -> None:
    columns = [column for table in tables for column in table.columns]
    # The widest table of a kind of thing defines it, and the others add to it.
    definers = sorted(
        filter(_can_define, columns),
        key=lambda column: (-_is_its_table(column), -len(column.table.columns), -len(column.shown)),
    )
    sharing, settled = Sharing(definers), set[Column]()
    for column in dict.fromkeys([*definers, *(column for column in columns if column.kind == "text")]):
        shares = {
            other: _share(column, other, shared)
            for other, shared in sharing.with_(column).items()
            if other in settled and other.domain is other
        }
        if shares and shares[best := max(shares, key=shares.__getitem__)] >= _SHARED:
            column.domain = best
        settled.add(column)
    by_domain = defaultdict(list)
    for column in columns:
        by_domain[column.domain].append(column)
    for table in tables:
        table.attributes = [*map(Attribute, table.columns), *_linked(table, by_domain)]


def _can_define(column: Column) -> bool:
    is_id = not _IDS.isdisjoint(_words(column.name)) and column.distinctness == 1
    return column.kind == "text" and (is_id or column is column.table.key)


def _is_its_table(column: Column) -> float:
    return (column.distinctness > 0.9) + 0.6 * (not _words(column.name).isdisjoint(_words(column.table.name)))


def _words(name: str) -> set[str]:
    return set(stems(name.replace("_", " ")))


def _share(column: Column, definer: Column, shared: int) -> float:
    """Every table counts from 1, so plain numbers link only where the names agree too."""
    agrees = bool((_words(column.name) - _VAGUE) & (_words(definer.name) | _words(definer.table.name)))
    if column.sample[0].isdecimal() and not agrees:
        return 0
    is_a_list = definer.distinctness > 0.8 or _is_its_table(definer) > 0 or column.table is definer.table or agrees
    covered = max(
        shared / len(column.shown), 0.9 * shared / len(definer.shown) * (agrees or column.table is definer.table)
    )
    return (covered + 0.2 * agrees) * is_a_list * (shared > 1 or agrees or column.table is definer.table)


def _linked(table: Table, by_domain: dict[Column, list[Column]]) -> list[Attribute]:
    found = []
    for own in table.columns:
        is_own_name = own.domain is own
        for theirs in by_domain[own] if is_own_name else [own.domain]:
            other = theirs.table
            if theirs is own:
                continue
            if (theirs is theirs.domain or theirs is other.key) and (other is not table or theirs is table.key):
                found += [Attribute(column, (own, theirs)) for column in other.columns if column is not theirs]
            elif is_own_name and other is not table:  # of rows that only mention the thing, just their names
                found.append(Attribute(other.key, (own, theirs)))
    return found
