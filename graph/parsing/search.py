"""The best queries for a question. A stretch of it may be a query of its own, whose result the rest then uses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from graph.linking.linked import Linked
from graph.linking.names import SURE
from graph.linking.tokens import Span
from graph.parsing.comparisons import with_literal, with_rival
from graph.parsing.draft import Draft, mask
from graph.parsing.membership import with_inner, with_property, with_taught, with_value
from graph.parsing.outputs import with_output
from graph.parsing.rankings import with_ranking
from graph.parsing.unused_words import settled
from graph.query import Query
from graph.tables import Table

_BEAM, _MOST_TABLES, _INNER_READINGS = 8, 4, 2
_MOST_FRAMES = 60  # bounds the time that a long question can take
_MOST_MENTIONS = 12
_FAULTS = (
    "unplaced",
    "column_ignored",
    "sibling_ignored",
    "value_ignored",
    "operation_ignored",
    "number_ignored",
    "year_ignored",
    "repeated",
)
_STRAINS = (*_FAULTS, "echo", "unclear_hop", "ranks_another_noun", "ranks_other_than_output", "head_disagrees", "twice")

Stage = Callable[[Draft], Iterable[Draft]]


class Search:
    def __init__(self, linked: Linked, tables: Sequence[Table]) -> None:
        self._linked, self._tables = linked, tables
        self._inner: dict[tuple[int, int], list[Draft]] = {}
        self._frames = 0

    def drafts(self) -> list[Draft]:
        return self._read(0, len(self._linked.tokens), inner=False)

    def _read(self, start: int, end: int, *, inner: bool) -> list[Draft]:
        found = [
            draft for table in self._likely(mask(start, end)) for draft in self._frame(table, start, end, None, inner)
        ]
        if found and not _suffers(max(found, key=lambda draft: draft.score), _STRAINS):
            return _best(found, 3 * _BEAM)
        for left, right in self._inner_spans(start, end):
            if (left, right) not in self._inner:
                readings = self._read(left, right, inner=True)
                sound = (
                    one
                    for one in readings
                    if (one.query.filters or one.query.extreme) and not _suffers(one, (*_FAULTS[1:], "echo"))
                )
                self._inner[left, right] = list(sound)[:_INNER_READINGS]
            for reading in self._inner[left, right]:
                for table in self._likely(mask(start, end) & ~mask(left, right)):
                    found += self._frame(table, start, end, reading, inner)
        return _best(found, 3 * _BEAM)

    def _inner_spans(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """A noun phrase that runs to the end, to a value, or to the main verb. The shortest first."""
        linked = self._linked
        rankings = linked.of("extreme", "order")
        starts = {
            n
            for n in range(start, end)
            if max(linked.affinity[n].values(), default=0) >= SURE and linked.tokens[n].weight
        }
        starts = (starts - {cue.end for cue in rankings}) | {cue.start for cue in rankings}
        ends = {
            end,
            *(one.end for one in linked.mentions),
            *(n for n in range(end) if linked.tokens[n].is_a("has")),
        }
        ends |= {n for n in range(1, end) if linked.tokens[n - 1].weight and n - 2 in {cue.start for cue in rankings}}
        anchors: list[Span] = [*linked.mentions, *linked.literals, *rankings, *linked.of("not")]
        spans = [
            (left, right)
            for left in starts
            for right in ends
            if start <= left < right - 1 < end
            and (left, right) != (start, end)
            and linked.gap(start, left) + linked.gap(right, end) + bool(linked.of("degree", "count"))
            and (left > start or right < end)
            and any(left <= one.start and one.end <= right for one in anchors)
        ]
        return iter(sorted(spans, key=lambda span: (span[1] != end, span[1] - span[0])))

    def _likely(self, words: int) -> list[Table]:
        """The tables that the most of these words touch."""
        linked = self._linked

        def touched(table: Table) -> float:
            named = (
                max(found.get(column, 0) for column in table.columns)
                for n, found in enumerate(linked.affinity)
                if words >> n & 1
            )
            valued = (
                any(column.table is table for column in one.choices)
                for one in linked.mentions
                if words >> one.start & 1
            )
            return sum(named) + sum(valued) + 0.01 * len(table.attributes)

        scores = {table: touched(table) for table in self._tables}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_TABLES]
        return [table for table in ranked if scores[table] >= scores[ranked[0]] - 1.3]

    def _frame(self, table: Table, start: int, end: int, nested: Draft | None, inner: bool) -> list[Draft]:
        self._frames += 1
        if self._frames > _MOST_FRAMES * _MOST_TABLES:
            return []
        linked, beam = self._linked, [Draft(self._linked, Query(table), start, end, mask(start, end))]
        if nested:
            around = Draft(
                linked,
                Query(table),
                start,
                end,
                mask(start, end) & ~mask(nested.start, nested.end),
                nested.signals,
                nested.score,
            )
            around = around.noting(nested=1, nested_inside=nested.end < end)
            beam = [*with_inner(around, nested, nested.query), *with_rival(around, (nested, nested.query))]
        stages: list[Stage] = [with_taught, with_rival]
        stages += [
            partial(with_value, mention=one) for one in linked.mentions[:_MOST_MENTIONS] if beam and beam[0].has(one)
        ]
        stages += [partial(with_literal, literal=one) for one in linked.literals]
        stages += [with_ranking, with_property, with_property, partial(with_output, inner=inner)]
        for stage in stages:
            beam = _best([made for draft in beam for made in stage(draft)], _BEAM * (3 if stage is stages[-1] else 1))
        return [settled(draft) for draft in beam]


def _best(drafts: list[Draft], count: int) -> list[Draft]:
    distinct: dict[object, Draft] = {}
    for draft in sorted(drafts, key=lambda draft: -draft.score):
        distinct.setdefault((draft.query, draft.free), draft)
        if len(distinct) == count:
            break
    return list(distinct.values())


def _suffers(draft: Draft, faults: Sequence[str]) -> bool:
    return any(name in faults and value > 0.3 for name, value in draft.signals)
