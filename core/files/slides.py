"""PowerPoint. Hidden slides and shapes, and speaker notes are left out: the audience never saw them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from core.answers import Place
from core.files.blocks import BULLET, Block, tidy, with_link
from core.files.layout.grid import Grid, Merge
from core.files.layout.reading import table_blocks


def read_slides(path: Path) -> list[Block]:
    blocks = []
    for number, slide in enumerate(Presentation(str(path)).slides, 1):
        if slide.element.get("show") != "0":
            place, title = Place("slide", str(number)), slide.shapes.title
            blocks.append(Block("heading", tidy(title.text) if title is not None else "", 1, place))
            blocks += _shape_blocks([shape for shape in slide.shapes if shape != title], place)
    return blocks


def _shape_blocks(shapes: Any, place: Place) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.element.xpath("./*/p:cNvPr[@hidden='1']"):
            continue
        if isinstance(shape, GroupShape):
            yield from _shape_blocks(shape.shapes, place)
        elif getattr(shape, "has_table", False):
            yield from table_blocks(_grid(shape.table), lambda _: place)
        elif shape.has_text_frame:
            lines = [line for paragraph in shape.text_frame.paragraphs if (line := _text(paragraph))]
            for line in lines:
                if len(lines) > 1 and not line.endswith(":"):
                    yield Block("item", BULLET + line, place=place)
                else:
                    yield Block("paragraph", line, place=place)


def _text(paragraph: Any) -> str:
    text = paragraph.text
    for run in paragraph.runs:
        text = text.replace(run.text, with_link(run.text, run.hyperlink.address or ""), 1)
    return tidy(text)


def _grid(table: Any) -> Grid:
    rows = [list(row.cells) for row in table.rows]
    merges = [
        Merge(range(top, top + cell.span_height), range(left, left + cell.span_width))
        for top, row in enumerate(rows)
        for left, cell in enumerate(row)
        if cell.is_merge_origin
    ]
    texts = [[" ".join(map(_text, cell.text_frame.paragraphs)) for cell in row] for row in rows]
    return Grid([*texts], merges, {0} if table.first_row else set())
