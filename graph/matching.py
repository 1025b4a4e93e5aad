"""The rows that meet a query's conditions, with the linked rows and the values that go with each."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.packed import Integers
from graph.query import Filter, Query
from graph.tables import Attribute, Column, Table
from graph.terms import Numbers, keys_of, spread

NOTHING = -1
_MOST_MATCHES = 5_000_000
_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


class TooLargeError(Exception):
    """A step on the way has more results than the limit, so the answer would rest on only some of them."""


class Matches:
    """Arrays of one length: a row, and beside it a linked row for each link and a text for each attribute.

    An attribute is bound once, so conditions and outputs speak of the same linked row. Binding one changes every
    array, so bind them all before reading any.
    """

    def __init__(self, table: Table, filters: tuple[Filter, ...] = ()) -> None:
        self._table = table
        self._bound: dict[object, Integers] = {None: np.arange(len(table.origins), dtype=np.int32)}
        self.unknown: Column | None = None  # a column that was needed where its formula has no value
        tested: set[Attribute] = set()
        for condition in sorted(filters, key=lambda condition: (condition.negated, condition.test != "is")):
            if condition.negated and condition.test == "has" and condition.attribute.column.kind == "yes/no":
                self._test(Filter(condition.attribute, "is", (0.0,)))  # an empty cell is not a no
            elif condition.negated or (condition.attribute in tested and condition.test == "is"):
                self._test_apart(condition)
            else:
                self._test(condition)
                tested.add(condition.attribute)

    @property
    def rows(self) -> Integers:
        return self._bound[None]

    def owners(self, attribute: Attribute) -> Integers:
        """The rows of the attribute's own table."""
        return self._bound[attribute.via]

    def texts(self, attribute: Attribute) -> Integers:
        return self._bound[attribute]

    def keys(self, attribute: Attribute) -> Integers:
        return _taken(attribute.column.cells.keys, self.texts(attribute), NOTHING)

    def numbers(self, attribute: Attribute) -> Numbers:
        return attribute.column.cells.numbers[self.texts(attribute)]

    def bind(self, attribute: Attribute, *, numeric: bool = False, optional: bool = False) -> None:
        """Matches that have no such value go, unless it is optional."""
        if attribute not in self._bound:
            self._follow(attribute, optional=optional)
            cells, owners = attribute.column.cells, self.owners(attribute)
            self._notice_unknown(attribute)
            starts, ends = _taken(cells.bounds, owners, 0), _taken(cells.bounds[1:], owners, 0)
            self._branch(attribute, starts, ends, cells.entries, optional=optional)
        if numeric:
            self._keep(~np.isnan(self.numbers(attribute)))

    def _follow(self, attribute: Attribute, *, optional: bool = False) -> None:
        if attribute.via and attribute.via not in self._bound:
            own, theirs = Attribute(attribute.via[0]), attribute.via[1].cells.rows_by_key
            self.bind(own, optional=optional)
            self._branch(attribute.via, *theirs.ranges(self.keys(own)), theirs.numbers, optional=optional)

    def _branch(self, name: object, starts: Integers, ends: Integers, values: Integers, *, optional: bool) -> None:
        """Each match becomes one for each of the values in its range."""
        if (ends - starts).sum() > _MOST_MATCHES:
            raise TooLargeError
        is_kept_empty = (starts == ends) & optional
        matches, places = spread(starts, ends + is_kept_empty)
        self._keep(matches)
        self._bound[name] = _taken(values, np.where(is_kept_empty[matches], NOTHING, places), NOTHING)

    def _keep(self, which: Integers | NDArray[np.bool_]) -> None:
        self._bound = {name: array[which] for name, array in self._bound.items()}

    def _notice_unknown(self, attribute: Attribute) -> None:
        if len(unknown := attribute.column.unknown) and np.isin(self.owners(attribute), unknown).any():
            self.unknown = attribute.column

    def _test(self, condition: Filter) -> None:
        assert not isinstance(condition.operand, Query)
        attribute = condition.attribute
        if condition.test == "is" and len(condition.operand) == 1:  # the cell's other values may still be asked for
            self._follow(attribute)
            self._notice_unknown(attribute)
            self._keep(_rows_passing(condition)[self.owners(attribute)])
        else:
            self.bind(attribute)
            self._keep(_texts_passing(condition)[self.texts(attribute)])

    def _test_apart(self, condition: Filter) -> None:
        """A denial, or a second value of one attribute, is about any of the thing's rows."""
        key, via = self._table.key, condition.attribute.via
        is_spread = self._table.repeats_things or (len(self._table.columns) == 2 and key.distinctness < 1)
        if is_spread and not via and condition.attribute.column is not key:
            via = (key, key)
        passing = _rows_passing(condition)
        if via:
            own, theirs = via[0].cells, via[1].cells.rows_by_key
            passing = _rows_with(via[0], np.isin(own.keys, theirs.keys[passing[theirs.numbers]]))
        else:
            self._notice_unknown(replace(condition.attribute, via=None))
        self._keep(passing[self.rows] != condition.negated)


def _taken(values: Integers, places: Integers, default: int) -> Integers:
    return np.where(places == NOTHING, default, values[places]) if len(values) else np.full(len(places), default)


def _texts_passing(condition: Filter) -> NDArray[np.bool_]:
    assert not isinstance(condition.operand, Query)
    cells, test = condition.attribute.column.cells, condition.test
    if test == "is":
        return np.isin(cells.keys, keys_of(condition.operand))
    numbers, bounds = cells.numbers, np.array(condition.operand, np.float64)
    if test == "has":
        return numbers != 0
    if test == "between":
        return (numbers >= bounds[0]) & (numbers <= bounds[1])
    if test == "month":
        return numbers // 100 % 100 == bounds[0]
    return numbers % 10_000 == bounds[0] if test == "day" else _COMPARISONS[test](numbers, bounds[0])


def _rows_passing(condition: Filter) -> NDArray[np.bool_]:
    return _rows_with(condition.attribute.column, _texts_passing(condition))


def _rows_with(column: Column, texts: NDArray[np.bool_]) -> NDArray[np.bool_]:
    counts = np.concatenate([[0], np.cumsum(texts[column.cells.entries], dtype=np.int32)])
    return np.diff(counts[column.cells.bounds]) > 0
