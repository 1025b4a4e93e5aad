from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from core.files.blocks import Sheet
from core.packed import PackedColumn, PackedRows
from core.text.packs import pattern
from core.text.words import fold


@dataclass(frozen=True, eq=False)
class Filed:
    """A sheet, with the file that it is in."""

    sheet: Sheet
    file: str
    scope: str

    @cached_property
    def name(self) -> str:
        own = "" if pattern("tables.unnamed_sheet").fullmatch(self.sheet.name) else self.sheet.name
        return own or PurePosixPath(self.file).stem.replace("_", " ")

    @cached_property
    def titles(self) -> list[str]:
        seen, titles = Counter[str](), []
        for title in (title or "name" for title in self.sheet.header):
            seen[fold(title)] += 1
            titles.append(title if seen[fold(title)] == 1 else f"{title} {seen[fold(title)]}")
        return titles

    @cached_property
    def columns(self) -> dict[str, PackedColumn]:
        """By folded title."""
        return dict(zip(map(fold, self.titles), PackedRows.of(self.sheet.rows, len(self.titles)).columns, strict=True))

    def names_for(self, column: str = "") -> set[str]:
        """The ways in which an operator may name the table, or one of its columns."""
        path = PurePosixPath(self.file)
        names = {fold(name) for name in (self.file, path.name, path.stem, self.name)}
        return {fold(column), *(f"{name}.{fold(column)}" for name in names)} if column else names

    def copies_in(self, title: str) -> list[int]:
        """The rows whose cell is merged with the one above."""
        codes = self.columns[fold(title)].codes
        merged = (row for row, column in self.sheet.copies if fold(self.titles[column]) == fold(title))
        return [row for row in merged if row and codes[row] == codes[row - 1]]
