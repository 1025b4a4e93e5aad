"""The same query, put to another version of its table."""

from dataclasses import replace

from graph.query import Query
from graph.tables import Attribute, Column, Table


def in_version(query: Query, version: Table) -> Query | None:
    """None where the version lacks a column that the query needs."""
    try:
        return _moved(query, query.table, version)
    except LookupError:
        return None


def _moved(query: Query, table: Table, version: Table) -> Query:
    def column(old: Column) -> Column:
        new = old if old.table is not table else version.order if old is table.order else version.column(old.name)
        if not new:
            raise LookupError
        return new

    def attribute(old: Attribute) -> Attribute:
        return Attribute(column(old.column), (column(old.via[0]), column(old.via[1])) if old.via else None)

    filters = [
        replace(
            one,
            attribute=attribute(one.attribute),
            operand=_moved(one.operand, table, version) if isinstance(one.operand, Query) else one.operand,
        )
        for one in query.filters
    ]
    extreme = query.extreme
    if extreme:
        extreme = replace(
            extreme,
            measure=extreme.measure and attribute(extreme.measure),
            group=extreme.group and attribute(extreme.group),
        )
    return Query(
        version if query.table is table else query.table,
        tuple(map(attribute, query.outputs)),
        tuple(filters),
        extreme,
        query.aggregate,
        query.group and attribute(query.group),
    )
