"""Which columns name the rows of which tables, judged by their values."""

from collections.abc import Sequence

from core.text.words import stems
from graph.tables import Attribute, Column, Table

_SHARED = 0.5


def link(tables: Sequence[Table]) -> None:
    # The widest table of a kind of thing defines it, and the others add to it.
    definers = sorted(
        (column for table in tables for column in table.columns if _can_define(column)),
        key=lambda column: (-_is_its_table(column), -len(column.table.columns), -len(column.shown)),
    )
    columns = [column for table in tables for column in table.columns]
    for column in [*definers, *(column for column in columns if column not in definers)]:
        earlier = definers[: definers.index(column)] if column in definers else definers
        shares = {other: _share(column, other) for other in earlier if other.domain is other}
        if shares and shares[best := max(shares, key=shares.__getitem__)] >= _SHARED:
            column.domain = best
    for table in tables:
        table.attributes = [*map(Attribute, table.columns), *_linked(table, columns)]


def _can_define(column: Column) -> bool:
    is_id = not {"id", "sku", "code", "код", "артикул"}.isdisjoint(_words(column.name)) and column.distinctness == 1
    return column.kind == "text" and (is_id or column is column.table.key)


def _is_its_table(column: Column) -> float:
    return (column.distinctness > 0.9) + 0.6 * (not _words(column.name).isdisjoint(_words(column.table.name)))


def _words(name: str) -> set[str]:
    return set(stems(name.replace("_", " ")))


def _share(column: Column, definer: Column) -> float:
    """Every table counts from 1, so plain numbers link only where the names agree too."""
    if column.kind != "text" or not (shared := len(column.shown.keys() & definer.shown.keys())):
        return 0
    agrees = bool((_words(column.name) - {"id", "name"}) & (_words(definer.name) | _words(definer.table.name)))
    if str(next(iter(column.shown))).isdecimal() and not agrees:
        return 0
    is_a_list = definer.distinctness > 0.8 or _is_its_table(definer) > 0 or column.table is definer.table or agrees
    covered = max(
        shared / len(column.shown), 0.9 * shared / len(definer.shown) * (agrees or column.table is definer.table)
    )
    return (covered + 0.2 * agrees) * is_a_list * (shared > 1 or agrees)


def _linked(table: Table, columns: list[Column]) -> list[Attribute]:
    found = []
    for own in table.columns:
        is_own_name = own.domain is own
        for theirs in (column for column in columns if column.domain is own.domain and column is not own):
            other = theirs.table
            describes = theirs is theirs.domain or (theirs is other.key and is_own_name)
            if describes and (other is not table or theirs is table.key):
                found += [Attribute(column, (own, theirs)) for column in other.columns if column is not theirs]
            elif is_own_name and other is not table:  # of rows that only mention the thing, just their names
                found.append(Attribute(other.key, (own, theirs)))
    return found
