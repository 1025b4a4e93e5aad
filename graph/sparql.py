"""The tables as one RDF graph, and queries as SPARQL.

No text of a user's is ever written into a query but as a term.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, Store

from core import limits
from graph.query import Extreme, Filter, Query
from graph.tables import Attribute, Column, Table, Term

_FUNCTIONS = {"count": "COUNT", "sum": "SUM", "avg": "AVG", "difference": "SUM"}


class TooLargeError(Exception):
    """A step on the way has more results than the limit, so the answer would rest on only some of them."""


@dataclass(frozen=True)
class Result:
    tuples: list[tuple[Term | None, ...]]  # the outputs of each row; or a group and its figure; or one figure
    rows: list[int]  # beside `tuples` for a plain query, else those that the figure came from
    sparql: str
    is_cut: bool = False
    values: list[Term] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", list(dict.fromkeys(v for one in self.tuples for v in one if v is not None)))


class TripleStore:
    def __init__(self, tables: Sequence[Table]) -> None:
        self._store = Store()
        self._properties: dict[Column, NamedNode] = {}
        for number, table in enumerate(tables):
            self._store.bulk_extend(self._quads(number, table))
        self.run = lru_cache(maxsize=128)(self._run)

    def _quads(self, number: int, table: Table) -> Iterator[Quad]:
        rows = [NamedNode(f"row:{number}/{row}") for row in range(len(table.origins))]
        for position, column in enumerate([*table.columns, table.order]):
            name = self._properties[column] = NamedNode(f"column:{number}/{position}")
            yield from (
                Quad(row, name, Literal(term)) for row, cell in zip(rows, column.cells, strict=True) for term in cell
            )

    def _run(self, query: Query) -> Result:
        query = self._resolved(query)
        if query.aggregate in _FUNCTIONS:
            return self._aggregated(query)
        pattern = _Pattern(query, self._properties)
        outputs = [pattern.value(output, optional=len(query.outputs) > 1) for output in query.outputs]
        ranking = query.extreme and query.extreme.measure and not query.extreme.by and query.extreme
        order = f"ORDER BY {'DESC' if ranking.highest else 'ASC'}({pattern.value(ranking.measure)})" if ranking else ""  # type: ignore[arg-type]
        sparql = (
            f"SELECT DISTINCT ?row {' '.join(outputs)} WHERE {{ {pattern} }} {order} LIMIT {limits.RESULT_ROWS + 1}"
        )
        found = [(int(str(row).rpartition("/")[2]), tuple(terms)) for row, *terms in self._select(sparql)]
        found = found if order else sorted(found, key=lambda pair: (pair[0], _place_in_cell(query, *pair)))
        kept = found[: limits.RESULT_ROWS]
        return Result([terms for _, terms in kept], [row for row, _ in kept], sparql, len(found) > len(kept))

    def _aggregated(self, query: Query) -> Result:
        measure = query.outputs[0] if query.outputs else None
        sparql = self._grouped(query, query.aggregate, measure, query.group) + (
            " ORDER BY DESC(?figure)" if query.group else ""
        )
        tuples = self._select(f"{sparql} LIMIT {limits.RESULT_ROWS}")
        rows = self.run(Query(query.table, query.outputs[:1], query.filters))
        pairs = zip(rows.rows, rows.tuples, strict=True)
        used = [row for row, terms in pairs if query.aggregate == "count" or isinstance(terms[0], float)]
        if query.aggregate == "difference":
            figures = [figure for _, figure in tuples if isinstance(figure, float)]
            tuples = [(figures[0] - figures[1],)] if len(figures) == 2 else []
        return Result(
            tuples if rows.rows or query.aggregate == "count" else [],
            list(dict.fromkeys(used)),
            sparql,
            rows.is_cut,
        )

    def _grouped(self, query: Query, how: str, measure: Attribute | None, group: Attribute | None) -> str:
        pattern = _Pattern(query, self._properties)
        by = pattern.value(group) if group else ""
        counts_all = how == "count" and bool(group)  # a group with nothing in it counts nought
        value = pattern.value(measure, numeric=how != "count", optional=counts_all) if measure else "?row"
        if how == "count":
            return f"SELECT {by} (COUNT(DISTINCT {value}) AS ?figure) WHERE {{ {pattern} }} {by and f'GROUP BY {by}'}"
        # Each thing is added once, however many rows the joins gave it.
        thing = pattern.value(Attribute(query.table.key)) if query.table.repeats_things else "?row"
        owner = pattern.owner(measure) if measure and measure.via else ""
        once = f"SELECT DISTINCT {' '.join(dict.fromkeys([thing, owner, by, value]))} WHERE {{ {pattern} }}"
        return f"SELECT {by} ({_FUNCTIONS[how]}({value}) AS ?figure) WHERE {{ {once} }} {by and f'GROUP BY {by}'}"

    def _resolved(self, query: Query) -> Query:
        """Inner queries and rankings run first, and their results are bound into this one."""
        query = replace(query, filters=tuple(map(self._bound, query.filters)))
        return replace(query, filters=(*query.filters, self._winners(query, query.extreme))) if query.extreme else query

    def _bound(self, condition: Filter) -> Filter:
        if not isinstance(condition.operand, Query):
            return condition
        inner = self.run(condition.operand)
        if inner.is_cut:
            raise TooLargeError
        if condition.test == "is":
            return replace(condition, operand=tuple(inner.values))
        numbers = sorted((value for value in inner.values if isinstance(value, float)), reverse=">" in condition.test)
        return replace(condition, operand=tuple(numbers[:1]), test=condition.test if numbers else "is")

    def _winners(self, query: Query, extreme: Extreme) -> Filter:
        """Ties all win."""
        direction, places = "DESC" if extreme.highest else "ASC", extreme.skip + extreme.top
        if extreme.group:
            sparql = self._grouped(query, extreme.by, extreme.measure, extreme.group)
            ranked = self._select(f"{sparql} ORDER BY {direction}(?figure) LIMIT {limits.RESULT_ROWS}")
            figures = {figure for _, figure in ranked[extreme.skip : places]}
            return Filter(extreme.group, "is", tuple(group for group, figure in ranked if figure in figures))
        assert extreme.measure
        pattern = _Pattern(query, self._properties)
        value = pattern.value(extreme.measure, numeric=True)
        if places == 1:
            sparql = f"SELECT ({'MAX' if extreme.highest else 'MIN'}({value}) AS ?best) WHERE {{ {pattern} }}"
        else:
            distinct = "DISTINCT" if extreme.skip or query.table.repeats_things else ""
            sparql = f"SELECT {distinct} {value} WHERE {{ {pattern} }} ORDER BY {direction}({value}) LIMIT {places}"
        best = [term for (term,) in self._select(sparql)[extreme.skip :] if term is not None]
        return Filter(extreme.measure, "is", tuple(dict.fromkeys(best)))

    def _select(self, sparql: str) -> list[tuple[Any, ...]]:
        return [tuple(map(_term, solution)) for solution in self._store.query(sparql)]  # type: ignore[union-attr]


def _place_in_cell(query: Query, row: int, terms: tuple[Term, ...]) -> int:
    """A graph keeps no order among the several values of one cell."""
    return query.outputs[0].column.cells[row].index(terms[0]) if len(terms) == 1 and not query.outputs[0].via else 0


def _term(node: Any) -> Term | None:
    if node is None:
        return None
    return float(node.value) if isinstance(node, Literal) and not node.datatype.value.endswith("string") else node.value


class _Pattern:
    """The body of one query. An attribute has one variable, so conditions and outputs speak of the same linked row."""

    def __init__(self, query: Query, properties: dict[Column, NamedNode]) -> None:
        self._table, self._properties = query.table, properties
        self._lines: list[str] = []
        self._variables: dict[object, str] = {}
        self._numbers = count()
        tested: set[Attribute] = set()
        for condition in sorted(query.filters, key=lambda condition: (condition.negated, condition.test != "is")):
            if condition.negated and condition.test == "has" and condition.attribute.column.kind == "yes/no":
                self._test(Filter(condition.attribute, "is", (0.0,)))  # an empty cell is not a no
            elif condition.negated or (condition.attribute in tested and condition.test == "is"):
                self._apart(condition)
            else:
                self._test(condition)
                tested.add(condition.attribute)

    def __str__(self) -> str:
        has_rows = any(line.startswith("?row ") for line in self._lines)
        return " ".join(([] if has_rows else [f"?row {self._properties[self._table.order]} ?place ."]) + self._lines)

    def value(self, attribute: Attribute, *, numeric: bool = False, optional: bool = False) -> str:
        if attribute not in self._variables:
            start, known = len(self._lines), dict(self._variables)
            owner = self.owner(attribute)
            self._lines.append(f"{owner} {self._properties[attribute.column]} {self._variable(attribute)} .")
            if optional:
                self._lines[start:] = [f"OPTIONAL {{ {' '.join(self._lines[start:])} }}"]
                self._variables = known | {attribute: self._variables[attribute]}
        if numeric:
            self._lines.append(f"FILTER(isNumeric({self._variables[attribute]}))")
        return self._variables[attribute]

    def owner(self, attribute: Attribute) -> str:
        if attribute.via and attribute.via not in self._variables:
            own, theirs = attribute.via
            shared = self._variables.get(Attribute(own)) or self.value(Attribute(own))
            self._lines.append(f"{self._variable(attribute.via)} {self._properties[theirs]} {shared} .")
        return self._variables[attribute.via] if attribute.via else "?row"

    def _variable(self, key: object) -> str:
        self._variables[key] = f"?v{next(self._numbers)}"
        return self._variables[key]

    def _test(self, condition: Filter) -> None:
        assert not isinstance(condition.operand, Query)
        terms = [str(Literal(term)) for term in condition.operand]
        if condition.test == "is" and len(terms) == 1:  # in the triple itself, so that the index finds it
            self._lines.append(
                f"{self.owner(condition.attribute)} {self._properties[condition.attribute.column]} {terms[0]} ."
            )
            return
        value, first = self.value(condition.attribute), "".join(terms[:1])
        self._lines.append(
            {
                "is": f"VALUES {value} {{ {' '.join(terms)} }}" if terms else "FILTER(?row != ?row)",
                "has": f"FILTER({value})",
                "between": f"FILTER({value} >= {first} && {value} <= {''.join(terms[1:2])})",
                "month": f"FILTER(FLOOR({value} / 100) - 100 * FLOOR({value} / 10000) = {first})",
                "day": f"FILTER({value} - 10000 * FLOOR({value} / 10000) = {first})",
            }.get(condition.test)
            or f"FILTER({value} {condition.test} {first})"
        )

    def _apart(self, condition: Filter) -> None:
        """A denial, or a second value of one attribute, is about any of the thing's rows."""
        key, attribute = self._table.key, condition.attribute
        is_spread = self._table.repeats_things or (len(self._table.columns) == 2 and key.distinctness < 1)
        if is_spread and not attribute.via and attribute.column is not key:
            attribute = Attribute(attribute.column, (key, key))
        outer, known, self._lines, self._variables = self._lines, self._variables, [], {}
        self._test(replace(condition, attribute=attribute))
        inner = " ".join(self._lines)
        self._lines, self._variables = [*outer, f"FILTER {'NOT ' * condition.negated}EXISTS {{ {inner} }}"], known
