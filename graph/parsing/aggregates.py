"""Counts, sums, groups, differences and yes or no."""

from collections.abc import Iterator
from dataclasses import replace

from core.answers import AnswerType
from core.text.packs import pattern
from core.text.quantities import CURRENCY_SIGNS
from graph.linking.cues import Cue
from graph.linking.dimensions import fit
from graph.linking.names import SURE
from graph.linking.tokens import keys
from graph.parsing.asking import asking_word, is_quantity, names_one, names_things
from graph.parsing.draft import Draft
from graph.parsing.measures import plain_measures
from graph.query import Aggregate, Filter
from graph.tables import Attribute, Column


def aggregates(draft: Draft) -> Iterator[Draft]:
    query = draft.query
    column, counts = query.outputs[0].column, draft.cues("count")
    is_yes_no = draft.linked.expects is AnswerType.YES_NO
    if column.kind != "number" or column.is_years:
        yield draft.noting(
            yes_no_listed=is_yes_no,
            amount_unanswered=asking_word(draft) == "amount" and not fit("price", column) and not _is_priced(column),
        )
        for cue in counts[:1]:
            counted = draft.taking(
                cue,
                *draft.cues("sum"),
                counts=1,
                counts_one_row=names_one(query) and not query.outputs[0].via and query.table.key.distinctness > 0.8,
            )
            is_own_name = query.outputs[0] == Attribute(query.table.key) and column.domain is column
            is_the_table = not set(keys(query.table.name)).isdisjoint(token.stem for token in draft.linked.tokens)
            # One pizza in three sizes is one pizza, but a class on three days is three classes.
            is_in_variants = column.distinctness < 0.8 and not any(one.is_when for one in query.table.columns)
            is_in_parts = bool(query.table.part) and not is_the_table
            by_row = is_own_name and not (query.table.repeats_things or is_in_variants or is_in_parts)
            yield from _grouped(counted.asking(aggregate="count", outputs=() if by_row else query.outputs))
        return
    plain = draft.taking(*counts[:1], yes_no_listed=is_yes_no)
    yield plain
    for how in ("sum", "avg"):
        # "Total" may also be in the column's title, but as part of a thing's name it asks for nothing.
        for cue in [cue for cue in draft.linked.of(how) if not _is_in_a_name(draft, cue)][:1]:
            yield from _grouped(plain.taking(cue, totals=1).asking(aggregate=how))
    if counts and not query.extreme:
        yield from _grouped(plain.asking(aggregate="sum").noting(summed_unasked=1))
    compared = [
        one for one in query.filters if one.test == "is" and isinstance(one.operand, tuple) and len(one.operand) == 2
    ]
    for cue in draft.cues("difference")[:1] if compared else ():
        made = plain.taking(cue, *draft.cues("compare"), *draft.cues("between"), difference=1)
        yield made.asking(aggregate="difference", group=compared[0].attribute)


def _is_in_a_name(draft: Draft, cue: Cue) -> bool:
    names = (one for one in draft.linked.mentions if one.end - one.start > cue.end - cue.start)
    return not draft.has(cue) and any(one.start <= cue.start < one.end for one in names)


def _is_priced(column: Column) -> bool:
    """Text such as "£5 per head, or £40 a group"."""
    return column is not column.table.key and any(sign in text for text in column.sample for sign in CURRENCY_SIGNS)


def _grouped(draft: Draft) -> Iterator[Draft]:
    yield draft
    for cue in draft.cues("group"):
        for attribute in draft.query.table.attributes:
            for naming in draft.namings(attribute.column):
                if naming.start == cue.end and naming.strength >= SURE:
                    yield draft.taking(cue).naming(naming).reaching(attribute).asking(group=attribute)


def without_column(draft: Draft) -> Iterator[Draft]:
    query, table = draft.query, draft.query.table
    for cue in draft.cues("count")[:1]:
        counted = (Attribute(table.key),) if table.repeats_things else ()
        yield from _grouped(
            draft.taking(
                cue,
                *draft.cues("sum"),
                counts=1,
                counts_rows=1,
                counts_one_row=names_one(query)
                and (table.key.distinctness > 0.8 or any(map(is_quantity, table.columns))),
            ).asking(aggregate="count", outputs=counted)
        )
    if draft.linked.expects is AnswerType.YES_NO and query.filters and not draft.cues("or"):
        yield from _yes_or_no(draft)
    elif (
        len(query.filters) == 2 and not asking_word(draft) and names_one(query) and _opens_with_it(draft)
    ):  # "Towpath in stock?"
        yield draft.asking(aggregate="exists", outputs=(Attribute(table.key),)).noting(
            yes_no=1,
            yes_no_unasked=1,
            asks_if_any=draft.linked.tokens[0].is_a("asks_if_any") or "?" in draft.linked.text,
            overdetermined=-(table.key.distinctness == 1),
        )
    elif query.filters and draft.linked.tokens[0].is_a("asks_if_any") and names_one(query):
        yield from _yes_or_no(draft)
    is_named = [one.attribute for one in query.filters] == [Attribute(table.key)] and not query.extreme
    if is_named and len(table.columns) > 2 and asking_word(draft) in ("", "thing"):
        yield draft.asking(outputs=tuple(map(Attribute, table.columns))).noting(whole_row=1)
    for cue in draft.cues("difference")[:1]:  # "how much heavier is one than the other"
        for quality in (one for one in draft.linked.of("compare") if one.dimension and cue.start <= one.start):
            for column in (column for column in table.columns if fit(quality.dimension, column) > 0):
                made = draft.asking(outputs=(Attribute(column),)).noting(
                    implied_difference=1, faint_measure=1 - fit(quality.dimension, column)
                )
                yield from (one for one in aggregates(made) if one.query.aggregate == "difference")


def _yes_or_no(draft: Draft) -> Iterator[Draft]:
    query, table = draft.query, draft.query.table
    made = draft.asking(aggregate="exists", outputs=(Attribute(table.key),))
    if query.extreme and not names_things(query):  # something is always the cheapest
        return
    is_bare = len(query.filters) == 1 and not query.extreme
    is_wanted = is_bare or pattern("queries.asks_for_stock").search(draft.linked.text)
    if (
        is_wanted and table.stock and all(one.test == "is" for one in query.filters)
    ):  # to list a thing is not to have it
        yield made.filtered(Filter(Attribute(table.stock), "has")).noting(yes_no=1, in_stock=1)
    elif is_bare and query.filters[0].attribute.column.is_weekdays:  # a timetable lists all that is on
        yield made.noting(yes_no=1)
    else:
        yield made.noting(yes_no=1, **{"only_listed" if names_things(query) else "bare_yes_no": is_bare})
    for column in table.columns if is_bare and names_one(query) else ():
        if column.is_remarks:  # only the reader can tell whether a remark means yes
            yield draft.asking(outputs=(Attribute(column),)).noting(remark=1)


def _opens_with_it(draft: Draft) -> bool:
    """ "B-101 cancelled?" asks, and "cancel B-101" does not."""
    linked = draft.linked
    is_named_first = any(
        not one.start and any(column.distinctness == 1 for column in one.choices) for one in linked.mentions
    )
    return is_named_first or "?" in linked.text or 1 in linked.affinity[0].values() or not linked.tokens[0].weight


def with_group(draft: Draft) -> Iterator[Draft]:
    """In "which shop sold most", the things ranked are the output's, and each may have many rows."""
    query = draft.query
    extreme, output = query.extreme, query.outputs[0]
    if not extreme:
        yield draft
        return
    key = Attribute(query.table.key)
    if extreme.by:
        for group in dict.fromkeys([output, key]):
            can_differ = group.column.distinctness < 1 or bool(
                extreme.measure and (extreme.measure.via or extreme.measure.column.distinctness != 1)
            )
            if group != extreme.measure and can_differ:
                yield draft.asking(extreme=replace(extreme, group=group)).noting(
                    ranks_other_than_output=group != output
                )
        return
    measure = extreme.measure
    if output.column is query.table.part and measure in plain_measures(draft):  # the best month, and not the best row's
        averaging = draft.cues("avg")[:1]
        by: Aggregate = "avg" if averaging else "sum"
        yield draft.taking(*averaging, *draft.cues("sum")).asking(extreme=replace(extreme, by=by, group=output))
        return
    yield draft
    if (
        measure in plain_measures(draft)
        and output.column.kind == "text"
        and output.column.distinctness < 0.9
        and not query.table.repeats_things
    ):
        for how in ("sum", "avg"):
            if (cues := draft.cues(how)) or how == "sum":
                is_most = any(token.is_a("most") for token in draft.linked.tokens)
                made = draft.taking(*cues[:1], summed=not cues, most_summed=is_most and not cues)
                yield made.asking(extreme=replace(extreme, by=how, group=output))
