"""The shortest path, by Dijkstra's method, from a list of distances or a square table of them."""

import heapq
import re
from collections import defaultdict
from fractions import Fraction

from solver.frame import TOO_LARGE, Parameter, Solution, Task, UnsolvableError, Words, exact, shown

_EDGE = re.compile(r"\b(?:([^\W\d]+) ?(->|[-–—]) ?([^\W\d]+)|([A-ZА-Я])([A-ZА-Я])) ?[:=]? ?(\d+(?:\.\d+)?)")
_ENDS = re.compile(
    r"\b(?:from|between|из|от|между)(?: пункт\w+)? (\w+) (?:to|and|в|до|и)(?: пункт\w*)? (\w+)", re.IGNORECASE
)
_AVOIDING = re.compile(
    r"\b(?:avoiding|without|not (?:via|through)|минуя|в обход|не (?:проходящ\w+ )?через) (?:пункт\w* )?(\w+)",
    re.IGNORECASE,
)
_VIA = re.compile(r"(?<!not )(?<!не )(?<!не проходящий )\b(?:via|through|через) ", re.IGNORECASE)
_NO_STOPS = Words(
    "I can't plan a stop on the way. Ask for each leg.", "Я не учитываю остановки. Спросите о каждом отрезке."
)
_MOST_PLACES = 50
_REACHED = Words("{place} is {distance} away, by {route}", "До {place}: {distance}, путь {route}")
_NO_WAY = Words("There is no way from {start} to {end}.", "Пути из {start} в {end} нет.")

Roads = dict[str, dict[str, Fraction]]


def _roads(text: str) -> Roads | None:
    roads: Roads = defaultdict(dict)
    for found in _EDGE.finditer(text):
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
    return bool(_roads(text) or re.search(r"\b[A-Z] (?:to|and|в|до|и) [A-Z]\b|table|graph|таблиц|граф", text)) or None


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
    r"shortest (?:path|route|way|distance)|кратчайш",
    [
        Parameter(
            "roads",
            _open_roads,
            Words(
                "What are the distances? For example: A-B 3, B-C 4, A-C 9",
                "Какие расстояния? Например: A-B 3, B-C 4, A-C 9",
            ),
            ":",
        ),
        Parameter(
            "ends",
            lambda text: (found := _ENDS.search(text)) and found.groups(),
            Words("From where to where? For example: from A to C", "Откуда и куда? Например: из A в C"),
        ),
        Parameter("_abstract", _is_abstract),
    ],
    _solve,
    order=1,
)
