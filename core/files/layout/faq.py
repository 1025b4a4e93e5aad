"""A grid with a column of questions and a column of answers."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from core.answers import Place
from core.files.blocks import Block, tidy
from core.files.layout.grid import Grid
from core.text.packs import pattern

_HEADER_WITHIN_ROWS = 20
_SAMPLE_ROWS = 500

_Numbered = tuple[int, Sequence[str]]


def faq_pairs(grid: Grid, place: Callable[[int], Place | None] = lambda _: None) -> list[Block]:
    """Empty if the grid is some other table. An answer keeps its line breaks."""
    sample = list(islice(_visible(grid), _SAMPLE_ROWS))
    if not (columns := _headed_columns(sample) or _bare_columns(sample)):
        return []
    first_row, question, answer = columns
    # Several wordings may share one merged answer.
    shared = {(n, merge.columns[0]): merge.rows[0] for merge in grid.merges for n in merge.rows[1:_SAMPLE_ROWS]}
    pairs = []
    for number, row in _visible(grid):
        source = grid.cells[shared.get((number, answer), number)]
        asked, said = tidy("".join(row[question : question + 1])), "".join(source[answer : answer + 1]).strip()
        if number >= first_row and asked and said and not _headed_columns([(number, row)]):
            pairs.append(Block("pair", said, place=place(number + 1), question=asked))
    return pairs


def _visible(grid: Grid) -> Iterator[_Numbered]:
    for number, row in enumerate(grid.cells):
        if number not in grid.hidden_rows and any(row):
            yield number, ["" if column in grid.hidden_columns else cell for column, cell in enumerate(row)]


def _headed_columns(rows: Sequence[_Numbered]) -> tuple[int, int, int] | None:
    for number, row in rows[:_HEADER_WITHIN_ROWS]:
        names = [" ".join(re.findall(r"[^\W_]+", cell)) if len(cell) < 40 else "" for cell in row]
        question, answer = _column(names, "layout.question"), _column(names, "layout.answer")
        if question is not None and answer is not None and question != answer and "?" not in row[question]:
            return number + 1, question, answer
    return None


def _column(names: list[str], key: str) -> int | None:
    """The plainest match: "question" before "question text" before "question id"."""
    found = [n for n, name in enumerate(names) if pattern(key).fullmatch(name)]
    return min(found, key=lambda n: (" " in names[n], not pattern("layout.wording").search(names[n])), default=None)


def _bare_columns(rows: Sequence[_Numbered]) -> tuple[int, int, int] | None:
    """Two columns with no header, the first made of questions."""
    pairs = [(number, row) for number, row in rows if sum(bool(cell.strip()) for cell in row) == 2]
    if not pairs or len(pairs) < len(rows) / 2:
        return None
    question, answer = (n for n, cell in enumerate(pairs[0][1]) if cell.strip())
    asked = [number for number, row in pairs if len(row) > answer and row[question].strip().endswith("?")]
    return (asked[0], question, answer) if 2 * len(asked) > len(pairs) else None
