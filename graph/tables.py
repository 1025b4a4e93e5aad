"""Tables, as Askwell understood them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from core.answers import Place
from core.packed import Integers
from core.scope import EVERYONE
from core.text.packs import pattern
from graph.terms import Cells, Shown
from graph.weekdays import weekdays_in

Kind = Literal["text", "number", "date", "time", "yes/no"]
_SAMPLE, _LONGEST_NAME = 50, 60
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying a key by it loses nothing


def no_rows() -> Integers:
    return np.zeros(0, np.int32)


@dataclass(eq=False, repr=False)
class Column:
    name: str
    kind: Kind
    cells: Cells
    unit: str = ""
    note: str = ""  # for the operator
    unknown: Integers = field(default_factory=no_rows)  # rows whose formula has no value
    copies: Integers = field(default_factory=no_rows)  # rows that repeat a cell merged down from the row above
    table: "Table" = field(init=False)
    domain: "Column" = field(init=False)  # the key column that lists the things in this one, else itself
    shown: Shown = field(init=False)

    def __post_init__(self) -> None:
        self.domain = self
        self.fill(self.cells)

    def __repr__(self) -> str:
        return f"{self.table.name}.{self.name}"

    def fill(self, cells: Cells) -> None:
        self.cells, self.shown = cells, Shown(cells)

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("number", "date", "time")

    @property
    def distinctness(self) -> float:
        return len(self.shown) / len(self.cells)

    @cached_property
    def sample(self) -> list[str]:
        return list(islice(self.cells.texts, _SAMPLE))

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The lowest and the highest number."""
        numbers = self.cells.numbers[~np.isnan(self.cells.numbers)]
        return (float(numbers.min()), float(numbers.max())) if len(numbers) else (0, 0)

    @cached_property
    def is_years(self) -> bool:
        is_plain = self.kind == "number" and not self.unit and 1000 < self.extent[0] <= self.extent[1] < 2100
        return is_plain and all(text[:4].isdecimal() for text in self.sample if text[0].isdecimal())

    @cached_property
    def has_digits(self) -> bool:
        return any(map(str.isdigit, "".join(self.sample[:1])))

    @cached_property
    def is_codes(self) -> bool:
        return sum(bool(re.fullmatch(r"\S*\d\S*", text)) for text in self.sample) > len(self.sample) / 2

    @cached_property
    def is_prose(self) -> bool:
        return sum(map(len, self.sample)) > _LONGEST_NAME * len(self.sample)

    @cached_property
    def is_weekdays(self) -> bool:
        return self.kind == "text" and sum(bool(weekdays_in(text)) for text in self.sample) > len(self.sample) / 2

    @property
    def is_when(self) -> bool:
        return self.kind in ("date", "time") or self.is_weekdays

    @property
    def is_category(self) -> bool:
        return self.kind == "text" and self.distinctness < 0.8 and not self.is_remarks

    @cached_property
    def is_remarks(self) -> bool:
        return self.kind == "text" and bool(pattern("tables.remarks_title").fullmatch(self.name))

    def text(self, row: int) -> str:
        return ", ".join(self.cells.texts[text] for text in self.cells.in_row(row))


@dataclass(frozen=True)
class Origin:
    file: str
    place: Place
    scope: str = EVERYONE


@dataclass
class Origins:
    """Where each row stands. A sheet's place has a blank for the row's number."""

    sheets: list[Origin]
    sheet_of_row: Integers
    numbers: Integers  # nought where the file does not number its rows

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: int) -> Origin:
        sheet, number = self.sheets[self.sheet_of_row[row]], self.numbers[row]
        return replace(sheet, place=Place("row", f"{number}{sheet.place.value}")) if number else sheet

    def extend(self, origins: Sequence[Origin]) -> None:
        self.sheet_of_row = np.append(self.sheet_of_row, len(self.sheets) + np.arange(len(origins)))
        self.numbers = np.append(self.numbers, np.zeros(len(origins), np.int32))
        self.sheets += origins


@dataclass(eq=False, repr=False)
class Table:
    name: str
    file: str
    columns: list[Column]
    origins: Origins
    key: Column  # what a row is about
    in_document: bool = False
    part: Column | None = None  # which file or sheet a row is from, where several make the table
    versions: list["Table"] = field(default_factory=list)  # other copies, which are never mixed with this one
    attributes: list["Attribute"] = field(default_factory=list)

    def __post_init__(self) -> None:
        for column in self.columns:
            column.table = self

    @cached_property
    def order(self) -> Column:
        """The rows' own order, for "first" and "next"."""
        order = Column("", "number", Cells.counting(len(self.origins)))
        order.table = self
        return order

    @cached_property
    def repeats_things(self) -> bool:
        """Whether one thing takes several rows that differ in a single column of text, so that it must count once."""
        if self.key.distinctness > 0.8 or self.key.domain is not self.key or len(self.columns) < 3 or self.part:
            return False
        varying = [one for one in self.columns if len(np.unique(row_keys([self.key, one]))) > len(self.key.shown)]
        return len(varying) == 1 and varying[0].kind == "text"

    @cached_property
    def hours(self) -> list[Column]:
        """Starts and ends by turns."""
        return [column for column in self.columns if column.kind == "time"]

    @cached_property
    def stock(self) -> Column | None:
        """How many there are of each thing, or whether there are any. A log's quantities are of what was sold."""
        is_a_log = (
            any(column.kind == "date" for column in self.columns[:3])
            or self.key.domain is not self.key
            or bool(self.part)
        )
        titled = pattern("tables.stock_title").search
        counted = pattern("tables.quantity_title").search
        found = (
            one
            for one in self.columns
            if titled(one.name) or (counted(one.name) and " " not in one.name and not is_a_log and not one.unit)
        )
        return next((column for column in found if column.kind in ("number", "yes/no")), None)

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name.casefold() == name.casefold()), None)

    def row_text(self, row: int) -> str:
        return "; ".join(f"{column.name}: {text}" for column in self.columns if (text := column.text(row)))


@dataclass(frozen=True)
class Attribute:
    """Something that can be said of a table's row: one of its columns, or a linked table's."""

    column: Column
    via: tuple[Column, Column] | None = None  # the row's own column, and the linked table's with the same value


def mixed(arrays: Sequence[Integers]) -> Integers:
    """One key for each position, the same wherever all the arrays are the same."""
    keys = np.zeros(len(arrays[0]), np.uint64)
    for array in arrays:
        keys = (keys + array.astype(np.uint64)) * _MIXER
        keys ^= keys >> np.uint64(32)
    return keys.view(np.int64)


def row_keys(columns: Sequence[Column]) -> Integers:
    return mixed([column.cells.row_keys() for column in columns])
