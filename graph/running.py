"""A query's result: values, counts, sums and rankings, always over all the rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core import limits
from core.packed import Integers
from graph.matching import NOTHING, Matches, TooLargeError
from graph.query import Extreme, Filter, Query
from graph.tables import Attribute, Column, mixed
from graph.terms import Numbers, Term


@dataclass(frozen=True)
class Value:
    term: Term
    text: str = ""  # as its own cell has it; a figure that was worked out has none


@dataclass(frozen=True)
class Result:
    tuples: list[tuple[Value | None, ...]]  # the outputs of each row; or a group and its figure; or one figure
    rows: list[int]  # beside `tuples` for a plain query, else the first of those that the figure came from
    size: int  # how many rows there are in all
    is_cut: bool = False
    unknown: Column | None = None  # the result would depend on formulas there that have no value

    @cached_property
    def values(self) -> list[Term]:
        return list(dict.fromkeys(value.term for one in self.tuples for value in one if value))


def run(query: Query) -> Result:
    """Inner queries and rankings run first, and their results are bound into this one."""
    inner = {one.operand: run(one.operand) for one in query.filters if isinstance(one.operand, Query)}
    query = replace(query, filters=tuple(_bound(one, inner) for one in query.filters))
    unknown = [result.unknown for result in inner.values()]
    if query.extreme:
        # "Is this one the cheapest" ranks it among the others.
        others = tuple(one for one in query.filters if one.attribute != Attribute(query.table.key))
        ranked = Matches(query.table, others if query.aggregate == "exists" else query.filters)
        query = replace(query, filters=(*query.filters, _winners(ranked, query, query.extreme)))
        unknown.append(ranked.unknown)
    matches = Matches(query.table, query.filters)
    result = _listed(matches, query) if query.aggregate in ("", "exists") else _aggregated(matches, query)
    return replace(result, unknown=next(filter(None, [*unknown, matches.unknown]), None))


def denied_rows(query: Query, result: Result) -> Result | None:
    """The rows of the thing that a "no" is about."""
    named = tuple(one for one in query.filters if one.attribute.column is query.table.key)
    is_denial = query.aggregate == "exists" and not result.rows and named
    return found if is_denial and (found := run(Query(query.table, query.outputs, named))).rows else None


def _bound(condition: Filter, results: dict[Query, Result]) -> Filter:
    if not isinstance(condition.operand, Query):
        return condition
    inner = results[condition.operand]
    if inner.is_cut:
        raise TooLargeError
    if condition.test == "is":
        return replace(condition, operand=tuple(inner.values))
    numbers = sorted((value for value in inner.values if isinstance(value, float)), reverse=">" in condition.test)
    return replace(condition, operand=tuple(numbers[:1]), test=condition.test if numbers else "is")


def _listed(matches: Matches, query: Query) -> Result:
    for output in query.outputs:
        matches.bind(output, optional=len(query.outputs) > 1)
    ranking = query.extreme if query.extreme and not query.extreme.by else None
    if ranking and ranking.measure:
        matches.bind(ranking.measure)
    kept = _firsts(matches.rows, *map(matches.keys, query.outputs))
    if ranking and ranking.measure:
        kept = kept[np.argsort(matches.numbers(ranking.measure)[kept] * (-1 if ranking.highest else 1), kind="stable")]
    shown = kept[: limits.RESULT_ROWS]
    columns = [_values(output.column, matches.texts(output)[shown]) for output in query.outputs]
    tuples = [tuple(column[n] for column in columns) for n in range(len(shown))]
    return Result(tuples, matches.rows[shown].tolist(), len(_firsts(matches.rows)), len(kept) > len(shown))


def _aggregated(matches: Matches, query: Query) -> Result:
    measure = query.outputs[0] if query.outputs else None
    groups, figures = _figures(matches, query, query.aggregate, measure, query.group)
    order = np.argsort(-figures, kind="stable")[: limits.RESULT_ROWS]
    worked_out = [Value(figure) for figure in figures[order].tolist()]
    tuples: list[tuple[Value | None, ...]] = [(figure,) for figure in worked_out]
    if query.aggregate == "difference":
        tuples = [(Value(float(np.ptp(figures))),)] if len(figures) == 2 else []
    elif query.group:
        tuples = list(zip(_values(query.group.column, groups[order]), worked_out, strict=True))
    elif query.aggregate == "count" and not tuples:
        tuples = [(Value(0.0),)]
    rows = matches.rows[_firsts(matches.rows)]
    return Result(tuples, rows[: limits.RESULT_ROWS].tolist(), len(rows), len(figures) > len(order))


def _figures(
    matches: Matches, query: Query, how: str, measure: Attribute | None, group: Attribute | None
) -> tuple[Integers, Numbers]:
    """For each group, one of its texts and its count, sum or average. With no group, all the matches are one."""
    key = Attribute(query.table.key)
    if group:
        matches.bind(group)
    if measure:  # a group with nothing in it counts nought
        matches.bind(measure, numeric=how != "count", optional=how == "count" and bool(group))
    if how != "count" and query.table.repeats_things:
        matches.bind(key)
    by = matches.keys(group) if group else np.zeros(len(matches.rows), np.int64)
    _, firsts, numbers = np.unique(by, return_index=True, return_inverse=True)
    texts = matches.texts(group)[firsts] if group else firsts
    if how == "count":
        once = _firsts(numbers, matches.keys(measure) if measure else matches.rows)
        once = once[matches.texts(measure)[once] != NOTHING] if measure else once
        return texts, np.bincount(numbers[once], minlength=len(firsts)).astype(np.float64)
    assert measure
    # Each thing is added once, however many rows the links or a merged cell gave it.
    cells = _merged(measure.column)[matches.owners(measure)]
    things = matches.keys(key) if query.table.repeats_things else matches.rows if measure.via else cells
    once = _firsts(numbers, things, matches.keys(measure), *[cells] * bool(measure.via))
    sums = np.bincount(numbers[once], matches.numbers(measure)[once], len(firsts)).astype(np.float64)
    return texts, (sums / np.bincount(numbers[once], minlength=len(firsts)) if how == "avg" else sums).round(6)


def _winners(matches: Matches, query: Query, extreme: Extreme) -> Filter:
    """Ties all win."""
    sign, places = -1 if extreme.highest else 1, slice(extreme.skip, extreme.skip + extreme.top)
    if extreme.group:
        texts, figures = _figures(matches, query, extreme.by, extreme.measure, extreme.group)
        best = texts[np.isin(sign * figures, np.sort(sign * figures)[places])]
        return Filter(extreme.group, "is", tuple(map(extreme.group.column.cells.term, best)))
    assert extreme.measure
    matches.bind(extreme.measure, numeric=True)
    numbers = sign * matches.numbers(extreme.measure)
    ranked = np.unique(numbers) if extreme.skip or query.table.repeats_things else np.sort(numbers)
    return Filter(extreme.measure, "is", tuple((sign * np.unique(ranked[places])).tolist()))


def _firsts(*arrays: Integers) -> Integers:
    """The first position of each different combination."""
    if (np.diff(arrays[0]) > 0).all():
        return np.arange(len(arrays[0]))
    return np.sort(np.unique(mixed(arrays), return_index=True)[1])


def _merged(column: Column) -> Integers:
    """For each row, the row in which its cell begins."""
    rows = np.arange(len(column.cells), dtype=np.int32)
    rows[column.copies] = 0
    return np.maximum.accumulate(rows)


def _values(column: Column, texts: Integers) -> list[Value | None]:
    cells = column.cells
    known = {text: Value(cells.term(text), cells.texts[text]) for text in set(texts.tolist()) - {NOTHING}}
    return list(map(known.get, texts.tolist()))
