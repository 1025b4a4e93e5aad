"""Which column a question wants back."""

from collections.abc import Iterator

from core.answers import AnswerType
from graph.linking.names import SURE
from graph.parsing.aggregates import aggregates, with_group, without_column
from graph.parsing.asking import ASKED_FOR, asking_word, head, is_wrong_type, names_one, suits
from graph.parsing.draft import Draft, Naming
from graph.query import Query
from graph.tables import Attribute


def with_output(draft: Draft, *, inner: bool) -> Iterator[Draft]:
    query = draft.query
    is_one_row = names_one(query) and query.table.key.distinctness == 1
    if is_one_row and draft.linked.expects is not AnswerType.YES_NO:
        draft = draft.noting(overdetermined=len(query.filters) > 1 or bool(query.extreme))
    for made in _columns(draft, inner=inner):
        for ranked in with_group(made):
            if inner:
                yield ranked
            else:
                yield from aggregates(ranked)
    if not inner and not (draft.query.extreme and draft.query.extreme.by):
        yield from without_column(draft)


def _columns(draft: Draft, *, inner: bool) -> Iterator[Draft]:
    query, linked, asks, first = draft.query, draft.linked, asking_word(draft), head(draft)
    for attribute in query.table.attributes:
        column = attribute.column
        namings, typed = list(draft.namings(column)), 0 if inner else suits(draft, attribute, asks)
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
                wrong_type=is_wrong_type(column, asks),
                typed=typed,
                foreign_output=column.domain is not column,
                constant_output=len(column.shown) == 1,
                not_as_asked=asks in (*ASKED_FOR, "time") and not typed and not is_key,
                range_echo=any(one.attribute == attribute and one.test != "is" for one in query.filters),
            )
        )
        if typed:
            made = made.taking(*made.cues("degree"))
        for naming in namings:
            is_a_state = naming.start > 1 and linked.tokens[naming.start - 1].is_a("in") and not names_one(query)
            if is_a_state and column.kind == "number" and not (asks or draft.cues("count", "sum", "avg", "extreme")):
                continue  # "helmets in stock" asks for helmets
            yield (named := made.naming(naming, guessed_output=1 - naming.strength, range_echo=is_a_state and not asks))
            yield from () if inner else _further(named, naming)
        if (typed or is_key or is_measure) and (not inner or at_head >= SURE):
            yield made.noting(
                unnamed_output=not typed and at_head < SURE, unnamed_measure=is_measure and at_head < SURE
            )


def _is_echo(query: Query, attribute: Attribute) -> bool:
    """The answer would only repeat a value that the question gave."""
    same = [one for one in query.filters if one.attribute == attribute and one.test == "is" and not one.negated]
    return any(not query.extreme if isinstance(one.operand, Query) else len(one.operand) == 1 for one in same)


def _further(draft: Draft, first: Naming) -> Iterator[Draft]:
    """ "The price and weight"."""
    if first.end < draft.end and draft.linked.tokens[first.end].is_a("and"):
        for column in draft.query.table.columns:
            for naming in draft.namings(column):
                if naming.start > first.end and not draft.distance(first, naming) and naming.strength >= SURE:
                    yield draft.naming(naming).asking(outputs=(*draft.query.outputs, Attribute(column)))
