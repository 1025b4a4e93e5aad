"""Plain text. Lines whose cells are parted by tabs or bars are a table."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from core.files.blocks import Block, tidy
from core.files.decoding import read_text
from core.files.layout.grid import Grid
from core.files.layout.reading import table_blocks
from core.files.lines import Line, line_blocks

_WRAPPED_WIDTHS = range(55, 121)
_ROW = re.compile(r"\s*\|.*\||(?!\s*(?:\W|\w{1,2}[.)])\t).*\S\t|\t+\S.*\t")


def read_plain(path: Path) -> list[Block]:
    return text_blocks(read_text(path))


def text_blocks(text: str) -> list[Block]:
    lines: list[Line] = []
    for has_cells, group in groupby(text.splitlines(), key=lambda line: bool(_ROW.match(line))):
        run = list(group)
        if has_cells and len(run) > 1:
            rows = [row.split("\t") if "\t" in row else row.strip().strip("|").split("|") for row in run]
            blocks = table_blocks(Grid([row for row in rows if re.search(r"[^\s:+=-]", "".join(row))]))
            lines += [Line(block.text, False, True, block=block) for block in blocks]
        else:
            lines += _prose(run)
    return line_blocks(lines)


def _prose(texts: Iterable[str]) -> list[Line]:
    lines: list[Line] = []
    after_gap = True
    for text in map(tidy, texts):
        if re.fullmatch(r"[=\-_*]{3,}", text):
            if lines and not after_gap and lines[-1].after_gap:
                lines[-1] = replace(lines[-1], heading_level=1 if text[0] == "=" else 2)
            text = ""
        elif marks := re.match(r"(#{1,6}) ", text):
            lines.append(Line(text[marks.end() :], False, True, len(marks[1])))
        elif text:
            lines.append(Line(text, len(text) in _WRAPPED_WIDTHS, after_gap))
        after_gap = not text
    return lines
