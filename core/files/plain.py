import re
from dataclasses import replace
from pathlib import Path

from core.files.blocks import Block, tidy
from core.files.decoding import read_text
from core.files.lines import Line, line_blocks

_WRAPPED_WIDTHS = range(55, 121)


def read_plain(path: Path) -> list[Block]:
    lines: list[Line] = []
    after_gap = True
    for text in map(tidy, read_text(path).splitlines()):
        if re.fullmatch(r"[=\-_*]{3,}", text):
            if lines and not after_gap and lines[-1].after_gap:
                lines[-1] = replace(lines[-1], heading_level=1 if text[0] == "=" else 2)
            text = ""
        elif marks := re.match(r"(#{1,6}) ", text):
            lines.append(Line(text[marks.end() :], False, True, len(marks[1])))
        elif text:
            lines.append(Line(text, len(text) in _WRAPPED_WIDTHS, after_gap))
        after_gap = not text
    return line_blocks(lines)
