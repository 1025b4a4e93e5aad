"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from core import limits
from core.errors import UnreadableFileError
from core.files.blocks import Block
from core.files.decoding import read_text
from core.files.layout.faq import faq_pairs
from core.files.layout.grid import Grid
from core.files.layout.reading import sheet_blocks
from core.files.spreadsheet import as_written

_SEPARATORS = ";\t|,"
_NO_SEPARATOR = "\x1e"
_SAMPLE_ROWS = 2000
_COMMENTS = re.compile(r"\A(?:# [^,;\t|\n]*[,;\t|]*\n)+")  # which programs write above what they export
_MOST_LINES = 2 * limits.TABLE_ROWS + 3  # some programs leave an empty line after each row


def read_csv(path: Path) -> list[Block]:
    text = read_text(path)
    if declared := re.match(r'"?sep=(.)"?\W*?\n', text):
        text = text[declared.end() - 1 :]
    text = _COMMENTS.sub(lambda lines: "\n" * lines[0].count("\n"), text, count=1)
    separator = declared[1] if declared else _separator(text)
    grid = Grid(list(islice(_rows(text, separator), _MOST_LINES)))
    if len(grid.cells) == _MOST_LINES:
        raise UnreadableFileError(f"it is over the limit of {limits.TABLE_ROWS:,} rows")
    # Bad quoting would cut a cell short, or run it on into the next rows, without a word.
    if "\n" in "".join(grid.cells[-1][-1:]) and not text.rstrip().endswith('"'):
        raise UnreadableFileError(f"row {len(grid.cells)} opens a quotation mark that is never closed")
    del text
    blocks = sheet_blocks(grid)
    pairs = [int(block.place.value) for block in blocks if block.kind == "pair" and block.place]
    for numbers in filter(None, [pairs, *(block.sheet.numbers for block in blocks if block.sheet)]):
        _check_widths(grid.cells, numbers, separator)
    return blocks


def _rows(text: str, separator: str) -> Iterator[tuple[str, ...]]:
    shared = lru_cache(100_000)(as_written)  # equal cells are then one string
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t"):
            yield tuple(map(shared, row))
    except csv.Error:
        limit = csv.field_size_limit()
        raise UnreadableFileError(f"a cell is over the limit of {limit} characters, or its quotes are open") from None


def _separator(text: str) -> str:
    """For an FAQ it is the one under which the header appears; prose answers mislead csv.Sniffer."""
    samples = {one: Grid(list(islice(_rows(text, one), _SAMPLE_ROWS))) for one in _SEPARATORS if one in text}
    if for_faq := [one for one in ",;\t|" if one in samples and faq_pairs(samples[one])]:
        return for_faq[0]
    widths = {one: Counter(len(row) for row in sample.cells if any(row)) for one, sample in samples.items()}
    regular = {
        one: max((rows for width, rows in found.items() if width > 1), default=0) for one, found in widths.items()
    }
    best = max(regular, key=regular.__getitem__, default=",")
    # In a list or notes of one column, some lines have commas of their own.
    is_prose = best == "," and not re.search(r",\S|,$", text[:100_000], re.MULTILINE)
    return _NO_SEPARATOR if is_prose and best in widths and regular[best] <= widths[best][1] else best


def _check_widths(rows: list[Sequence[str]], numbers: Sequence[int], separator: str) -> None:
    above = [len(row) for row in rows[max(0, numbers[0] - 21) : numbers[0] - 1] if len(row) > 1]
    width = max(above, default=len(rows[numbers[0] - 1]))
    is_turned = len(numbers) > 1 and numbers[0] == numbers[1]
    for number in () if is_turned else numbers:
        if len(rows[number - 1]) > width and rows[number - 1][width].strip():
            raise UnreadableFileError(f'row {number} has too many cells; put text that holds {separator!r} in "quotes"')
