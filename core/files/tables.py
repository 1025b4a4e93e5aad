"""A grid of cells as FAQ pairs, or as rows that can be read alone."""

import re
from collections.abc import Sequence

from core.answers import Place
from core.files.blocks import Block, tidy
from core.files.grids import data_sheet

Grid = Sequence[Sequence[str]]

_QUESTION_HEADER = re.compile(r"(\w+ )?(q|questions?|faqs?|query|вопросы?)( \w+)?")
_ANSWER_HEADER = re.compile(r"(\w+ )?(a|answers?|responses?|reply|ответы?)( \w+)?")
_HEADER_WITHIN_ROWS = 20


def faq_pairs(grid: Grid) -> list[Block]:
    """The pairs under a question and an answer column; none if the grid is some other table."""
    columns = _headed_columns(grid) or _bare_columns(grid)
    if not columns:
        return []
    first_row, question, answer = columns
    return [
        Block("pair", row[answer].strip(), place=Place("row", str(number)), question=tidy(row[question]))
        for number, row in enumerate(grid[first_row:], first_row + 1)
        if len(row) > max(question, answer)
        and row[question].strip()
        and row[answer].strip()
        and not _headed_columns([row])
    ]


def table_blocks(grid: Grid, *, headed: bool = False, place: Place | None = None) -> list[Block]:
    """A table inside a document. Each row repeats the column names, so that it makes sense as a quote."""
    if pairs := faq_pairs(grid):
        return [Block("pair", pair.text, place=place, question=pair.question) for pair in pairs]
    rows = [[tidy(cell) for cell in row] for row in grid if any(map(str.strip, row))]
    if len(rows) > 1 and (headed or len(rows[0]) > 2):
        names = rows[0]
        lines = [
            "; ".join(_labelled(names[n] if n < len(names) else "", cell) for n, cell in enumerate(row) if cell)
            for row in rows[1:]
        ]
    else:
        lines = [(": " if len(row) == 2 else "; ").join(cell.rstrip(":") for cell in row if cell) for row in rows]
    sheet = (
        data_sheet(rows) if len(rows) > 2 and len(set(map(len, rows))) == 1 and (headed or len(rows[0]) > 2) else None
    )
    whole = [Block("table", "", place=place, sheet=sheet)] if sheet else []
    return [*(Block("row", line, place=place) for line in lines), *whole]


def _labelled(name: str, cell: str) -> str:
    return f"{name}: {cell}" if name and name != cell else cell


def _headed_columns(grid: Grid) -> tuple[int, int, int] | None:
    for number, row in enumerate(grid[:_HEADER_WITHIN_ROWS], 1):
        names = [" ".join(re.findall(r"[^\W_]+", cell.casefold())) if len(cell) < 40 else "" for cell in row]
        question, answer = _column(names, _QUESTION_HEADER), _column(names, _ANSWER_HEADER)
        if question is not None and answer is not None and question != answer and "?" not in row[question]:
            return number, question, answer
    return None


def _column(names: list[str], header: re.Pattern[str]) -> int | None:
    """The plainest match: "question" before "question text" before "question id"."""
    found = [n for n, name in enumerate(names) if header.fullmatch(name)]
    return min(found, key=lambda n: (" " in names[n], not re.search("text|текст", names[n])), default=None)


def _bare_columns(grid: Grid) -> tuple[int, int, int] | None:
    """Two columns with no header, the first made of questions."""
    rows = [row for row in grid if sum(bool(cell.strip()) for cell in row) == 2]
    if not rows or len(rows) < sum(any(row) for row in grid) / 2:
        return None
    question, answer = (n for n, cell in enumerate(rows[0]) if cell.strip())
    asked = [row for row in rows if len(row) > answer and row[question].strip().endswith("?")]
    return (grid.index(asked[0]), question, answer) if 2 * len(asked) > len(rows) else None
