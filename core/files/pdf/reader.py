"""A PDF, with headings told by their type and running headers left out."""

import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.answers import Place
from core.errors import UnreadableFileError
from core.files.blocks import UNRANKED, Block
from core.files.layout.reading import table_blocks
from core.files.lines import Line, line_blocks
from core.files.pdf.columns import flows
from core.files.pdf.pieces import BROKEN, Piece, Printed, page_pieces, printed_lines
from core.files.pdf.ruled_rows import with_whole_rows
from core.files.pdf.tables import Run, grid_of, runs
from core.files.perception import Perception
from core.files.scans import scanned_lines
from core.text.packs import pattern

_STAMP_CHARACTERS = 60
_SCAN_PIXELS = 2200
# PDFium is not safe in two threads at once.
_pdfium = threading.Lock()


def read_pdf(path: Path, perception: Perception) -> list[Block]:
    try:
        with _pdfium, closing(pdfium.PdfDocument(path)) as document:
            perception.check(len(document), 0)
            pages = _without_running_lines([with_whole_rows(*page_pieces(page)) for page in document])
            scanned = [number for number, page in enumerate(pages) if _is_scan(document, number, page)]
            perception.check(len(pages), len(scanned))
            scans = {number + 1: _scanned_page(document, number, perception) for number in scanned}
    except pdfium.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise UnreadableFileError("it is protected by a password" if locked else "it is damaged or not a PDF") from None
    sizes: Counter[float] = Counter()
    for piece in (piece for page in pages for piece in page):
        sizes[piece.size] += len(piece.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    larger = sorted((size for size in sizes if size > 1.12 * body), reverse=True)
    levels = {size: min(rank, UNRANKED - 1) for rank, size in enumerate(larger, 1)}
    found: list[Run] = []
    for number, page in enumerate(pages, 1):
        on_page = [] if scans.get(number) else [run for flow in flows(page) for run in runs(flow, number, body)]
        found += _after_continued_table(found, on_page)
    parts = [(run.pages[0], list(_lines(run, levels))) for run in found] + list(scans.items())
    blocks = line_blocks([line for _, lines in sorted(parts, key=lambda part: part[0]) for line in lines])
    return [replace(block, text=re.sub(f"{BROKEN} ?", "", block.text)) for block in blocks]


def _is_scan(document: pdfium.PdfDocument, number: int, printed: list[Piece]) -> bool:
    """A picture over much of the page, and no more text than a scanner's stamp or a page number."""
    if sum(len(piece.text) for piece in printed) > _STAMP_CHARACTERS:
        return False
    with closing(document[number]) as page:
        pictures = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
        return area > (page.get_width() * page.get_height() / 3 if printed else 0)


def _scanned_page(document: pdfium.PdfDocument, number: int, perception: Perception) -> list[Line]:
    with closing(document[number]) as page:
        image = page.render(scale=_SCAN_PIXELS / max(page.get_size())).to_pil().convert("RGB")
    return scanned_lines(perception.ocr.read(image), Place("page", str(number + 1)))


def _without_running_lines(pages: list[list[Piece]]) -> list[list[Piece]]:
    def look(piece: Piece) -> tuple[str, int]:
        # A heading such as "Room 2" differs by a number from page to page too, but is bold.
        return piece.text if piece.is_bold else re.sub(r"\d+", "#", piece.text), round(piece.baseline)

    def is_page_number(piece: Piece, margin: list[Piece]) -> bool:
        return piece.text.isdecimal() and sum(other.baseline == piece.baseline for other in margin) == 1

    margins = [list(_in_margins(page)) for page in pages]
    seen = Counter(found for margin in margins for found in set(map(look, margin)))
    running = [
        {piece.order for piece in margin if is_page_number(piece, margin) or seen[look(piece)] > max(1, len(pages) / 2)}
        for margin in margins
    ]
    # A page may hold nothing but a line at its top.
    return [
        [piece for piece in page if piece.order not in orders] or page
        for page, orders in zip(pages, running, strict=True)
    ]


def _in_margins(page: list[Piece]) -> Iterator[Piece]:
    """Not the rows of a table that reaches there, nor its repeated header."""
    rows = [line for line in printed_lines(page) if len(line.pieces) > 1]
    in_tables = [
        line
        for number, line in enumerate(rows)
        if any(
            other is not line and max(other.drop_to(line), line.drop_to(other)) < 3 * line.size
            for other in rows[max(0, number - 1) : number + 2]
        )
    ]
    return (
        piece
        for piece in page
        if piece.in_margin and all(abs(piece.baseline - line.baseline) > 0.5 * line.size for line in in_tables)
    )


def _after_continued_table(earlier: list[Run], page: list[Run]) -> list[Run]:
    """A table at the top of the page joins the one that ended the page before. The rest is returned."""

    def is_aside(run: Run) -> bool:
        texts = [line.text for line in run.lines]
        before = {line.text for other in earlier[-3:] if other is not run for line in other.lines}
        is_furniture = pattern("layout.continued").search
        return not run.is_table and len(texts) < 3 and all(text in before or is_furniture(text) for text in texts)

    if not earlier or not page:
        return page
    last = (
        -2
        if len(earlier) > 1 and (is_aside(earlier[-1]) or len(earlier[-1].lines) == 1) and not earlier[-1].is_table
        else -1
    )
    first = int(len(page) > 1 and is_aside(page[0]))
    if earlier[last].pages[-1] != page[0].pages[0] - 1 or not earlier[last].takes(page[first]):
        return page
    earlier[last].lines += page[first].lines
    earlier[last].pages += page[first].pages
    return page[first + 1 :]


def _lines(run: Run, levels: dict[float, int]) -> Iterator[Line]:
    if run.is_table and len(run.lines) > 1:
        grid, pages = grid_of(run)
        blocks = table_blocks(grid, lambda number: Place("page", str(pages[number - 1])))
        yield from (Line(block.text, False, True, place=block.place, block=block) for block in blocks)
    else:
        yield from _prose(run.lines, run.pages[0], levels)


def _prose(page: list[Printed], number: int, levels: dict[float, int]) -> Iterator[Line]:
    texts = [line.text for line in page]
    for position, (line, text) in enumerate(zip(page, texts, strict=True)):
        nearby = max(map(len, texts[max(0, position - 4) : position + 5]))
        drop = page[position - 1].drop_to(line) if position else math.inf
        level = levels.get(line.size) or (UNRANKED if line.is_bold else 0)
        is_heading = len(text) < 150 and not text.endswith((".", ",", ":"))
        yield Line(
            text,
            fills_width=len(text) > max(30, 0.75 * nearby),
            after_gap=drop > 1.65 * line.size and not text[0].islower(),
            heading_level=level if is_heading else 0,
            place=Place("page", str(number)),
        )
