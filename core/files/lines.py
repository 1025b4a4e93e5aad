"""Blocks from lines of text, for formats that keep no structure: plain text and PDF."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.answers import Place
from core.files.blocks import BULLET, UNRANKED, Block
from core.text.packs import pattern

_BULLET = re.compile(r"[•◦▪■●○‣·\uf0b7\uf0a7]\s*|[-*–]\s+")
_NUMBERED = re.compile(r"\d{1,2}[.)]\s|[^\W\d]\)\s")
_FIELD = re.compile(r"\w+(?: \w+){0,2}: ")
_ENDINGS = tuple('.!?:;,…"”»)。')
_LONGEST_HEADING, _HEADING_WORDS = 60, 5


@dataclass(frozen=True)
class Line:
    text: str
    fills_width: bool  # long enough that the next line may be its wrapped rest
    after_gap: bool
    heading_level: int = 0
    place: Place | None = None
    block: Block | None = None  # of a table, already made


def line_blocks(lines: Sequence[Line]) -> list[Block]:
    blocks: list[Block] = []
    for number, line in enumerate(lines):
        if line.block:
            blocks.append(line.block)
        elif blocks and not lines[number - 1].block and _continues(blocks[-1], lines[number - 1], line):
            last = blocks[-1]
            joint = "" if re.search(r"\w-$", last.text) else " "
            blocks[-1] = replace(last, text=last.text + joint + line.text)
        elif line.heading_level:
            blocks.append(Block("heading", line.text, line.heading_level, line.place))
        elif bullet := _BULLET.match(line.text):
            blocks.append(Block("item", BULLET + line.text[bullet.end() :], place=line.place))
        else:
            blocks.append(Block("item" if _NUMBERED.match(line.text) else "paragraph", line.text, place=line.place))
    following = [*blocks[1:], None]
    return [
        replace(block, kind="heading", level=UNRANKED) if after and _looks_like_heading(block, after) else block
        for block, after in zip(blocks, following, strict=False)
    ]


def _continues(block: Block, previous: Line, line: Line) -> bool:
    if line.after_gap or line.heading_level != previous.heading_level or line.place != previous.place:
        return False
    if any(start.match(line.text) for start in (_BULLET, _NUMBERED, pattern("layout.faq_label"))):
        return False
    if block.kind == "heading" or line.text[0].islower() or line.text[0] in "⁄,;)":
        return True
    if _FIELD.match(line.text) and _FIELD.match(previous.text):
        return False
    is_question = previous.text.endswith("?") and ". " not in block.text
    return previous.fills_width and not is_question


def _looks_like_heading(block: Block, after: Block) -> bool:
    """A short line with no full stop, before something that is not just another such line."""

    def is_bare(text: str) -> bool:
        return (
            len(text) <= _LONGEST_HEADING
            and not text.endswith(_ENDINGS)
            and not re.search(r"[\d:@]", text)
            and (len(text.split()) <= _HEADING_WORDS or text.istitle() or text.isupper())
        )

    follows_text = after.kind in ("item", "row") or (after.kind == "paragraph" and not is_bare(after.text))
    return block.kind == "paragraph" and is_bare(block.text) and block.text[0].isupper() and follows_text
