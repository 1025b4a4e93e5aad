"""Series of daily values, placed on a square of 100 by 100 that the page stretches."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby


@dataclass(frozen=True)
class Chart:
    days: Sequence[date]
    series: Mapping[str, Sequence[float | None]]
    unit: str = ""
    is_stacked: bool = False

    @property
    def top(self) -> float:
        """A round number at or above every value, whose half is whole."""
        columns = [[value or 0 for value in day] for day in zip(*self.series.values(), strict=True)]
        highest = max([2, *map(sum if self.is_stacked else max, columns)])
        power = 10 ** math.floor(math.log10(highest))
        return next(step * power for step in (1, 2, 4, 6, 8, 10) if step * power >= highest)

    @property
    def width(self) -> float:
        return 100 / len(self.days)

    def lines(self, name: str) -> list[str]:
        """A day with no value breaks the line. The first point is doubled, so that a lone one shows as a dot."""
        top, runs = self.top, groupby(enumerate(self.series[name]), key=lambda day: day[1] is not None)
        points = [
            [f"{(number + 0.5) * self.width:.2f},{100 - 100 * (value or 0) / top:.2f}" for number, value in run]
            for has_values, run in runs
            if has_values
        ]
        return [" ".join([run[0], *run]) for run in points]

    def bars(self) -> list[tuple[int, float, float, float]]:
        """The series' number, the left edge, the top and the height."""
        bars, top = [], self.top
        for number, values in enumerate(zip(*self.series.values(), strict=True)):
            edge = 100.0
            for series, value in enumerate(values):
                if height := 100 * (value or 0) / top:
                    edge -= height
                    bars.append((series, (number + 0.15) * self.width, edge, height))
        return bars
