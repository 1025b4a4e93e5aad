"""The shortest path, by Dijkstra's method, from a list of distances or a square table of them."""

import heapq
import re
from collections import defaultdict
from fractions import Fraction

from core.text import packs
from solver.frame import TOO_LARGE, Message, Parameter, Solution, Task, UnsolvableError, exact, said, shown

_EDGE = re.compile(r"\b(?:([^\W\d]+) ?(->|[-–—]) ?([^\W\d]+)|([^\W\d])([^\W\d])) ?[:=]? ?(\d+(?:\.\d+)?)")
_ENDS = re.compile(rf"\b{said('path_from')} (\w+) {said('path_to')} (\w+)", re.IGNORECASE)
_AVOIDING, _VIA = re.compile(rf"\b{said('avoiding')} (\w+)", re.IGNORECASE), packs.pattern("solver.via")
_NO_STOPS = Message("task_paths_no_stops")
_MOST_PLACES = 50
_REACHED = Message("task_paths_reached")
_NO_WAY = Message("task_paths_no_way")

Roads = dict[str, dict[str, Fraction]]


def _roads(text: str) -> Roads | None:
    roads: Roads = defaultdict(dict)
    for found in (found for found in _EDGE.finditer(text) if found[1] or (found[4] + found[5]).isupper()):
        start, end, length = (found[1] or found[4]).upper(), (found[3] or found[5]).upper(), exact(found[6])
        for one, other in [(start, end), (end, start)][: 1 if found[2] == "->" else 2]:
            roads[one][other] = min(length, roads[one].get(other, length))
    rows = [cells for line in text.upper().splitlines() if (cells := re.findall(r"[^\s|,;]+", line))]
    header = next(
        (
            cells
            for cells in rows
            if sum(row[0] in cells and len(row) == len(cells) + 1 for row in rows) == len(cells) > 1
        ),
        [],
    )
    for start, *cells in (row for row in rows if row[0] in header and len(row) == len(header) + 1):
        roads[start] = {
            end: exact(cell)
            for end, cell in zip(header, cells, strict=True)
            if re.fullmatch(r"[1-9]\d*(\.\d+)?|0\.\d+", cell)
        }
    return roads or None


def _open_roads(text: str) -> Roads | None:
    if _VIA.search(text) and _roads(text):
        raise UnsolvableError(_NO_STOPS)
    closed, roads = {name.upper() for name in _AVOIDING.findall(text)}, _roads(text)
    return roads and {
        start: {end: far for end, far in ends.items() if end not in closed} for start, ends in roads.items()
    }


def _is_abstract(text: str) -> bool | None:
    """ "The shortest route to your shop" is no exercise."""
    return bool(_roads(text) or re.search(rf"\b[A-Z] {said('path_to')} [A-Z]\b|{said('a_map')}", text)) or None


def _solve(roads: Roads, ends: tuple[str, str], _abstract: bool) -> Solution:
    if len(roads) > _MOST_PLACES:
        raise UnsolvableError(TOO_LARGE(limit=_MOST_PLACES))
    start, end = (name.upper() for name in ends)
    waiting, settled, steps = [(Fraction(0), [start])], set(), []
    while waiting:
        distance, route = heapq.heappop(waiting)
        if route[-1] not in settled:
            settled.add(route[-1])
            steps.append(_REACHED(place=route[-1], distance=shown(distance), route=" → ".join(route)))
            if route[-1] == end:
                return Solution(shown(distance), steps[1:])
            for place, length in roads.get(route[-1], {}).items():
                heapq.heappush(waiting, (distance + length, [*route, place]))
    raise UnsolvableError(_NO_WAY(start=start, end=end))


TASK = Task(
    said("shortest"),
    [
        Parameter(
            "roads",
            _open_roads,
            Message("task_which_distances"),
            ":",
        ),
        Parameter(
            "ends",
            lambda text: (found := _ENDS.search(text)) and found.groups(),
            Message("task_which_ends"),
        ),
        Parameter("_abstract", _is_abstract),
    ],
    _solve,
    order=1,
)
