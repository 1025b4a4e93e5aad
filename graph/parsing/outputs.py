"""What a question wants back: a column, a count, a sum, a yes or no."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.answers import AnswerType
from graph.linking.dimensions import fit
from graph.linking.names import SURE, title_of
from graph.linking.tokens import Span
from graph.linking.values import Mention
from graph.parsing.draft import Draft, Naming
from graph.parsing.measures import plain_measures
from graph.query import Query
from graph.tables import Attribute, Column

# The titles of columns that answer "who" and "where".
_ASKED_FOR = {
    "person": re.compile(
        r"(?:\w{2,}(?:[^d]er|or|ant|ent|ist|ee|тель|щик|ент)|staff|person|coach|host|chef|guest|lead|head|by|team|фио"
        r"|автор|врач|тренер|мастер|менеджер|сотрудник)s?(?: name)?$"
    ),
    "place": re.compile(
        r"location|place|address|room|venue|site|branch|floor|where|адрес|мест|пункт|кабинет|филиал|зал"
    ),
}


def with_output(draft: Draft, *, inner: bool) -> Iterator[Draft]:
    query = draft.query
    is_one_row = _names_one(query) and query.table.key.distinctness == 1
    if is_one_row and draft.linked.expects is not AnswerType.YES_NO:
        draft = draft.noting(overdetermined=len(query.filters) > 1 or bool(query.extreme))
    for made in _columns(draft, inner=inner):
        for ranked in _with_group(made):
            if inner:
                yield ranked
            else:
                yield from _aggregates(ranked)
    if not inner and not (draft.query.extreme and draft.query.extreme.by):
        yield from _without_column(draft)


def _asks(draft: Draft) -> str:
    cues = [cue for cue in draft.linked.of("asks") if draft.start <= cue.start < draft.end]
    return cues[0].sign if cues and not draft.linked.gap(draft.start, cues[0].start) else ""


def head(draft: Draft) -> int | None:
    """The first word that may say what is wanted, as "city" does in "which is the largest city"."""
    linked = draft.linked
    skipped: list[Span] = [
        *linked.of("count", "sum", "avg", "extreme", "order", "degree", "difference", "ordinal"),
        *linked.literals,
    ]
    skipped += [one for one in linked.mentions if not draft.has(one)]
    skipped += [
        Mention(n, n + 1, {}) for n, token in enumerate(linked.tokens) if token.weight < 1 and not draft.is_free(n)
    ]
    for cue in linked.of("extreme"):  # the adjective in "the most crowded room"
        if (
            cue.end + 1 < draft.end
            and linked.tokens[cue.end].text.endswith(("ed", "ous", "e"))
            and linked.tokens[cue.end + 1].weight == 1
        ):
            skipped += [replace(cue, end=cue.end + 1)] * (linked.tokens[cue.start].text in ("most", "least"))
    words = (
        n
        for n in range(draft.start, draft.end)
        if linked.tokens[n].weight >= 0.5 or max(linked.affinity[n].values(), default=0) >= SURE
    )
    return next((n for n in words if not any(one.start <= n < one.end for one in skipped)), None)


def _columns(draft: Draft, *, inner: bool) -> Iterator[Draft]:
    query, linked, asks, first = draft.query, draft.linked, _asks(draft), head(draft)
    for attribute in query.table.attributes:
        column = attribute.column
        namings, typed = list(draft.namings(column)), 0 if inner else _typed(draft, attribute, asks)
        is_key, is_measure = (
            attribute == Attribute(query.table.key),
            bool(query.extreme and query.extreme.measure == attribute),
        )
        named_rows = [one for one in query.filters if one.attribute.column is query.table.key and not one.negated]
        if not (namings or typed or is_key or is_measure) or (column.kind == "yes/no" and not named_rows):
            continue
        at_head = linked.affinity[first].get(column, 0) if first is not None else 0
        made = (
            draft.reaching(attribute)
            .asking(outputs=(attribute,))
            .noting(
                head_agrees=at_head,
                head_disagrees=first is not None and max(linked.affinity[first].values(), default=0) - at_head,
                echo=_is_echo(query, attribute),
                wrong_type=_is_wrong_type(column, asks),
                typed=typed,
                foreign_output=column.domain is not column,
                constant_output=len(column.shown) == 1,
                not_as_asked=asks in (*_ASKED_FOR, "time") and not typed and not is_key,
                range_echo=any(one.attribute == attribute and one.test != "is" for one in query.filters),
            )
        )
        if typed:
            made = made.taking(*made.cues("degree"))
        for naming in namings:
            is_a_state = naming.start > 1 and linked.tokens[naming.start - 1].text in ("in", "в") and not named_rows
            if is_a_state and column.kind == "number" and not (asks or draft.cues("count", "sum", "avg", "extreme")):
                continue  # "helmets in stock" asks for helmets
            yield (named := made.naming(naming, guessed_output=1 - naming.strength, range_echo=is_a_state and not asks))
            yield from () if inner else _further(named, naming)
        if (typed or is_key or is_measure) and (not inner or at_head >= SURE):
            yield made.noting(
                unnamed_output=not typed and at_head < SURE, unnamed_measure=is_measure and at_head < SURE
            )


def _typed(draft: Draft, attribute: Attribute, asks: str) -> float:
    """How well the column suits the asking word alone."""
    column = attribute.column
    if attribute.via and attribute.via[0] is not draft.query.table.key:
        return 0
    if degrees := draft.cues("degree"):
        return max(abs(fit(cue.dimension, column)) for cue in degrees)
    if asks == "time":
        is_day = column.kind == "text" and not draft.linked.names.titles[column].isdisjoint(
            {"day", "date", "time", "ден"}
        )
        return max(fit("time", column), 0.8 * is_day)
    if asks == "amount":
        return fit("price", column) * (not draft.cues("count"))
    if asks == "thing" and not attribute.via and column.domain is not column and head(draft) in (None, draft.end - 1):
        return 0.5 * any(map(str.isdigit, str(next(iter(column.table.key.shown)))))  # of an order, its product
    if asks in _ASKED_FOR and column.kind == "text":
        nearness = max(
            0.8 * bool(_ASKED_FOR[asks].search(title_of(column.name))),
            draft.linked.names.by_meaning(asks).get(column, 0),
        )
        return nearness + 0.15 * (column.domain is not column) * (asks == "place") if nearness > 0.35 else 0
    return 0


def _is_echo(query: Query, attribute: Attribute) -> bool:
    """The answer would only repeat a value that the question gave."""
    same = [one for one in query.filters if one.attribute == attribute and one.test == "is" and not one.negated]
    return any(not query.extreme if isinstance(one.operand, Query) else len(one.operand) == 1 for one in same)


def _names_one(query: Query) -> bool:
    own = (one for one in query.filters if not (one.negated or one.attribute.via))
    named = (one for one in own if one.attribute.column is query.table.key or _is_an_id(one.attribute.column))
    return any(one.test == "is" and isinstance(one.operand, tuple) and len(one.operand) == 1 for one in named)


def _opens_with_it(draft: Draft) -> bool:
    """ "B-101 cancelled?" asks, and "cancel B-101" does not."""
    linked = draft.linked
    is_named_first = any(
        not one.start and any(column.distinctness == 1 for column in one.choices) for one in linked.mentions
    )
    return is_named_first or "?" in linked.text or 1 in linked.affinity[0].values() or not linked.tokens[0].weight


def _is_an_id(column: Column) -> bool:
    return column.kind == "text" and column.distinctness == 1 and any(map(str.isdigit, str(next(iter(column.shown)))))


def _is_wrong_type(column: Column, asks: str) -> bool:
    if asks in _ASKED_FOR:
        return (column.kind != "text" and asks == "person") or column.kind in ("date", "time", "yes/no")
    is_a_name = column is column.table.key and column.kind == "text" and not any(map(str.isdigit, str(column.cells[0])))
    return asks == "time" and (is_a_name or (column.kind == "number" and not column.is_years))


def _further(draft: Draft, first: Naming) -> Iterator[Draft]:
    """ "The price and weight"."""
    if first.end < draft.end and draft.linked.tokens[first.end].text in ("and", "и"):
        for column in draft.query.table.columns:
            for naming in draft.namings(column):
                if naming.start > first.end and not draft.distance(first, naming) and naming.strength >= SURE:
                    yield draft.naming(naming).asking(outputs=(*draft.query.outputs, Attribute(column)))


def _with_group(draft: Draft) -> Iterator[Draft]:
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
    yield draft
    measure = extreme.measure
    if (
        measure in plain_measures(draft)
        and output.column.kind == "text"
        and output.column.distinctness < 0.9
        and not query.table.repeats_things
    ):
        for how in ("sum", "avg"):
            if (cues := draft.cues(how)) or how == "sum":
                is_most = any(token.text in ("most", "least", "fewest", "всего") for token in draft.linked.tokens)
                made = draft.taking(*cues[:1], summed=not cues, most_summed=is_most and not cues)
                yield made.asking(extreme=replace(extreme, by=how, group=output))


def _aggregates(draft: Draft) -> Iterator[Draft]:
    query = draft.query
    column, counts = query.outputs[0].column, draft.cues("count")
    is_yes_no = draft.linked.expects is AnswerType.YES_NO
    if column.kind != "number" or column.is_years:
        yield draft.noting(yes_no_listed=is_yes_no, amount_unanswered=_asks(draft) == "amount")
        for cue in counts[:1]:
            counted = draft.taking(
                cue,
                *draft.cues("sum"),
                counts=1,
                counts_one_row=_names_one(query) and not query.outputs[0].via and query.table.key.distinctness > 0.8,
            )
            is_own_name = query.outputs[0] == Attribute(query.table.key) and column.domain is column
            by_row = is_own_name and not query.table.repeats_things
            yield from _grouped(counted.asking(aggregate="count", outputs=() if by_row else query.outputs))
        return
    plain = draft.taking(*counts[:1], yes_no_listed=is_yes_no)
    yield plain
    for how in ("sum", "avg"):
        for cue in draft.linked.of(how)[:1]:  # "total" may also be in the column's title
            yield from _grouped(plain.taking(cue, totals=1).asking(aggregate=how))
    if counts and not query.extreme:
        yield from _grouped(plain.asking(aggregate="sum").noting(summed_unasked=1))
    compared = [
        one for one in query.filters if one.test == "is" and isinstance(one.operand, tuple) and len(one.operand) == 2
    ]
    for cue in draft.cues("difference")[:1] if compared else ():
        made = plain.taking(cue, *draft.cues("compare"), *draft.cues("between"), difference=1)
        yield made.asking(aggregate="difference", group=compared[0].attribute)


def _grouped(draft: Draft) -> Iterator[Draft]:
    yield draft
    for cue in draft.cues("group"):
        for attribute in draft.query.table.attributes:
            for naming in draft.namings(attribute.column):
                if naming.start == cue.end and naming.strength >= SURE:
                    yield draft.taking(cue).naming(naming).reaching(attribute).asking(group=attribute)


def _without_column(draft: Draft) -> Iterator[Draft]:
    query, table = draft.query, draft.query.table
    for cue in draft.cues("count")[:1]:
        counted = (Attribute(table.key),) if table.repeats_things else ()
        yield from _grouped(
            draft.taking(
                cue,
                *draft.cues("sum"),
                counts=1,
                counts_rows=1,
                counts_one_row=_names_one(query) and table.key.distinctness > 0.8,
            ).asking(aggregate="count", outputs=counted)
        )
    if draft.linked.expects is AnswerType.YES_NO and query.filters and not draft.cues("or"):
        made = draft.asking(aggregate="exists", outputs=(Attribute(table.key),))
        yield made.noting(yes_no=1, bare_yes_no=len(query.filters) == 1 and not query.extreme)
    elif (
        len(query.filters) == 2 and not _asks(draft) and _names_one(query) and _opens_with_it(draft)
    ):  # "Towpath in stock?"
        yield draft.asking(aggregate="exists", outputs=(Attribute(table.key),)).noting(
            yes_no=1, yes_no_unasked=1, overdetermined=-(table.key.distinctness == 1)
        )
    is_named = [one.attribute for one in query.filters] == [Attribute(table.key)] and not query.extreme
    if is_named and len(table.columns) > 2 and _asks(draft) in ("", "thing"):
        yield draft.asking(outputs=tuple(map(Attribute, table.columns))).noting(whole_row=1)
    for cue in draft.cues("difference")[:1]:  # "how much heavier is one than the other"
        for quality in (
            one for one in draft.linked.of("compare") if one.dimension and cue.start <= one.start < cue.end
        ):
            for column in (column for column in table.columns if fit(quality.dimension, column) > 0):
                made = draft.asking(outputs=(Attribute(column),)).noting(
                    faint_measure=1 - fit(quality.dimension, column)
                )
                yield from (one for one in _aggregates(made) if one.query.aggregate == "difference")
