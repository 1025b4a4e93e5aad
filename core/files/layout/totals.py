"""Rows that add up other rows, told by their arithmetic. Left in, they would be counted twice."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from core.files.layout.grid import Row
from core.files.layout.shapes import SAMPLE_ROWS, amount, figure_columns, is_figure
from core.text.packs import pattern

_TYPED_BY_HAND = 2000  # rows. In a longer table a total must also look like one
_GROUPS_IN_A_GROUP = 500
_MOST = 0.7


class _Sum(NamedTuple):
    addends: int  # rows
    columns: int  # in which it holds


def total_rows(rows: Sequence[Row]) -> set[int]:
    """Their positions."""
    figures = list(figure_columns(rows))
    if not figures or len(rows) < 2:
        return set()
    wordy = [column for column in range(len(rows[0].cells)) if column not in figures]
    worded = _worded(rows, wordy, figures)
    holed = [{n for n, row in enumerate(rows) if not row.cells[column]} for column in range(len(rows[0].cells))]
    marked = {n for n, row in enumerate(rows) if row.is_marked}
    # What totals may have in common. One that most rows have sets nothing apart.
    traits = [trait for trait in (*holed, marked) if 0 < len(trait) <= max(1, _MOST * len(rows))]
    if len(rows) > _TYPED_BY_HAND:  # its first rows show which traits are no totals', at a small part of the cost
        early = total_rows(rows[:_TYPED_BY_HAND])
        traits = [trait for trait in traits if min(trait) >= _TYPED_BY_HAND or min(trait) in early]
        if not worded and not traits:
            return set()
    ledger = _Ledger(rows, figures, worded)
    found = ledger.with_traits(traits) or ledger.with_traits(traits, is_upward=True)
    if not found and len(rows) <= _TYPED_BY_HAND:
        found = ledger.without_traits() or ledger.without_traits(is_upward=True)
    # An average, or a total that someone forgot to update.
    return found | {
        n for n in worded if any(n in hole and hole <= worded | found for hole in holed) or ledger.is_stale(n, found)
    }


def _worded(rows: Sequence[Row], wordy: Sequence[int], figures: Sequence[int]) -> set[int]:
    labels = {cell for column in {0, *wordy[:3]} for cell in {row.cells[column] for row in rows} if len(cell) < 60}
    totals = set(filter(pattern("layout.total").search, labels))
    found = (n for n, row in enumerate(rows) if not totals.isdisjoint(row.cells)) if totals else ()
    return {n for n in found if any(is_figure(rows[n].cells[column]) for column in figures) or rows[n].is_label}


class _Ledger:
    def __init__(self, rows: Sequence[Row], figures: Sequence[int], worded: set[int]) -> None:
        self._rows, self._worded = rows, worded
        self._values = np.zeros((len(rows), len(figures)))
        self._rounding = np.zeros(len(figures))
        for place, column in enumerate(figures):
            read = (None if column in row.from_above else amount(row.cells[column]) for row in rows)
            values = np.fromiter((one[0] if one else 0 for one in read), float, len(rows))
            is_serial = len(rows) > 2 and (np.diff(values[values != 0]) == 1).all() and values[0] == 1
            self._values[:, place] = 0 if is_serial else values
            places = max((one[1] for row in rows[:SAMPLE_ROWS] if (one := amount(row.cells[column]))), default=0)
            self._rounding[place] = 0.5 * 10.0**-places

    def with_traits(self, traits: list[set[int]], *, is_upward: bool = False) -> set[int]:
        """A trait counts only if most of the rows that have it do add up."""
        while True:
            found = self._sums(self._worded.union(*traits), 1, is_upward)
            held = [trait for trait in traits if self._is_telling(trait, set(found))]
            if len(held) == len(traits):
                break
            traits = held
        is_sure = any(one.addends > 1 for one in found.values()) or len(found.keys() & self._worded) > 1
        return set(found) if is_sure else set()

    def without_traits(self, *, is_upward: bool = False) -> set[int]:
        """Any row may equal a sum by chance, so the sums must account for the whole table."""
        end = 0 if is_upward else len(self._rows) - 1
        for fewest in (2, 1, 3):
            found = self._sums(range(len(self._rows)), fewest, is_upward, needs_most_columns=True)
            sums = [one for one in found.values() if one.addends > 1]
            is_grouped = len(sums) > max(1, len(found) / 2) and self._are_alike(found)
            if end in found and (is_grouped or (len(found) == 1 and self._is_no_chance(end, found[end]))):
                return set(found)
        return set()

    def is_stale(self, position: int, totals: set[int]) -> bool:
        """The last row, labelled as a total, and either larger than any other or their average."""
        if any(later not in self._worded for later in range(position + 1, len(self._rows))):
            return False
        others, own = np.delete(self._values, list(totals | self._worded), axis=0), self._values[position]
        if self._rows[position].is_label or len(others) < 2:
            return self._rows[position].is_label
        if sum(not is_figure(cell) for cell in self._rows[position].texts) > 1:  # it describes a thing
            return False
        is_larger = (own > others.max(axis=0)) & (own > (0.7 if len(others) > 2 else 1) * others.sum(axis=0))
        is_mean = (abs(own - others.mean(axis=0)) <= self._rounding) & (own != 0)
        return bool(
            is_larger.any() or (is_mean.any() and pattern("layout.mean").search(" ".join(self._rows[position].cells)))
        )

    def _is_telling(self, trait: set[int], found: set[int]) -> bool:
        is_a_footer = (
            min(trait) + len(trait) == len(self._rows) and {min(trait), max(trait)} <= found
        )  # with tax among its sums
        return is_a_footer or len(trait & found) >= _MOST * len(trait - self._worded)

    def _are_alike(self, found: Collection[int]) -> bool:
        """Few sums may follow one another by chance, but their labels would not share a word as well."""
        words = Counter(word for n in found for word in set(" ".join(self._rows[n].texts[:2]).casefold().split()))
        return len(found) > 2 or max(words.values()) > 1 or all(self._values[n].max() >= 100 for n in found)

    def _is_no_chance(self, position: int, found: _Sum) -> bool:
        """Round prices, in order, often happen to add up: 5, 10, 15, 30."""
        values = self._values[:, self._values[position].argmax()]
        is_a_scale = (values % 5 == 0).all() and len(set(np.sign(np.diff(values)))) == 1
        evidence = found.addends + found.columns - is_a_scale - (values[position] < 10) * 2
        return found.addends == np.count_nonzero(values) - 1 and evidence >= (4 if found.addends > 2 else 5)

    def _sums(
        self, candidates: Collection[int], fewest: int, is_upward: bool, *, needs_most_columns: bool = False
    ) -> dict[int, _Sum]:
        """Each candidate that equals the rows since the start, or since an earlier total."""
        last = len(self._rows) - 1
        values = self._values[::-1] if is_upward else self._values
        found: dict[int, _Sum] = {}
        # Two lines in each: the columns' sums, and how many cells went into them.
        reached, done = np.zeros((2, values.shape[1])), 0
        starts = [reached]
        for step in sorted(last - n if is_upward else n for n in candidates):
            position, own = last - step if is_upward else step, values[step]
            reached = reached + np.array([values[done:step].sum(axis=0), np.count_nonzero(values[done:step], axis=0)])
            done = step
            sums, addends = (reached - np.array(starts)).transpose(1, 0, 2)
            # Each of the rows shown was rounded, as well as their sum.
            rounding = self._rounding * ((self._rounding < 0.5) | (position in self._worded))
            slack = np.minimum(2 * np.sqrt(addends) * (addends > 1) * rounding, 0.01 * abs(own)) + 1e-9 * abs(
                reached[0]
            )
            holds = (abs(sums - own) <= slack) & (own != 0) & (addends >= fewest)
            best = int(holds.sum(axis=1).argmax())
            is_enough = holds[best].sum() >= max(1, np.count_nonzero(own) / 2 * needs_most_columns)
            if is_enough and (position in self._worded or not self._is_a_bundle(position)):
                found[position] = _Sum(int(addends[best][holds[best]].max()), int(holds[best].sum()))
                starts, done = [*starts[: best + 1], reached], step + 1
                del starts[1:-_GROUPS_IN_A_GROUP]
        return found

    def _is_a_bundle(self, position: int) -> bool:
        """A row such as "Cut & colour" is for sale, though it costs what the two cost."""
        return any(map(pattern("layout.bundle").search, self._rows[position].texts[:2]))
