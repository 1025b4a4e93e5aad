"""Text that was read off a picture, with where it stood."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

_LINE_OF_PROSE = 25  # characters
_LINES_IN_A_COLUMN = 5


@dataclass(frozen=True)
class Piece:
    text: str
    left: float
    right: float
    middle: float  # from the top, with the page's tilt taken out
    height: float


@dataclass(frozen=True)
class Row:
    """Pieces side by side, such as a label and its value."""

    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def middle(self) -> float:
        return median(piece.middle for piece in self.pieces)

    @property
    def height(self) -> float:
        return median(piece.height for piece in self.pieces)


def in_rows(pieces: Sequence[Piece]) -> list[Row]:
    """In reading order. Columns of prose are read one after another, and a table across."""
    if gutter := _gutter(pieces):
        return [
            *in_rows([piece for piece in pieces if piece.left < gutter]),
            *in_rows([piece for piece in pieces if piece.left >= gutter]),
        ]
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and _is_beside(piece, rows[-1]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [Row(tuple(sorted(row, key=lambda piece: piece.left))) for row in rows]


def with_labels_beside(rows: Sequence[Row]) -> list[Row]:
    """A row of labels over a row of values, as on a ticket, becomes one row for each pair."""
    for number, (labels, below) in enumerate(pairwise(rows)):
        is_heading = len(labels.pieces) == len(below.pieces) > 1 and not re.search(r"[\d:]", labels.text)
        pairs = list(zip(labels.pieces, below.pieces, strict=False))
        is_over = all(label.left < value.right and value.left < label.right for label, value in pairs)
        has_more_rows = any(
            len(row.pieces) == len(pairs) and row.text[-1].isdigit() for row in rows[number + 2 : number + 3]
        )
        if is_heading and is_over and re.search(r"\d", below.text) and not (has_more_rows and "." in below.text):
            return [*rows[:number], *map(Row, pairs), *with_labels_beside(rows[number + 2 :])]
    return list(rows)


def _is_beside(piece: Piece, row: list[Piece]) -> bool:
    is_level = piece.middle - row[0].middle < 0.55 * max(piece.height, row[0].height)
    overlap = max(min(piece.right, other.right) - max(piece.left, other.left) for other in row)
    return is_level and overlap < piece.height


def _gutter(pieces: Sequence[Piece]) -> float | None:
    prose = [piece for piece in pieces if len(piece.text) > _LINE_OF_PROSE]
    for edge in sorted(piece.left - piece.height / 2 for piece in prose):
        left, right = (
            sum(piece.right < edge + piece.height for piece in prose),
            sum(piece.left >= edge for piece in prose),
        )
        if min(left, right) >= max(_LINES_IN_A_COLUMN, len(prose) - left - right):
            return edge
    return None
