"""Which column a question wants back."""

from collections.abc import Iterator

from core.answers import AnswerType
from core.text.packs import pattern
from graph.linking.dimensions import siblings
from graph.linking.names import SURE, title_of
from graph.linking.tokens import VERB
from graph.parsing.aggregates import aggregates, with_group, without_column
from graph.parsing.asking import ASKED_FOR, asking_word, head, is_the_tables_verb, is_wrong_type, names_one, suits
from graph.parsing.draft import Draft, Naming
from graph.query import Query
from graph.tables import Attribute, Column

_CHOOSES, _AS_NAMED = 0.4, 0.08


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
    suited = {attribute: 0 if inner else suits(draft, attribute, asks) for attribute in query.table.attributes}
    for attribute, typed in suited.items():
        column, namings = (
            attribute.column,
            [one for one in draft.namings(attribute.column) if _may_ask(draft, one)],
        )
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
                echo=_is_echo(query, attribute) or (is_measure and _asks_which_has(draft)),
                wrong_type=is_wrong_type(column, asks),
                typed=typed,
                better_suited=max(suited.values()) - typed if asks in ASKED_FOR else 0,
                half_answered=not inner and any(_is_inside_a_question(draft, one, attribute) for one in namings),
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
            is_a_state &= not linked.of("difference")
            if is_a_state and column.kind == "number" and not (asks or draft.cues("count", "sum", "avg", "extreme")):
                continue  # "helmets in stock" asks for helmets
            named = made.naming(
                naming,
                guessed_output=1 - naming.strength,
                range_echo=is_a_state and not asks,
                describes_the_rows=_describes_the_rows(draft, naming),
                reversed=_is_reversed(draft, naming, attribute),
            )
            yield _with_siblings(named)
            yield from () if inner else _further(named, naming)
        if (typed or is_key or is_measure) and (not inner or at_head >= SURE):
            yield _with_siblings(
                made.noting(unnamed_output=not typed and at_head < SURE, unnamed_measure=is_measure and at_head < SURE)
            )


def _asks_which_has(draft: Draft) -> bool:
    """ "Which has the most storage" asks for the thing, and not for the figure."""
    tokens = draft.linked.tokens
    return any(token.is_a("has") for cue in draft.linked.of("asks") for token in tokens[cue.end : cue.end + 1])


def _may_ask(draft: Draft, naming: Naming) -> bool:
    is_a_preposition = not any(token.weight for token in draft.linked.tokens[naming.start : naming.end])
    return not is_the_tables_verb(draft, naming.start) and (not is_a_preposition or naming.end == draft.end)


def _with_siblings(draft: Draft) -> Draft:
    """Where the question does not choose between "Weekday price" and "Weekend price", both are the answer."""
    [output], words = draft.query.outputs, draft.linked.affinity[draft.start : draft.end]
    if draft.is_inner or draft.query.extreme or draft.linked.of("count", "sum", "avg", "difference"):
        return draft
    own = [found.get(output.column, 0) for found in words]

    def is_as_named(other: Column) -> bool:
        return all(
            max(how, found.get(other, 0)) < _CHOOSES or abs(found.get(other, 0) - how) < _AS_NAMED
            for how, found in zip(own, words, strict=True)
        )

    if draft.linked.names.titles[output.column] <= {token.stem for token in draft.linked.tokens}:
        return draft
    return draft.asking(
        outputs=tuple(Attribute(one, output.via) for one in siblings(output.column) if is_as_named(one))
    )


def _describes_the_rows(draft: Draft, naming: Naming) -> bool:
    """ "Rated films" asks for films, and not for their rating."""
    following = draft.linked.affinity[naming.end : naming.end + 1]
    is_a_participle = draft.linked.tokens[naming.end - 1].weight == VERB
    return is_a_participle and any(found.get(draft.query.table.key, 0) >= SURE for found in following)


def _is_inside_a_question(draft: Draft, naming: Naming, output: Attribute) -> bool:
    """In "who founded the publisher of X" and "what does the author of X sell", the column is only the subject."""
    tokens, start = draft.linked.tokens, naming.start
    if output.column.kind != "text" or output == Attribute(draft.query.table.key) or start < 3:
        return False
    verb, follows_asking = tokens[start - 2], any(cue.end == start - 2 for cue in draft.linked.of("asks"))
    is_a_verb = verb.is_a("does") or (verb.weight > 0 and draft.is_free(start - 2) and asking_word(draft) == "person")
    return tokens[start - 1].is_a("article") and follows_asking and is_a_verb


def _is_reversed(draft: Draft, naming: Naming, output: Attribute) -> bool:
    """In "what eats frogs" the frogs are eaten, so their own cell under "Eats" is not the answer."""
    linked, key = draft.linked, draft.query.table.key
    verb = linked.tokens[naming.start].text
    is_the_title = verb in title_of(output.column.name).split() and bool(pattern("tables.verb_title").search(verb))
    follows_asking = any(cue.end == naming.start for cue in linked.of("asks"))
    objects = (one for one in linked.mentions if key in one.choices and one.start >= naming.end)
    has_object = any(all(token.is_a("article") for token in linked.tokens[naming.end : one.start]) for one in objects)
    is_by_key = any(one.attribute == Attribute(key) for one in draft.query.filters)
    return is_the_title and follows_asking and has_object and is_by_key and output.column.kind == "text"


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
