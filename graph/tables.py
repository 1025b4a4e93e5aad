"""Tables, as Askwell understood them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from core.answers import Place
from core.scope import EVERYONE

Term = str | float  # text is folded; a date is yyyymmdd; a time is minutes after midnight; "no" is 0
Kind = Literal["text", "number", "date", "time", "yes/no"]


@dataclass(eq=False, repr=False)
class Column:
    name: str
    kind: Kind
    cells: list[tuple[Term, ...]]
    shown: dict[Term, str]  # each term as it was first written
    unit: str = ""
    note: str = ""  # for the operator
    table: "Table" = field(init=False)
    domain: "Column" = field(init=False)  # the key column that lists the things in this one, else itself

    def __post_init__(self) -> None:
        self.domain = self

    def __repr__(self) -> str:
        return f"{self.table.name}.{self.name}"

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("number", "date", "time")

    @cached_property
    def is_years(self) -> bool:
        numbers = [term for term in self.shown if isinstance(term, float)]
        is_plain = self.kind == "number" and not self.unit
        return is_plain and all(1000 < term < 2100 and self.shown[term][:4].isdecimal() for term in numbers)

    @cached_property
    def distinctness(self) -> float:
        return len(self.shown) / len(self.cells)

    def text(self, row: int) -> str:
        return ", ".join(self.shown[term] for term in self.cells[row])


@dataclass(frozen=True)
class Origin:
    file: str
    place: Place
    scope: str = EVERYONE


@dataclass(eq=False, repr=False)
class Table:
    name: str
    file: str
    columns: list[Column]
    origins: list[Origin]  # of each row
    key: Column  # what a row is about
    in_document: bool = False
    versions: list["Table"] = field(default_factory=list)  # other copies, which are never mixed with this one
    attributes: list["Attribute"] = field(default_factory=list)

    def __post_init__(self) -> None:
        for column in self.columns:
            column.table = self

    @cached_property
    def order(self) -> Column:
        """The rows' own order, for "first" and "next"."""
        order = Column("", "number", [(float(row),) for row in range(len(self.origins))], {})
        order.table = self
        return order

    @cached_property
    def repeats_things(self) -> bool:
        """Whether one thing takes several rows that differ in a single column of text, so that it must count once."""
        if self.key.distinctness > 0.8 or self.key.domain is not self.key or len(self.columns) < 3:
            return False
        varying = [
            column
            for column in self.columns
            if len(set(zip(self.key.cells, column.cells, strict=True))) > len(self.key.shown)
        ]
        return len(varying) == 1 and varying[0].kind == "text"

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name.casefold() == name.casefold()), None)

    def row_text(self, row: int) -> str:
        return "; ".join(f"{column.name}: {column.text(row)}" for column in self.columns if column.cells[row])


@dataclass(frozen=True)
class Attribute:
    """Something that can be said of a table's row: one of its columns, or a linked table's."""

    column: Column
    via: tuple[Column, Column] | None = None  # the row's own column, and the linked table's with the same value
