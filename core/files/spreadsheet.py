"""Writing CSV whose cells stay text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

# Text that already has apostrophes before a formula gets one more, so that the escape can be taken off exactly.
_FORMULA = re.compile(r"'*(?:\s*[=+@-]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """With a byte-order mark, without which Excel takes UTF-8 for something else."""
    yield "\ufeff"
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(_inert("" if cell is None else str(cell)) for cell in row)
        yield line.getvalue()


def as_written(cell: str) -> str:
    """A cell without the apostrophe that kept it from running as a formula."""
    return cell[1:] if cell.startswith("'") and _inert(cell[1:]) == cell else cell


def _inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell
