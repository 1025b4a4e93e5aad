"""Conditions on numbers, dates and times: "under £500", "in July", "heavier than the Towpath"."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from graph.linking.cues import Cue
from graph.linking.dimensions import fit
from graph.linking.literals import Literal
from graph.linking.tokens import Span, is_inflected
from graph.parsing.draft import Draft
from graph.parsing.measures import measures, plain_measures
from graph.parsing.membership import joined, operands
from graph.query import Extreme, Filter, Query, Test
from graph.tables import Attribute

_REVERSED = {">": "<", "<": ">", ">=": "<=", "<=": ">="}


def with_literal(draft: Draft, literal: Literal) -> Iterator[Draft]:
    yield draft
    if not draft.has(literal):
        return
    tokens, linked = draft.linked.tokens, draft.linked
    leading = [cue for cue in draft.cues("compare") if cue.end <= literal.start and _leads_to(draft, cue, literal)]
    trailing = [
        cue for cue in draft.cues("or beyond") if cue.start >= literal.end and draft.distance(cue, literal) <= 1
    ]
    upper = next(
        (
            one
            for one in linked.literals
            if one.start - literal.end in (0, 1) and draft.has(one) and one.kind == literal.kind
        ),
        None,
    )
    if upper and (upper.start == literal.end or tokens[literal.end].is_a("range_end")):
        made = draft.taking(
            literal, upper, 1 << literal.end, *[cue for cue in draft.cues("between") if cue.end == literal.start]
        )
        yield from _bounded(
            made, replace(literal, end=upper.end, high=upper.high, unit=literal.unit or upper.unit), None, upper
        )
    for cue in [*leading, *trailing]:
        yield from _bounded(draft.taking(literal, cue, _than(draft, cue)), literal, cue)
    if not leading:
        yield from _bounded(draft.taking(literal), literal, None)
        yield from _during(draft.taking(literal), literal)


def _during(draft: Draft, literal: Literal) -> Iterator[Draft]:
    """ "Open at 7pm" is true of a day that opens before then and closes after."""
    table, tokens = draft.query.table, draft.linked.tokens
    is_an_hour = literal.kind == "time" or tokens[literal.start - 1].is_a("at_an_hour")
    if is_an_hour and len(table.hours) == 2 and (bounds := literal.range_in(table.hours[0])):
        start, end = map(Attribute, table.hours)
        first, last = (f"{int(minutes) // 60:02}:{int(minutes) % 60:02}" for minutes in bounds)
        made = draft.filtered(
            Filter(start, "<=", bounds[1:], written=last), Filter(end, ">", bounds[:1], written=first)
        )
        yield made.noting(during=1, no_such_start=bounds[0] == bounds[1] and bounds[0] not in start.column.shown)


def _leads_to(draft: Draft, cue: Cue, span: Span) -> bool:
    between = draft.linked.tokens[cue.end : span.start]
    has_than = any(token.is_a("than") for token in between)
    has_title = any(1 in found.values() for found in draft.linked.affinity[cue.end : span.start])  # "after the year"
    return draft.linked.gap(cue.end, span.start) <= max(has_title, 2 * has_than) and len(between) <= 2 + 3 * has_than


def _than(draft: Draft, cue: Cue) -> int:
    return next((1 << n for n in range(cue.end, draft.end) if draft.linked.tokens[n].is_a("than")), 0)


def _bounded(draft: Draft, literal: Literal, cue: Cue | None, upper: Literal | None = None) -> Iterator[Draft]:
    tokens = draft.linked.tokens
    written = draft.linked.text[tokens[literal.start].start : tokens[literal.end - 1].end]
    near = replace(literal, start=min(literal.start, cue.start)) if cue else literal
    for made, attribute, is_reversed in [*measures(draft, near, cue), *_unnamed(draft, literal, cue or upper)]:
        column = attribute.column
        bounds = literal.range_in(column)
        if bounds and upper and (end := replace(upper, unit=literal.unit).range_in(column)):
            bounds = bounds[0], end[1]
        if cue and bounds:
            sign = _REVERSED[cue.sign] if is_reversed else cue.sign
            condition = Filter(attribute, cast(Test, sign), (bounds[sign in (">", "<=")],), written=written)
        elif bounds and bounds[0] == bounds[1]:
            condition, made = (
                Filter(attribute, "is", bounds[:1], written=written),
                made.noting(absent=bounds[0] not in column.shown),
            )
        elif bounds:
            condition = Filter(attribute, "between", bounds, written=written)
        elif column.kind == "date" and literal.kind in ("month", "day") and not (cue or upper):
            figure = literal.low // 100 if literal.kind == "month" else literal.low
            condition = Filter(attribute, cast(Test, literal.kind), (figure,), written=written)
        else:
            continue
        is_outside = bounds is not None and (bounds[1] < column.extent[0] / 2 or bounds[0] > 2 * column.extent[1])
        made = made.noting(out_of_range=is_outside, unit_agrees=bool(literal.unit) and bool(column.unit))
        denials = [one for one in made.cues("not") if one.end <= near.start and made.distance(one, near) == 0]
        made = made.taking(*denials[:1])
        yield from (
            joined(made, condition, literal)
            if condition.test == "is" and not denials
            else [made.filtered(replace(condition, negated=bool(denials)))]
        )


def _unnamed(draft: Draft, literal: Literal, bound: object) -> Iterator[tuple[Draft, Attribute, bool]]:
    """The value's own kind or unit may tell the column. A bare "under 500" is a price."""
    if isinstance(bound, Cue) and bound.dimension not in ("", "time", "size", "height"):
        return
    only = plain_measures(draft)
    is_an_hour = draft.linked.tokens[literal.start - 1].is_a("at_an_hour")
    for attribute in draft.query.table.attributes:
        column = attribute.column
        is_dated = column.kind in ("date", "time") or column.is_years
        if literal.kind != "number" or literal.is_year or column.kind == "time":
            likelihood = 1.0 * is_dated * (literal.kind != "number" or column.kind != "time" or is_an_hour)
            likelihood *= 0.6 if column in column.table.hours[1::2] else 1
        elif literal.unit:
            is_money = literal.unit.isupper() or literal.unit == "pound"
            likelihood = 1.0 if column.unit else fit("price", column) * is_money
        else:
            likelihood = 0
        if column.kind == "number" and not literal.unit and not column.is_years:
            likelihood = (
                max(0.85 * fit("price", column), 0.7 * (only == [attribute]))
                if bound
                else 0.4 * (literal.low in column.shown)
            )
        if likelihood > 0:
            yield draft.reaching(attribute).noting(implied_measure=1, faint_measure=1 - likelihood), attribute, False


def with_rival(draft: Draft, inner: tuple[Span, Query] | None = None) -> Iterator[Draft]:
    """Against another row's value, or beside it in the table's order."""
    if not inner:
        yield draft
    table = draft.query.table
    for cue in draft.cues("compare", "neighbour"):
        for made, rival in _rivals(draft, cue, inner):
            made = made.taking(cue, _than(made, cue))
            if cue.kind == "neighbour":
                order = Attribute(table.order)
                beyond = made.filtered(Filter(order, cast(Test, cue.sign), replace(rival, outputs=(order,))))
                yield beyond.noting(by_order=1, all_beyond=1)
                yield beyond.asking(extreme=Extreme(order, cue.sign == "<")).taking(
                    *beyond.cues("neighbour"), by_order=1
                )
            elif _than(draft, cue) or is_inflected(draft.linked.tokens[cue.start].text):
                for measured, attribute, is_reversed in measures(made, cue, cue):
                    sign = cast(Test, _REVERSED[cue.sign] if is_reversed else cue.sign)
                    yield measured.filtered(Filter(attribute, sign, replace(rival, outputs=(attribute,))))


def _rivals(draft: Draft, cue: Cue, inner: tuple[Span, Query] | None) -> Iterator[tuple[Draft, Query]]:
    table = draft.query.table
    if inner:
        if inner[1].table is table and inner[0].start >= cue.end and _leads_to(draft, cue, inner[0]):
            yield draft, inner[1]
        return
    for mention in draft.linked.mentions:
        if draft.has(mention) and mention.start >= cue.end and _leads_to(draft, cue, mention):
            for attribute, terms, signals in operands(draft, mention):
                if not attribute.via:
                    made = draft.taking(mention, **signals, of_key=attribute.column is table.key)
                    yield made, Query(table, filters=(Filter(attribute, "is", terms),))
