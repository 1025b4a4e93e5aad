"""Conditions that name a value: "in Leeds", "not gravel", "the same colour as the Towpath", or an inner query."""

from collections.abc import Iterator
from dataclasses import replace

from graph.linking.cues import Cue
from graph.linking.names import SURE
from graph.linking.tokens import Span
from graph.linking.values import Mention
from graph.parsing.draft import Draft, Naming
from graph.query import Filter, Query
from graph.tables import Attribute
from graph.terms import Term

_MOST_CHOICES, _NEAR_IN_MEANING = 8, 0.75


def operands(draft: Draft, mention: Mention) -> Iterator[tuple[Attribute, tuple[Term, ...], dict[str, float]]]:
    """A thing is also looked for in linked columns that lack it, since "none" may be the answer."""
    by_domain = {column.domain: choice for column, choice in mention.choices.items() if column is column.domain}
    found = 0
    for attribute in draft.query.table.attributes:
        column = attribute.column
        terms, sureness = mention.choices.get(column) or by_domain.get(column.domain) or ((), 0)
        if (terms or (mention.written and column in mention.choices)) and (found := found + 1) <= _MOST_CHOICES:
            surest = max(how for _, how in mention.choices.values())
            signals = {
                "inexact": 0 if mention.by_meaning else 1 - sureness,
                "in_prose": sureness < 1 and column.is_prose,
                "by_meaning": mention.by_meaning,
                "far_meaning": max(0, _NEAR_IN_MEANING - sureness) * mention.by_meaning,
                "part_beside_whole": surest == 1 > sureness,
                "surer_elsewhere": surest - sureness,
                "absent": column not in mention.choices or not terms,
            }
            yield (
                attribute,
                terms,
                signals | {"many_cells": len(terms) > 1 and sureness < 1 and column is not column.table.key},
            )


def with_value(draft: Draft, mention: Mention) -> Iterator[Draft]:
    yield draft
    if draft.has(mention):
        for attribute, terms, signals in operands(draft, mention):
            yield from placed(draft.taking(mention, **signals), mention, attribute, terms)


def with_inner(draft: Draft, span: Span, inner: Query) -> Iterator[Draft]:
    domain = inner.outputs[0].column.domain
    for attribute in draft.query.table.attributes:
        is_needless = inner.table is draft.query.table and attribute == inner.outputs[0] == Attribute(inner.table.key)
        if attribute.column.domain is domain and domain.kind == "text" and not (is_needless and not inner.extreme):
            for made in placed(draft, span, attribute, inner):
                yield made
                # "What else did the director of X direct?"
                named = [one for one in inner.filters if one.attribute == Attribute(draft.query.table.key)]
                for cue in made.cues("else") if named else ():
                    yield made.taking(cue, excluded=1).filtered(replace(named[0], negated=True))


def placed(draft: Draft, span: Span, attribute: Attribute, operand: tuple[Term, ...] | Query) -> Iterator[Draft]:
    draft, column, key = draft.reaching(attribute), attribute.column, draft.query.table.key
    is_key = attribute == Attribute(key)
    labels = [naming for naming in draft.namings(column) if draft.distance(naming, span) <= 1]
    unlabelled = draft.noting(
        of_key=is_key, unlabelled=not is_key, constant=len(column.shown) == 1, unlabelled_link=_is_relation(attribute)
    )
    for made, reach in [
        (unlabelled, span),
        *((_labelled(draft, naming, span, attribute), naming) for naming in labels),
    ]:
        condition = Filter(attribute, "is", operand)
        if isinstance(span, Mention):
            condition = replace(condition, written=span.written, is_earlier=span.is_earlier)
        for cue in made.cues("not"):
            if cue.end <= span.start and made.linked.gap(cue.end, min(span.start, reach.start)) <= 1:
                yield made.taking(cue, denial_gap=made.linked.gap(cue.end, min(span.start, reach.start))).filtered(
                    replace(condition, negated=True)
                )
        yield from joined(made, condition, span)
        if is_key:
            yield from _same_as(made, condition, span)


def _is_relation(attribute: Attribute) -> bool:
    """It ties a thing to others of its own kind, so only the order of the words tells who does what to whom."""
    column = attribute.column
    return column is not column.table.key and column.domain is column.table.key.domain


def _labelled(draft: Draft, naming: Naming, span: Span, attribute: Attribute) -> Draft:
    between = draft.linked.tokens[naming.end : span.start]
    is_before, gap = naming.end <= span.start, draft.distance(naming, span)
    is_relation = _is_relation(attribute)
    is_object = is_before and not any(token.is_a("before_the_subject") for token in between)
    return draft.naming(
        naming,
        preposition=(1 if naming.end == span.start else -1) * (not draft.linked.tokens[naming.start].weight),
        label_gap=gap,
        beside=naming.strength >= SURE and (naming.start == span.end or naming.end == span.start),
        object=is_relation and is_object,
        backwards=is_relation and not is_object,
        of_key=attribute == Attribute(draft.query.table.key),
    )


def joined(draft: Draft, condition: Filter, span: Span) -> Iterator[Draft]:
    """Two values of one column are alternatives, unless a row can have both."""
    filters = draft.query.filters
    twin = next((one for one in filters if (one.attribute, one.test) == (condition.attribute, "is")), None)
    if not twin or isinstance(twin.operand, Query) or isinstance(condition.operand, Query):
        yield draft.filtered(condition).noting(twice=bool(twin))
        return
    near = draft.linked.tokens[max(0, span.start - 4) : span.end + 3]
    is_listed = (
        any(token.is_a("listing") for token in near) or "," in draft.linked.text or bool(draft.cues("difference"))
    )
    written = f"{twin.written}, {condition.written}" if twin.written and condition.written else ""
    either = replace(twin, operand=(*twin.operand, *condition.operand), written=written)
    merged = draft.asking(filters=tuple(either if one is twin else one for one in filters))
    is_within = not set(twin.operand).isdisjoint(condition.operand)
    yield merged.taking(*draft.cues("or")[:1], unlisted=not is_listed or is_within, alternatives=1)
    table, column = condition.attribute.column.table, condition.attribute.column
    if column is not table.key and (
        (table.key.distinctness < 0.8 and len(table.columns) < 5) or column.cells.has_lists
    ):
        yield draft.filtered(condition).noting(both=any(token.is_a("both") for token in near), unlisted=not is_listed)
    if set(twin.operand) & set(condition.operand):  # two words of one name, apart
        narrowed = replace(twin, operand=tuple(term for term in twin.operand if term in condition.operand))
        yield draft.asking(filters=tuple(narrowed if one is twin else one for one in filters)).noting(narrowed=1)


def _same_as(draft: Draft, named: Filter, span: Span) -> Iterator[Draft]:
    table = draft.query.table
    for cue in (cue for cue in draft.cues("same") if cue.end <= span.start):
        for column in table.columns:
            for naming in draft.namings(column):
                if column is not table.key and draft.distance(naming, cue) == 0:
                    same = Filter(Attribute(column), "is", Query(table, (Attribute(column),), (named,)))
                    yield draft.taking(cue).naming(naming).filtered(same, replace(named, negated=True))


def with_taught(draft: Draft) -> Iterator[Draft]:
    for start, end, condition in draft.linked.conditions:
        span = Mention(start, end, {})
        if draft.has(span) and condition.attribute.column.table is draft.query.table:
            draft = draft.taking(span).filtered(condition)
    yield draft


def with_property(draft: Draft) -> Iterator[Draft]:
    """A column's name alone may be a condition: "vegan", "in stock", "with no reviews"."""
    yield draft
    for attribute in draft.query.table.attributes:
        column = attribute.column
        for naming in draft.namings(column):
            denials = [cue for cue in draft.cues("not") if cue.end <= naming.start and draft.distance(cue, naming) == 0]
            after = draft.linked.tokens[naming.end : naming.end + 1]
            if (
                after and after[0].is_a("free_of") and after[0].stem not in draft.linked.names.titles[column]
            ):  # "nut free"
                denials = [Cue("not", naming.end, naming.end + 1)]
            is_had = naming.start > 0 and draft.linked.tokens[naming.start - 1].is_a("having")
            is_stock = column is column.table.stock and draft.linked.tokens[naming.end - 1].is_a("in_stock")
            is_stock &= naming.start > 1 or draft.linked.tokens[0].is_a("asks_if_any")  # "seats left" asks how many
            is_stock &= not draft.cues("sum")
            is_sparse = is_stock or bool(attribute.via) or column.cells.has_gaps or 0 in column.shown
            is_flag = column.kind == "yes/no"
            if (is_flag and naming.strength > 0.6 and not draft.linked.tokens[naming.start].is_a("free_of")) or (
                is_sparse and naming.strength >= SURE and (denials or is_had or is_stock)
            ):
                made = (
                    draft.naming(naming, flag=is_flag, has_any=not (is_flag or is_stock))
                    .reaching(attribute)
                    .taking(*denials[:1])
                )
                yield made.filtered(Filter(attribute, "has", negated=bool(denials)))
