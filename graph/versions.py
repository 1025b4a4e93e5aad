"""The same query, put to another version of its table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from core.text.words import WORD, words
from graph.query import Query
from graph.tables import Attribute, Column, Table


def named_version(text: str, tables: Sequence[Table]) -> tuple[str, Table | None]:
    """The version whose own name is in the question, as in "the 2026 price", and the question without that name."""
    for family in ([table, *table.versions] for table in tables if table.versions):
        names = [set(words(f"{PurePosixPath(one.file).stem} {one.name}")) for one in family]
        said = [
            (one, own & set(words(text)))
            for one, name in zip(family, names, strict=True)
            if (own := name - set.intersection(*names))
        ]
        if len(named := [pair for pair in said if pair[1]]) == 1:
            return WORD.sub(lambda word: "" if word[0].lower() in named[0][1] else word[0], text), named[0][0]
    return text, None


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
