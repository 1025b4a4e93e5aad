"""A query in the making, with the words that it has not yet placed and the evidence for it so far."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from core.calibration import weights
from graph.linking.cues import Cue
from graph.linking.linked import Linked
from graph.linking.names import BY_KIND, POSSIBLE, SURE
from graph.linking.tokens import Span
from graph.query import Filter, Query
from graph.tables import Attribute, Column

RANKING = "table reading"


def mask(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


@dataclass(frozen=True)
class Naming:
    """Neighbouring words that together name a column."""

    words: int  # a bit for each
    start: int
    end: int
    strength: float  # of the best of them
    missing: float  # the share of the column's title that was not said


@dataclass(frozen=True)
class Draft:
    linked: Linked
    query: Query
    start: int
    end: int
    free: int  # a bit for each word that has no place yet
    signals: tuple[tuple[str, float], ...] = ()
    score: float = 0

    def has(self, span: Span) -> bool:
        return not mask(span.start, span.end) & ~self.free

    @property
    def is_inner(self) -> bool:
        return (self.start, self.end) != (0, len(self.linked.tokens))

    def is_free(self, word: int) -> bool:
        return bool(self.free >> word & 1)

    def cues(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.linked.of(*kinds) if self.has(cue)]

    def noting(self, **signals: float) -> "Draft":
        noted, known = tuple(pair for pair in signals.items() if pair[1]), weights(RANKING)
        score = self.score + sum(known.get(name, 0) * value for name, value in noted)
        return Draft(self.linked, self.query, self.start, self.end, self.free, self.signals + noted, score)

    def taking(self, *spans: Span | int, **signals: float) -> "Draft":
        words = 0
        for span in spans:
            words |= span if isinstance(span, int) else mask(span.start, span.end)
        placed = sum(token.weight for n, token in enumerate(self.linked.tokens) if (words & self.free) >> n & 1)
        taken = Draft(self.linked, self.query, self.start, self.end, self.free & ~words, self.signals, self.score)
        return taken.noting(placed=placed, **signals)

    def naming(self, naming: Naming, **signals: float) -> "Draft":
        return self.taking(naming.words, guessed=1 - naming.strength, title_unsaid=naming.missing, **signals)

    def asking(self, **changes: Any) -> "Draft":
        return Draft(
            self.linked, replace(self.query, **changes), self.start, self.end, self.free, self.signals, self.score
        )

    def filtered(self, *conditions: Filter) -> "Draft":
        return self.asking(filters=(*self.query.filters, *conditions))

    def namings(self, column: Column) -> Iterator[Naming]:
        tokens, affinity = self.linked.tokens, self.linked.affinity
        run: list[int] = []
        # A title of several words may be said in any order: "on a weekday in low season".
        said = {
            tokens[n].stem: n
            for n in range(self.start, self.end)
            if affinity[n].get(column, 0) >= SURE and self.is_free(n)
        }
        scattered = sorted(said.values())
        if column.kind == "number" and scattered[1:] and scattered[-1] - scattered[0] >= len(scattered):
            yield self._naming(scattered, column)
        for n in [
            *(n for n in range(self.start, self.end) if affinity[n].get(column, 0) >= POSSIBLE and self.is_free(n)),
            -1,
        ]:
            is_next = run and 0 < n - run[-1] <= 2 and (n - run[-1] == 1 or tokens[n - 1].is_a("inside_a_title"))
            if run and not (is_next and all(tokens[n].stem != tokens[other].stem for other in run)):
                yield self._naming(run, column)
                run = []
            run.append(n)

    def _naming(self, run: list[int], column: Column) -> Naming:
        tokens, affinity = self.linked.tokens, self.linked.affinity
        strength = max(affinity[n][column] for n in run)
        # A faint neighbour is not swept up with a sure word, unless it is padding anyway.
        run = [n for n in run if affinity[n][column] >= min(strength - 0.05, SURE) or tokens[n].weight < 1]
        title, said = (
            self.linked.names.titles.get(column, set()),
            {token.stem for token in tokens[self.start : self.end]},
        )
        missing = (
            len(title - said) / len(title)
            if title & said or (column is not column.domain and strength == BY_KIND)
            else 0
        )
        return Naming(sum(1 << n for n in run), run[0], run[-1] + 1, strength, missing)

    def reaching(self, attribute: Attribute) -> "Draft":
        """A step into a linked table costs a little, and more where the question does not name the link."""
        if not attribute.via or any(used.via == attribute.via for used in self.query.attributes):
            return self
        own = attribute.via[0]
        is_itself = own is self.query.table.key or own.domain is own
        links = [column for column in own.table.columns if column.domain is own.domain]
        naming = None if is_itself else max(self.namings(own), key=lambda naming: naming.strength, default=None)
        if naming and naming.strength > 0.9:
            return self.naming(naming, hop=1)
        return self.noting(hop=1, unnamed_hop=not is_itself, unclear_hop=not is_itself and len(links) > 1)

    def distance(self, one: Span, other: Span) -> int:
        return self.linked.gap(min(one.end, other.end), max(one.start, other.start))
