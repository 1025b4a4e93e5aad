"""A PDF, with headings told by their type and running headers left out."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.answers import Place
from core.errors import UnreadableFileError
from core.files.blocks import UNRANKED, Block, tidy
from core.files.lines import Line, line_blocks
from core.files.pdf_tables import Cell, aligned, cells
from core.files.perception import Perception
from core.files.scans import scanned_lines
from core.files.tables import table_blocks

_STAMP_CHARACTERS = 60
_SCAN_PIXELS = 2200
# PDFium is not safe in two threads at once.
_pdfium = threading.Lock()


@dataclass(frozen=True)
class _Printed:
    text: str
    size: float
    bold: bool
    top: float
    bottom: float
    in_margin: bool
    cells: list[Cell]


def read_pdf(path: Path, perception: Perception) -> list[Block]:
    try:
        with _pdfium, closing(pdfium.PdfDocument(path)) as document:
            perception.check(len(document), 0)
            pages = _without_running_lines([list(_printed_lines(page)) for page in document])
            scanned = [number for number, page in enumerate(pages) if _is_scan(document, number, page)]
            perception.check(len(pages), len(scanned))
            scans = {number + 1: _scanned_page(document, number, perception) for number in scanned}
    except pdfium.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise UnreadableFileError("it is protected by a password" if locked else "it is damaged or not a PDF") from None
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    larger = sorted((size for size in sizes if size > 1.12 * body), reverse=True)
    levels = {size: min(rank, UNRANKED - 1) for rank, size in enumerate(larger, 1)}
    return line_blocks(
        [line for number, page in enumerate(pages, 1) for line in scans.get(number) or _lines(page, number, levels)]
    )


def _is_scan(document: pdfium.PdfDocument, number: int, printed: list[_Printed]) -> bool:
    """A picture over much of the page, and no more text than a scanner's stamp or a page number."""
    if sum(len(line.text) for line in printed) > _STAMP_CHARACTERS:
        return False
    with closing(document[number]) as page:
        pictures = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
        return area > (page.get_width() * page.get_height() / 3 if printed else 0)


def _scanned_page(document: pdfium.PdfDocument, number: int, perception: Perception) -> list[Line]:
    with closing(document[number]) as page:
        image = page.render(scale=_SCAN_PIXELS / max(page.get_size())).to_pil().convert("RGB")
    return scanned_lines(perception.ocr.read(image), Place("page", str(number + 1)))


def _printed_lines(page: pdfium.PdfPage) -> Iterator[_Printed]:
    with closing(page), closing(page.get_textpage()) as text:
        height = page.get_height()
        for found in re.finditer(r"\S[^\r\n]*", text.get_text_range()):
            letters = [letter.start() for letter in re.finditer(r"\w", found[0])]
            if not letters:
                continue
            ends = [raw.FPDFText_GetCharIndexFromTextIndex(text, found.start() + letters[n]) for n in (0, -1)]
            first, last = (text.get_charbox(index, loose=True) for index in ends)
            size = min(_font_size(text, index) for index in ends)
            bold = all(_is_bold(text, index) for index in ends)
            in_margin = not 0.1 * height < first[1] < 0.9 * height
            yield _Printed(tidy(found[0]), size, bold, first[1], last[1], in_margin, cells(text, found, size))


def _font_size(text: pdfium.PdfTextPage, index: int) -> float:
    # Many producers set every font at size 1 and scale it by the matrix.
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    return round(raw.FPDFText_GetFontSize(text, index) * abs(complex(matrix.c, matrix.d)), 1)


def _is_bold(text: pdfium.PdfTextPage, index: int) -> bool:
    drawn = text.get_textobj(index)
    return drawn is not None and "bold" in drawn.get_font().get_base_name().lower()


def _without_running_lines(pages: list[list[_Printed]]) -> list[list[_Printed]]:
    def pattern(line: _Printed) -> tuple[str, int]:
        # A heading such as "Room 2" differs by a number from page to page too, but is bold.
        return line.text if line.bold else re.sub(r"\d+", "#", line.text), round(line.top)

    seen = Counter(found for page in pages for found in {pattern(line) for line in page if line.in_margin})

    def is_running(line: _Printed) -> bool:
        return line.in_margin and (line.text.isdecimal() or seen[pattern(line)] > max(1, len(pages) / 2))

    # A page may hold nothing but a line at its top.
    return [[line for line in page if not is_running(line)] or page for page in pages]


def _lines(page: list[_Printed], number: int, levels: dict[float, int]) -> Iterator[Line]:
    for has_columns, group in groupby(page, key=lambda line: len(line.cells) > 1):
        run = list(group)
        if has_columns and len(run) > 1:
            rows = table_blocks(aligned([line.cells for line in run]), headed=run[0].bold and not run[1].bold)
            place = Place("page", str(number))
            yield from (
                Line(f"{row.question} {row.text}".strip(), False, True, place=place, is_row=True, sheet=row.sheet)
                for row in rows
            )
        else:
            yield from _prose(run, number, levels)


def _prose(page: list[_Printed], number: int, levels: dict[float, int]) -> Iterator[Line]:
    for position, line in enumerate(page):
        nearby = max(len(other.text) for other in page[max(0, position - 4) : position + 5])
        drop = page[position - 1].bottom - line.top if position else 0
        level = levels.get(line.size) or (UNRANKED if line.bold else 0)
        is_heading = len(line.text) < 150 and not line.text.endswith((".", ",", ":"))
        yield Line(
            line.text,
            fills_width=len(line.text) > max(30, 0.75 * nearby),
            after_gap=drop > 1.65 * line.size and not line.text[0].islower(),
            heading_level=level if is_heading else 0,
            place=Place("page", str(number)),
        )
