"""Pictures of text."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from core.answers import Place
from core.files.blocks import Block
from core.files.lines import Line, line_blocks
from core.files.perception import Perception
from core.media.images import decode_image, page_count
from core.media.layout import Row


def read_picture(path: Path, perception: Perception) -> list[Block]:
    data = path.read_bytes()
    pages = page_count(data)
    perception.check(pages, pages)
    places = [Place("page", str(number + 1)) if pages > 1 else None for number in range(pages)]
    read = (scanned_lines(perception.ocr.read(decode_image(data, n)), place) for n, place in enumerate(places))
    return line_blocks([line for page in read for line in page])


def scanned_lines(rows: Sequence[Row], place: Place | None) -> list[Line]:
    lines, usual = [], median([row.height for row in rows] or [0])
    for position, row in enumerate(rows):
        nearby = max(len(other.text) for other in rows[max(0, position - 4) : position + 5])
        drop = abs(row.middle - rows[position - 1].middle) if position else 0
        is_listed = len(row.pieces) > 1 and len(row.pieces[0].text) > 2 and len(row.text) < 80
        listed = f"{row.pieces[0].text.rstrip(':')}: {'; '.join(piece.text for piece in row.pieces[1:])}"
        lines.append(
            Line(
                row.text,
                fills_width=len(row.text) > max(30, 0.75 * nearby),
                after_gap=drop > 1.7 * row.height and not row.text[0].islower(),
                heading_level=int(row.height > 1.4 * usual and not row.text.endswith((".", ",", ":"))),
                place=place,
                block=Block("row", listed, place=place) if is_listed else None,
            )
        )
    return lines
