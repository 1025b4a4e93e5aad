"""A page's text as pieces, which wide gaps part, and as lines of them."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.files.blocks import tidy, with_link
from core.files.pdf.rules import Rule, Rules, page_rules

BROKEN = "\ue001"  # ends the first half of a word that was hyphenated
_GAP_IN_EMS = 1.0  # justified prose stays below it
_MARKER = re.compile(r"[^\w#№%]|\d{1,2}(?:\.\d{1,2})*[.)]|\d{1,2}(?:\.\d{1,2})+|\w\)")
_MARGIN = 0.1  # of the page's height

_Box = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True)
class Piece:
    text: str
    left: float
    right: float
    baseline: float  # upward from the foot of the page, as the text stands
    size: float
    is_bold: bool
    order: int  # in which it was drawn
    in_margin: bool
    is_detached: bool = False  # from the text before it, however near: it begins a table's cell
    ceiling: Rule | None = None  # the border over it, if it is a whole cell of a ruled row
    floor: float = -inf  # the height of the border under that cell
    depth: float = 0  # from the first line of that row down to its last


@dataclass(frozen=True)
class Printed:
    """The pieces that stand level with one another, from the left."""

    pieces: Sequence[Piece]

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def baseline(self) -> float:
        return self.pieces[0].baseline

    @property
    def is_ruled(self) -> bool:
        return all(piece.ceiling for piece in self.pieces)

    def drop_to(self, line: "Printed") -> float:
        return self.baseline - self.pieces[0].depth - line.baseline

    @property
    def size(self) -> float:
        return min(piece.size for piece in self.pieces)

    @property
    def is_bold(self) -> bool:
        return all(piece.is_bold for piece in self.pieces)


def page_pieces(page: pdfium.PdfPage) -> tuple[list[Piece], Rules]:
    """Text at another angle than the rest, such as a watermark or a label up the margin, comes below it all."""
    with closing(page), closing(page.get_textpage()) as text:
        links, height = list(_links(page)), page.get_height()
        lines = [_words(text, line, links, height) for line in re.finditer(r"\S[^\r\n]*", text.get_text_range())]
        usual = Counter(angle for angle, _ in lines).most_common(1)
        rules = page_rules(page, usual[0][0]) if usual else Rules([], [])
    edges = _cell_edges([words for _, words in lines])
    pieces: list[Piece] = []
    for angle, words in lines:
        marked = [replace(word, is_detached=False) if round(word.left) not in edges else word for word in words]
        aside = {} if angle == usual[0][0] else {"baseline": -10.0 * height - 100 * len(pieces), "in_margin": True}
        for piece in _joined(_parted(marked, rules.down)):
            pieces.append(replace(piece, order=len(pieces), **aside))
    return pieces, rules


def _parted(words: Sequence[Piece], down: Sequence[Rule]) -> list[Piece]:
    """A border between two words parts them, however near they are."""
    walls = [rule.at for rule in down if words and rule.start < words[0].baseline < rule.end]
    following = (
        replace(word, is_detached=True) if any(last.right - 0.5 <= at <= word.left + 0.5 for at in walls) else word
        for last, word in pairwise(words)
    )
    return [*words[:1], *following]


def _cell_edges(lines: Sequence[Sequence[Piece]]) -> set[int]:
    """A figure set right almost touches the next cell, but no space is drawn between them, line after line."""
    near = [
        word for words in lines for last, word in pairwise(words) if word.left - last.right < _GAP_IN_EMS * word.size
    ]
    detached = Counter(round(word.left) for words in lines for word in words if word.is_detached)
    # Some programs, such as TeX, draw no spaces at all. Their words seldom stand under one another.
    least = 2 if any(not word.is_detached for word in near) else max(3, len(lines) / 2)
    starts = Counter(round(word.left) for words in lines for word in words)
    return {edge for edge, count in detached.items() if count >= least and count > 0.8 * starts[edge]}


def printed_lines(pieces: Sequence[Piece]) -> list[Printed]:
    """From the top."""
    levels: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.baseline):
        if levels and levels[-1][0].baseline - piece.baseline < 0.45 * max(piece.size, levels[-1][0].size):
            levels[-1].append(piece)
        else:
            levels.append([piece])
    return [Printed(_joined(sorted(level, key=lambda piece: piece.left), with_markers=True)) for level in levels]


def _joined(pieces: Sequence[Piece], *, with_markers: bool = False) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        gap = (piece.left - last.right) / max(last.size, piece.size) if last else 0
        is_marked = with_markers and len(joined) == 1 and len(pieces) == 2 and _MARKER.fullmatch(joined[0].text)
        if last and (is_marked or (gap < _GAP_IN_EMS and piece.left >= last.left and not piece.is_detached)):
            if last.text != piece.text or piece.left > last.left + 2:  # else it is drawn twice, to look bold
                is_bold = piece.is_bold and (last.is_bold or bool(is_marked))
                size = piece.size if is_marked else min(last.size, piece.size) if gap > 0.1 else last.size
                joined[-1] = replace(
                    last, text=f"{last.text} {piece.text}", right=piece.right, is_bold=is_bold, size=size
                )
        else:
            joined.append(piece)
    return joined


def _words(
    text: pdfium.PdfTextPage, line: re.Match[str], links: list[tuple[_Box, str]], height: float
) -> tuple[complex, list[Piece]]:
    """With the line's direction. PDFium's line may run on below, after a hyphen."""
    spans = [word.span() for word in re.finditer(r"[^\s\ufffe\x02]+[\ufffe\x02]?", line[0])]
    ends = [[raw.FPDFText_GetCharIndexFromTextIndex(text, line.start() + n) for n in (a, b - 1)] for a, b in spans]
    boxes = [[text.get_charbox(index, loose=True) for index in pair] for pair in ends]
    targets = [
        next((link for box, link in links if _holds(box, first) or _holds(box, last)), "") for first, last in boxes
    ]
    words: list[Piece] = []
    angle = 1 + 0j
    for number, (span, (start, _), (first, last)) in enumerate(zip(spans, ends, boxes, strict=True)):
        matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(text, start, matrix)
        raw.FPDFText_GetCharOrigin(text, start, x, y)
        direction = complex(matrix.a, matrix.b) / (abs(complex(matrix.a, matrix.b)) or 1)
        angle = complex(round(direction.real, 1), round(direction.imag, 1)) or 1
        across = [(complex(box[n], box[n + 1]) / angle).real for box in (first, last) for n in (0, 2)]
        # Many producers set every font at size 1 and scale it by the matrix.
        size = round(raw.FPDFText_GetFontSize(text, start) * abs(complex(matrix.c, matrix.d)), 1) or 1
        word = tidy(re.sub("[\ufffe\x02]", BROKEN, line[0][slice(*span)]))
        if targets[number] and targets[number + 1 : number + 2] != [targets[number]]:
            word = with_link(word, targets[number])
        baseline, in_margin = (complex(x.value, y.value) / angle).imag, abs(y.value / height - 0.5) > 0.5 - _MARGIN
        if word:
            is_bold, is_detached = _is_bold(text, start), number > 0 and raw.FPDFText_IsGenerated(text, start - 1) == 1
            words.append(Piece(word, min(across), max(across), baseline, size, is_bold, 0, in_margin, is_detached))
    return angle, words


def _is_bold(text: pdfium.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return b"bold" in name.value.lower()


def _links(page: pdfium.PdfPage) -> Iterator[tuple[_Box, str]]:
    position, link, box = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        if (action := raw.FPDFLink_GetAction(link)) and raw.FPDFLink_GetAnnotRect(link, box):
            address = ctypes.create_string_buffer(2048)
            raw.FPDFAction_GetURIPath(page.pdf, action, address, len(address))
            bottom, top = sorted((box.bottom, box.top))
            yield (box.left, bottom, box.right, top), address.value.decode(errors="replace")


def _holds(area: _Box, letter: _Box) -> bool:
    return area[0] <= (letter[0] + letter[2]) / 2 <= area[2] and area[1] <= (letter[1] + letter[3]) / 2 <= area[3]
