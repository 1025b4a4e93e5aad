"""The lines that are drawn on a page, such as a table's borders."""

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_THICKEST = 3  # points. A wider shape is a background, which may lie behind each line of one cell
_SHORTEST = 6
_MOST_EDGES = 20_000  # a map or a chart may have millions


class Rule(NamedTuple):
    at: float  # its height if it runs across, else its distance from the left
    start: float
    end: float


class Rules(NamedTuple):
    across: list[Rule]
    down: list[Rule]


def page_rules(page: pdfium.PdfPage, angle: complex) -> Rules:
    """As they stand to text at that angle."""
    edges = [(one / angle, other / angle) for one, other in islice(_edges(page), _MOST_EDGES)]
    across = _joined(Rule(a.imag, *sorted((a.real, b.real))) for a, b in edges if abs(a.imag - b.imag) < 1)
    down = _joined(Rule(a.real, *sorted((a.imag, b.imag))) for a, b in edges if abs(a.real - b.real) < 1)
    return Rules([*across, *_open_ends(across, down)], down)


def _open_ends(across: Sequence[Rule], down: Sequence[Rule]) -> Iterator[Rule]:
    """Where a page cuts a row in two, the borders of its columns end with none across them."""
    drawn = {rule.at + off for rule in across for off in range(-_THICKEST, _THICKEST + 1)}
    ends = sorted((round(end), rule.at) for rule in down for end in (rule.start, rule.end))
    for height, level in groupby(ends, key=lambda end: end[0]):
        if len(walls := [at for _, at in level]) > 2 and height not in drawn:
            yield Rule(height, walls[0], walls[-1])


def _edges(page: pdfium.PdfPage) -> Iterator[tuple[complex, complex]]:
    fill, stroke, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        raw.FPDFPath_GetDrawMode(path, fill, stroke)
        left, bottom, right, top = path.get_bounds()
        if stroke.value:
            matrix, last = path.get_matrix(), 0j
            for segment in (raw.FPDFPath_GetPathSegment(path, n) for n in range(raw.FPDFPath_CountSegments(path))):
                raw.FPDFPathSegment_GetPoint(segment, x, y)
                point = complex(*matrix.on_point(x.value, y.value))
                if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
                    yield last, point
                last = point
        elif fill.value and top - bottom < _THICKEST:  # Word and browsers draw a border as a thin box
            yield complex(left, top), complex(right, top)
        elif fill.value and right - left < _THICKEST:
            yield complex(left, bottom), complex(left, top)


def _joined(parts: Iterable[Rule]) -> list[Rule]:
    """A border is often drawn one cell at a time."""
    rules: list[Rule] = []
    for at, level in groupby(sorted(Rule(round(at), *ends) for at, *ends in parts), key=lambda part: part.at):
        for part in level:
            if rules and rules[-1].at == at and part.start <= rules[-1].end + _THICKEST:
                rules[-1] = rules[-1]._replace(end=max(part.end, rules[-1].end))
            else:
                rules.append(part)
    return [rule for rule in rules if rule.end - rule.start >= _SHORTEST]
