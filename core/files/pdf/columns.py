"""Columns of text, put in reading order however they were drawn. A table's columns are left side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import inf
from statistics import median

from core.files.pdf.pieces import Piece, Printed, printed_lines

_NARROWEST = 60  # points
_SLACK = 3
_BAND_GAP_IN_EMS = 2.4
_MOST_GUTTERS = 8

_Sides = tuple[list[Piece], list[Piece]]


def flows(pieces: Sequence[Piece]) -> list[list[Printed]]:
    """Each is read from its top to its foot before the next."""
    lines = printed_lines(pieces)
    choices = {gutter: list(_parted(lines, gutter)) for gutter in _gutters(pieces)}

    def text_beside(gutter: float) -> int:
        """The page's own gutter has more than one of a table inside a column."""
        columns = [part for part in choices[gutter] if all(piece.left >= gutter for piece in part)]
        return sum(len(piece.text) for part in columns for piece in part) if len(choices[gutter]) > 1 else 0

    parts = choices[max(choices, key=text_beside)] if choices else []
    if len(parts) > 1:
        return [flow for part in parts for flow in flows(part)]
    return [lines] if lines else []


def _gutters(pieces: Sequence[Piece]) -> list[float]:
    """Where a column may begin: several pieces do, well right of the margin."""
    margin = min((piece.left for piece in pieces), default=0)
    starts = Counter(round(piece.left / _SLACK) for piece in pieces if piece.left > margin + _NARROWEST)
    return sorted((start - 1) * _SLACK for start, count in starts.most_common(_MOST_GUTTERS) if count > 1)


def _parted(lines: Sequence[Printed], gutter: float) -> Iterator[list[Piece]]:
    def crosses(line: Printed) -> bool:
        left, right = ({piece.ceiling for piece in side if piece.ceiling} for side in _sides([line], gutter))
        return bool(left & right) or any(piece.left < gutter < piece.right for piece in line.pieces)

    plain: list[Piece] = []
    for is_across, run in groupby(lines, crosses):
        for has_columns, band in [(False, list(run))] if is_across else _bands(list(run), gutter):
            if has_columns:
                yield from filter(None, [plain, *_in_order(_sides(band, gutter))])
                plain = []
            else:
                plain += [piece for line in band for piece in line.pieces]
    yield from filter(None, [plain])


def _bands(run: list[Printed], gutter: float) -> Iterator[tuple[bool, list[Printed]]]:
    """Columns may end above a table that leaves the same gutter free."""
    sides = _sides(run, gutter)
    if _is_drawn_apart(sides) and _are_columns(sides):
        yield True, run
        return
    bands = [[run[0]]]
    for above, line in pairwise(run):
        if above.baseline - line.baseline > _BAND_GAP_IN_EMS * line.size:
            bands.append([])
        bands[-1].append(line)
    are_columns = [_are_columns(_sides(band, gutter)) for band in bands]
    if any(are_columns) or not _are_columns(sides):
        for has_columns, group in groupby(zip(are_columns, bands, strict=True), key=lambda pair: pair[0]):
            yield has_columns, [line for _, band in group for line in band]
    else:
        yield True, run


def _sides(lines: Sequence[Printed], gutter: float) -> _Sides:
    pieces = [piece for line in lines for piece in line.pieces]
    return [piece for piece in pieces if piece.left < gutter], [piece for piece in pieces if piece.left >= gutter]


def _in_order(sides: _Sides) -> list[list[Piece]]:
    """A caption under the first column, drawn last, does not cut the sentence that runs on into the second."""
    left, right = sides
    middle = median(piece.order for piece in right)
    foot = min((piece.baseline for piece in left if piece.order < middle), default=-inf)
    foot = foot if _is_drawn_apart(sides) else -inf
    return [[one for one in left if one.baseline >= foot], right, [one for one in left if one.baseline < foot]]


def _is_drawn_apart(sides: _Sides) -> bool:
    """One side's text and then the other's, whenever their captions and labels were drawn."""
    lengths, left_first = [0, 0], 0
    for _, side, length in sorted((one.order, n, len(one.text)) for n, pieces in enumerate(sides) for one in pieces):
        lengths[side] += length
        left_first += side * length * lengths[0]
    return all(lengths) and abs(left_first / (lengths[0] * lengths[1]) - 0.5) > 0.42


def _abreast(sides: _Sides) -> _Sides:
    """Without the short lines above and below, which say nothing of what stands side by side."""
    if not all(sides):
        return sides
    top = min(max(piece.baseline + piece.size for piece in side) for side in sides)
    foot = max(min(piece.baseline - piece.size for piece in side) for side in sides)
    left, right = ([piece for piece in side if foot <= piece.baseline <= top] for side in sides)
    return left, right


def _are_columns(sides: _Sides) -> bool:
    sides = _abreast(sides)
    left, right = map(printed_lines, sides)
    if min(len(left), len(right)) < 2:
        return False
    if _is_drawn_apart(sides):
        shorter, longer = sorted((left, right), key=len)
        is_level = sum(_is_level(line, longer) for line in shorter) >= 0.8 * len(shorter)
        return not is_level or (_is_a_block(left) and _is_a_block(right))
    if not (_is_prose(left) and _is_prose(right)):
        return False
    # The cells of a row begin together, and the paragraphs of two columns seldom do.
    starts = [_starts(side) for side in (left, right)]
    together = sum(_is_level(line, starts[1]) for line in starts[0])
    return together < 2 or together < 0.8 * max(map(len, starts))


def _is_level(line: Printed, others: Sequence[Printed]) -> bool:
    return any(abs(line.baseline - other.baseline) < 0.3 * line.size for other in others)


def _is_a_block(lines: Sequence[Printed]) -> bool:
    """Sentences, or a table of its own that was drawn row by row, and not one column of a table."""
    rows = [line.pieces for line in lines if len(line.pieces) > 1]
    is_a_table = 2 * len(rows) > len(lines) and all(row[1].order == row[0].order + 1 for row in rows)
    return is_a_table or median(len(line.pieces[0].text.split()) for line in lines) >= 4


def _is_prose(lines: Sequence[Printed]) -> bool:
    """Sentences run on from line to line."""
    texts = [line.pieces[0].text for line in lines]
    wrapped = sum(text[0].islower() and not above.endswith((".", "!", "?")) for above, text in pairwise(texts))
    return median(len(text.split()) for text in texts) >= 3 and wrapped >= 0.3 * (len(texts) - 1)


def _starts(lines: Sequence[Printed]) -> list[Printed]:
    return [line for line in lines[1:] if not line.text[0].islower()]
