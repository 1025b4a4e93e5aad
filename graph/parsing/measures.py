"""Which column a comparison or a ranking is about."""

from collections.abc import Iterator

from graph.linking.cues import Cue
from graph.linking.dimensions import fit, is_rank
from graph.linking.names import SURE
from graph.linking.tokens import Span
from graph.parsing.draft import Draft
from graph.tables import Attribute

_FURTHEST = 3


def measures(draft: Draft, near: Span, cue: Cue | None) -> Iterator[tuple[Draft, Attribute, bool]]:
    """Each with whether more of the cue's quality is a smaller number there. The cue's words are taken already."""
    for attribute in draft.query.table.attributes:
        column = attribute.column
        if not column.is_ordered:
            continue
        fitting = fit(cue.dimension, column) if cue and cue.dimension else 0
        in_cue = (
            max((draft.linked.affinity[n].get(column, 0) for n in range(cue.start, cue.end)), default=0) if cue else 0
        )
        is_reversed = fitting < 0
        for naming in draft.namings(column):
            if (gap := draft.distance(naming, near)) <= _FURTHEST:
                is_by = naming.start and draft.linked.tokens[naming.start - 1].is_a("by")
                is_earlier = naming.end <= near.start and cue is not None and cue.kind == "extreme"
                made = draft.naming(
                    naming,
                    measure_gap=0 if is_by else gap,
                    measure_earlier=is_earlier,
                    named_measure=1,
                    as_unit=naming.start == near.end and naming.strength >= SURE,
                )
                is_unlike = bool(cue and cue.dimension not in ("", "size", "height") and not fitting)
                yield made.reaching(attribute).noting(unlike_measure=is_unlike), attribute, is_reversed
        if strength := max(abs(fitting), in_cue):
            yield (
                draft.reaching(attribute).noting(implied_measure=1, faint_measure=1 - strength),
                attribute,
                is_reversed,
            )


def plain_measures(draft: Draft) -> list[Attribute]:
    columns = draft.query.table.columns
    return [
        Attribute(column) for column in columns if column.kind == "number" and not (column.is_years or is_rank(column))
    ]
