"""Tables in a PDF, which has only lines of text with wide gaps in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_GAP_IN_EMS = 1.1  # justified prose stays well below it
_MARKER = re.compile(r"\W|\d{1,2}[.)]|\w\)")


@dataclass(frozen=True)
class Cell:
    text: str
    left: float
    right: float


def cells(page: pdfium.PdfTextPage, line: re.Match[str], size: float) -> list[Cell]:
    found: list[Cell] = []
    for word in re.finditer(r"\S+", line[0]):
        first, last = (
            raw.FPDFText_GetCharIndexFromTextIndex(page, line.start() + n) for n in (word.start(), word.end() - 1)
        )
        left, right = page.get_charbox(first)[0], page.get_charbox(last)[2]
        if found and (
            left - found[-1].right < _GAP_IN_EMS * size or (len(found) == 1 and _MARKER.fullmatch(found[0].text))
        ):
            found[-1] = Cell(f"{found[-1].text} {word[0]}", found[-1].left, right)
        else:
            found.append(Cell(word[0], left, right))
    return found


def aligned(rows: Sequence[Sequence[Cell]]) -> list[list[str]]:
    """Each cell under the column of the fullest row that it overlaps most, so that empty cells shift nothing."""
    columns = max(rows, key=len)
    grid = [[""] * len(columns) for _ in rows]
    for placed, row in zip(grid, rows, strict=True):
        for cell in row:
            overlaps = [min(cell.right, column.right) - max(cell.left, column.left) for column in columns]
            number = overlaps.index(max(overlaps))
            placed[number] = f"{placed[number]} {cell.text}".strip()
    return grid
