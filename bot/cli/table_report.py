"""What `askwell index` shows of the tables."""

from collections.abc import Iterator

from graph.graph import Graph
from graph.inference import columns_named
from graph.tables import Column, Table
from graph.teaching import Annotation, Rule, Teaching


def describe(graph: Graph, teaching: Teaching) -> Iterator[str]:
    for table in graph.tables:
        yield f"\nTable “{table.name}” in {table.file}. Rows: {len(table.origins):,}"
        yield from (f"  {column.name}: {about(column)}" for column in table.columns)
        yield from (f"  {warning}" for warning in warnings(table))
    lessons: list[Annotation | Rule] = [*teaching.annotations, *teaching.rules]
    for taught in lessons:
        if not columns_named(taught.property, graph.tables):
            yield str(taught.where.error(f"no table has a column {taught.property!r}"))


def about(column: Column) -> str:
    facts = [f"{column.kind} in {column.unit.replace('_', ' ')}" if column.unit else column.kind]
    facts += ["names the row"] if column is column.table.key else []
    facts += [f"refers to {column.domain!r}"] if column.domain is not column else []
    return "; ".join(facts)


def warnings(table: Table) -> Iterator[str]:
    yield from (f"In “{column.name}”, {column.note}." for column in table.columns if column.note)
    for version in table.versions:
        yield f"Another version is in {version.file} (“{version.name}”). The two are never added together."
