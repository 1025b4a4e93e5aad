"""A question, as a graph of conditions on one table's rows. A condition may hold another query."""

from dataclasses import dataclass
from typing import Literal

from graph.tables import Attribute, Table
from graph.terms import Term

Test = Literal["is", "has", "<", "<=", ">", ">=", "between", "month", "day"]
Aggregate = Literal["", "count", "sum", "avg", "difference", "exists"]


@dataclass(frozen=True)
class Filter:
    attribute: Attribute
    test: Test
    operand: "tuple[Term, ...] | Query" = ()
    negated: bool = False
    written: str = ""  # the operand in the user's words, where its term would mean nothing to them
    is_earlier: bool = False  # the operand is the last answer's things

    @property
    def is_comparison(self) -> bool:
        """Whether it takes arithmetic, or other rows, to tell that a row meets it."""
        return self.test not in ("is", "has") or isinstance(self.operand, Query)


@dataclass(frozen=True)
class Extreme:
    """The rows with the highest measure; or, with `by`, those of the group whose count, sum or average is."""

    measure: Attribute | None
    highest: bool
    by: Aggregate = ""
    group: Attribute | None = None
    top: int = 1
    skip: int = 0


@dataclass(frozen=True)
class Query:
    table: Table
    outputs: tuple[Attribute, ...] = ()
    filters: tuple[Filter, ...] = ()
    extreme: Extreme | None = None
    aggregate: Aggregate = ""
    group: Attribute | None = None

    @property
    def attributes(self) -> list[Attribute]:
        ranked = [self.extreme.measure, self.extreme.group] if self.extreme else []
        used = [*self.outputs, *(condition.attribute for condition in self.filters), *ranked, self.group]
        return [attribute for attribute in used if attribute]
