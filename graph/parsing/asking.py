"""What a question's own words say about the kind of thing that it wants."""

from dataclasses import replace

from core.text.packs import pattern
from graph.linking.dimensions import fit
from graph.linking.names import SURE, title_of
from graph.linking.tokens import VERB, Span, keys_listed
from graph.linking.values import Mention
from graph.parsing.draft import Draft
from graph.query import Query
from graph.tables import Attribute, Column

# The titles of columns that answer "who" and "where".
ASKED_FOR = {"person": pattern("queries.person_title"), "place": pattern("queries.place_title")}
_DAYS = keys_listed("day_titles")


def asking_word(draft: Draft) -> str:
    cues = [cue for cue in draft.linked.of("asks") if draft.start <= cue.start < draft.end]
    if cues and not draft.linked.gap(draft.start, cues[0].start) and (cues[0].sign != "thing" or not cues[1:]):
        return cues[0].sign
    # "Gloves, how much?" asks at the end. A later "who" or "where" only opens a clause.
    later = (cue.sign for cue in cues if cue.sign in ("amount", "time") and not draft.is_inner)
    return next(later, "thing" if cues and not draft.linked.gap(draft.start, cues[0].start) else "")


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
    skipped += [Mention(n, n + 1, {}) for n in range(draft.start, draft.end) if is_the_tables_verb(draft, n)]
    for cue in linked.of("extreme"):  # the adjective in "the most crowded room"
        if (
            cue.end + 1 < draft.end
            and pattern("queries.after_most").fullmatch(linked.tokens[cue.end].text)
            and linked.tokens[cue.end + 1].weight == 1
        ):
            skipped += [replace(cue, end=cue.end + 1)] * linked.tokens[cue.start].is_a("most")
    words = (
        n
        for n in range(draft.start, draft.end)
        if linked.tokens[n].weight >= 0.5 or max(linked.affinity[n].values(), default=0) >= SURE
    )
    return next((n for n in words if not any(one.start <= n < one.end for one in skipped)), None)


def is_the_tables_verb(draft: Draft, n: int) -> bool:
    """ "Who ordered" says which table is meant, and does not ask for an order's number."""
    named = [column for column, how in draft.linked.affinity[n].items() if how >= SURE]
    return draft.linked.tokens[n].weight == VERB and any(column.is_codes and column.kind == "text" for column in named)


def suits(draft: Draft, attribute: Attribute, asks: str) -> float:
    """How well the column suits the asking word alone."""
    column = attribute.column
    if attribute.via and attribute.via[0] is not draft.query.table.key:
        return 0
    if degrees := draft.cues("degree"):
        return max(abs(fit(cue.dimension, column)) for cue in degrees)
    if asks == "time":
        is_day = column.kind == "text" and not draft.linked.names.titles[column].isdisjoint(_DAYS)
        return max(fit("time", column), 0.8 * is_day)
    if asks == "amount":
        is_of_things = is_quantity(column) and bool(names_things(draft.query) or draft.cues("sum"))
        return 0.8 * is_of_things if draft.cues("count") else fit("price", column)
    if asks == "thing" and not attribute.via and column.domain is not column and head(draft) in (None, draft.end - 1):
        return 0.5 * column.table.key.has_digits  # of an order, its product
    if asks == "place" and column.kind == "number":
        return 0.8 * bool(ASKED_FOR[asks].search(title_of(column.name)))
    if asks in ASKED_FOR and column.kind == "text":
        nearness = max(
            0.8 * bool(ASKED_FOR[asks].search(title_of(column.name))),
            draft.linked.names.by_meaning(asks).get(column, 0),
        )
        nearness *= 0.5 if len(column.shown) == 1 < len(column.cells) else 1  # what is true of every row tells little
        return nearness + 0.15 * (column.domain is not column) * (asks == "place") if nearness > 0.35 else 0
    return 0


def is_wrong_type(column: Column, asks: str) -> bool:
    if asks in ASKED_FOR:
        is_a_person = (
            asks == "place" and ASKED_FOR["person"].search(title_of(column.name)) and column is not column.table.key
        )
        return (
            bool(is_a_person)
            or (column.kind != "text" and asks == "person")
            or column.kind in ("date", "time", "yes/no")
        )
    is_a_name = column is column.table.key and column.kind == "text" and not column.has_digits
    return asks == "time" and (is_a_name or (column.kind == "number" and not column.is_years))


def names_one(query: Query) -> bool:
    own = (one for one in query.filters if not (one.negated or one.attribute.via))
    named = (one for one in own if one.attribute.column is query.table.key or _is_an_id(one.attribute.column))
    return any(one.test == "is" and isinstance(one.operand, tuple) and len(one.operand) == 1 for one in named)


def is_quantity(column: Column) -> bool:
    """Whether it says how many of its thing each row stands for."""
    is_titled = column is column.table.stock or pattern("tables.quantity_title").search(column.name)
    return column.kind == "number" and bool(is_titled)


def names_things(query: Query) -> bool:
    return any(one.attribute == Attribute(query.table.key) and not one.negated for one in query.filters)


def _is_an_id(column: Column) -> bool:
    return column.kind == "text" and column.distinctness == 1 and column.has_digits
