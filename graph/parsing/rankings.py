"""Superlatives: "the cheapest", "the top three", "the most orders", "the first", "which is bigger"."""

from collections.abc import Iterator
from dataclasses import replace

from core.answers import AnswerType
from graph.linking.cues import Cue
from graph.linking.dimensions import fit, is_rank
from graph.linking.names import SURE
from graph.linking.tokens import is_inflected
from graph.parsing.draft import Draft
from graph.parsing.measures import measures, plain_measures
from graph.query import Extreme
from graph.tables import Attribute

_MOST_PLACES = 100


def with_ranking(draft: Draft) -> Iterator[Draft]:
    yield draft
    if draft.query.extreme:
        return
    has_choice = any(
        one.test == "is" and isinstance(one.operand, tuple) and len(one.operand) > 1 for one in draft.query.filters
    )
    for cue in draft.cues("extreme", "order", *(["compare"] if has_choice else [])):
        if "=" not in cue.sign:
            made, shape = _places(draft.taking(cue), cue)
            yield from _by_order(made, cue, shape) if cue.kind == "order" else _by_measure(made, cue, shape)


def _places(draft: Draft, cue: Cue) -> tuple[Draft, Extreme]:
    """ "The three cheapest" and "the second largest"."""
    shape, tokens = Extreme(None, cue.sign != "<"), draft.linked.tokens
    for ordinal in (one for one in draft.cues("ordinal") if one.end == cue.start):
        return draft.taking(ordinal), replace(shape, skip=int(ordinal.sign))
    for literal in draft.linked.literals:
        is_beside = (
            literal.end == cue.start or literal.start == cue.end or (literal.start < 2 and literal.end < cue.start)
        )
        if (
            is_beside
            and draft.has(literal)
            and literal.kind == "number"
            and not literal.unit
            and 1 <= literal.low <= _MOST_PLACES
        ):
            top = 1 << literal.start - 1 if literal.start and tokens[literal.start - 1].is_a("top") else 0
            return draft.taking(literal, top), replace(shape, top=int(literal.low))
    return draft, shape


def _by_measure(draft: Draft, cue: Cue, shape: Extreme) -> Iterator[Draft]:
    table, after = draft.query.table, range(cue.end, min(draft.end, cue.end + 4))
    if cue.sign == "?":  # an adjective that is not known, so nor is its direction
        return
    noun = next((n for n in after if draft.linked.tokens[n].weight >= 0.5 and draft.is_free(n)), None)
    numbers = [one for one in draft.cues("count") if one.start == cue.end]
    for made, attribute, is_reversed in measures(draft.taking(*numbers), cue, cue):
        owners = [attribute.column, attribute.via[0] if attribute.via else table.key]
        fitting = max(draft.linked.affinity[noun].get(owner, 0) for owner in owners) if noun is not None else 0
        elsewhere = max(draft.linked.affinity[noun].values(), default=0) if noun is not None else 0
        made = made.noting(
            ranks_its_noun=fitting >= SURE, ranks_another_noun=elsewhere >= SURE > fitting and made.is_free(noun or 0)
        )
        made = made.noting(most_of_dates=not cue.dimension and attribute.column.kind != "number")
        is_reversed |= (
            is_rank(attribute.column) and not cue.dimension and draft.linked.tokens[cue.start].is_a("best_rank")
        )
        yield made.asking(extreme=replace(shape, measure=attribute, highest=shape.highest != is_reversed))
    if cue.dimension:
        return
    # "Is there a minimum stay" ranks nothing.
    if len(only := plain_measures(draft)) == 1 and draft.linked.expects is not AnswerType.YES_NO:
        yield draft.asking(extreme=replace(shape, measure=only[0])).noting(implied_measure=1, faint_measure=0.5)
    if not (numbers or draft.linked.tokens[cue.end - 1].is_a("of_number") or is_inflected(draft.linked.text)):
        return
    counted = draft.taking(*draft.cues("often"), *numbers)
    yield counted.asking(extreme=replace(shape, by="count")).noting(most_rows=1, most_often=bool(draft.cues("often")))
    for attribute in table.attributes:
        for naming in counted.namings(attribute.column) if attribute.column.kind == "text" else ():
            if naming.start >= cue.end and counted.distance(naming, cue) == 0:
                made = counted.naming(naming, most_things=1).reaching(attribute)
                yield made.asking(extreme=replace(shape, by="count", measure=attribute))


def _by_order(draft: Draft, cue: Cue, shape: Extreme) -> Iterator[Draft]:
    table = draft.query.table
    dated = [column for column in table.columns if fit("time", column)]
    is_listed = any(token.is_a("in_the_list") for token in draft.linked.tokens)
    for column in dated[:2]:
        made = draft.asking(extreme=replace(shape, measure=Attribute(column))).noting(
            by_date=1, listed_by_date=is_listed
        )
        yield made.noting(faint_measure=0.2 * (column is not dated[0]))
    yield draft.asking(extreme=replace(shape, measure=Attribute(table.order))).noting(by_order=1)
