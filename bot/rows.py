"""A table's rows as passages, so that a lookup in other words, or a remark in a notes column, is found too."""

from collections.abc import Collection, Iterator

from core.answers import Place
from core.files.blocks import SEVERAL, Sheet
from graph.loading.assembling import QUOTE
from graph.loading.filed import Filed
from retrieval.passages import Passage

MOST_ROWS = 1000  # a larger table is a register, not a list that people read, and would take minutes to embed


def row_passages(excluded: Collection[str], path: str, sheet: Sheet) -> Iterator[Passage]:
    """`excluded` is what graph.yml keeps from users."""
    filed = Filed(sheet, path, "")
    if len(sheet.rows) > MOST_ROWS or not filed.names_for().isdisjoint(excluded):
        return
    shown = [(n, title) for n, title in enumerate(filed.titles) if filed.names_for(title).isdisjoint(excluded)]
    shown = [(n, title) for n, title in shown if not title.endswith(QUOTE)]
    for number, row in zip(sheet.numbers, sheet.rows, strict=False):
        if cells := [f"{title}: {row[n].replace(SEVERAL, ', ')}" for n, title in shown if n < len(row) and row[n]]:
            yield Passage("; ".join(cells), (filed.name,), Place("row", str(number)))
