"""PowerPoint. Hidden slides and speaker notes are left out: the audience never saw them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from core.answers import Place
from core.files.blocks import BULLET, Block, tidy
from core.files.tables import table_blocks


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
        if isinstance(shape, GroupShape):
            yield from _shape_blocks(shape.shapes, place)
        elif getattr(shape, "has_table", False):
            grid = [[cell.text for cell in row.cells] for row in shape.table.rows]
            yield from table_blocks(grid, headed=shape.table.first_row, place=place)
        elif shape.has_text_frame:
            lines = [line for paragraph in shape.text_frame.paragraphs if (line := tidy(paragraph.text))]
            for line in lines:
                if len(lines) > 1 and not line.endswith(":"):
                    yield Block("item", BULLET + line, place=place)
                else:
                    yield Block("paragraph", line, place=place)
