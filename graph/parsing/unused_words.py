"""The words that a finished draft did not use. Each either repeats something in it, or counts against it."""

from collections import Counter
from dataclasses import replace

from core.text.packs import pattern
from graph.linking.dimensions import siblings
from graph.linking.names import POSSIBLE, SURE, title_of
from graph.linking.tokens import LIGHT, keys
from graph.parsing.asking import head, is_the_tables_verb, names_one
from graph.parsing.draft import Draft
from graph.tables import Attribute

_RELATED = 0.38
_OPERATIONS = (
    "count",
    "avg",
    "difference",
    "not",
    "same",
    "compare",
    "extreme",
    "order",
    "ordinal",
    "degree",
    "or",
    "or beyond",
)


def settled(draft: Draft) -> Draft:
    linked, query = draft.linked, draft.query
    is_whole_row = len(query.outputs) == len(query.table.columns) > 2
    used = {one.column for one in (replace(query, outputs=()) if is_whole_row else query).attributes} | {
        query.table.key
    }
    used |= {attribute.via[0] for attribute in query.attributes if attribute.via}
    table_words = {word for column in used for word in keys(title_of(column.table.name))}
    table_words -= {
        word
        for one in used
        for column in one.table.columns
        if column not in used
        for word in linked.names.titles[column]
    }
    taken = {
        token.stem for n, token in enumerate(linked.tokens[: draft.end]) if n >= draft.start and not draft.is_free(n)
    }
    signals = Counter[str]()
    for n in (n for n in range(draft.start, draft.end) if draft.is_free(n)):
        nearness = max(linked.affinity[n].get(column, 0) for column in used)
        name, amount = _leftover(draft, n, nearness, table_words)
        if name in ("unplaced", "verb_unplaced") and any(one.column.is_remarks for one in query.outputs):
            name, amount = "left_to_remark", 1
        signals["unplaced"] += name == "value_elsewhere"
        signals["unplaced_beside_part"] += name == "unplaced" and _is_beside_a_part(draft, n)
        signals["restriction_ignored"] += name == "unplaced" and _restricts_the_rows(draft, n)
        is_repeated = name == "absorbed" and linked.tokens[n].stem in taken
        signals["repeated" if is_repeated else name] += amount  # type: ignore[assignment]
        signals["guessed"] += (1 - amount) * (name == "absorbed") * (amount > 0)  # type: ignore[assignment]
        signals["padding_fits"] += nearness * (name == "padding")  # type: ignore[assignment]
    is_bare = not (query.filters or query.extreme)
    is_central = sum(attribute.via is not None for attribute in query.table.attributes) / (
        len(query.table.attributes) + 5
    )
    return draft.noting(
        **signals,
        unconditional=is_bare,
        vacuous=is_bare and signals["unplaced"] > 0,
        central=is_central,
        in_document=query.table.in_document,
    )


def _leftover(draft: Draft, n: int, nearness: float, table_words: set[str]) -> tuple[str, float]:
    linked = draft.linked
    token = linked.tokens[n]
    operations = [cue for cue in linked.of(*_OPERATIONS) if cue.start <= n < cue.end and cue.sign != "?"]
    if token.weight and (nearness >= SURE or token.stem in table_words) and not operations:
        return "absorbed", 1
    if operations and (
        token.weight or operations[0].kind == "or" or (operations[0].start == n and operations[0].kind == "count")
    ):
        return "operation_ignored", 1 / (operations[0].end - operations[0].start)
    if any(cue.start == n for cue in linked.of("sum")):
        return "total_ignored", 1
    if token.text in linked.names.prepositions and any(one.start == n + 1 for one in linked.mentions):
        return "preposition", -1  # "from Leeds" was looked for under "To"
    if not token.weight:
        return "absorbed", 0
    if any(one.start <= n < one.end for one in linked.literals) and token.weight > LIGHT:
        is_hint = (
            token.number is not None and token.number < 20 and n + 1 < draft.end and not draft.is_free(n + 1) and n < 4
        )
        is_hint &= all(output.column.kind == "text" for output in draft.query.outputs)
        is_year = any(one.is_year and one.start == n for one in linked.literals)
        return "number_hinted" if is_hint else "year_ignored" if is_year else "number_ignored", 1
    if draft.query.aggregate == "exists" and token.is_a("states") and not _has_stock(draft):
        return "unplaced", 1  # padding in a list, but the very point of a yes or no
    if token.weight <= LIGHT:
        return "padding", 1
    holding = {
        column
        for one in linked.mentions
        if one.start <= n < one.end
        for column, (_, how) in one.choices.items()
        if how >= SURE
    }
    if holding and not _is_in_its_cell(draft, n):
        is_within_reach = any(
            one.column in holding or one.column.domain in holding for one in draft.query.table.attributes
        )
        return "value_ignored" if is_within_reach else "value_elsewhere", 1
    is_of_this_table = any(linked.affinity[n].get(column, 0) >= SURE for column in draft.query.table.columns)
    if _is_in_its_cell(draft, n) or (is_of_this_table and is_the_tables_verb(draft, n)):
        return "absorbed", 1
    if max(linked.affinity[n].values(), default=0) >= SURE:
        others = (one for used in draft.query.attributes for one in siblings(used.column))
        return "sibling_ignored" if any(
            linked.affinity[n].get(one, 0) >= SURE for one in others
        ) else "column_ignored", 1
    is_undecided = len(draft.query.outputs) > 1  # then the word may name a case that no column is for
    if not is_undecided and (nearness >= _RELATED or (nearness >= POSSIBLE and token.weight < 1)):
        return "absorbed", nearness
    before, query = linked.tokens[:n], draft.query
    is_of_rows = query.outputs in ((), (Attribute(query.table.key),)) and bool(query.filters or query.extreme)
    is_named = any(found.get(query.table.key, 0) >= SURE for found in linked.affinity[n + 1 : n + 3])
    if is_of_rows and not is_named and n == head(draft) and before and before[-1].is_a("before_the_head"):
        return "rows_renamed", 1 - nearness  # "which opera", of a table whose column is "Title"
    is_counted = query.aggregate in ("sum", "avg") or is_of_rows
    is_qualified = any(one.start == n + 1 and not draft.is_free(n + 1) for one in linked.mentions)
    if (
        is_counted
        and is_qualified
        and token.weight == 1
        and pattern("queries.noun_before_its_owner").fullmatch(token.text)
    ):
        return "rows_renamed", 1 - nearness
    is_verb = token.weight < 1 or (n == draft.end - 1 and any(other.is_a("did") for other in before))
    return "verb_unplaced" if is_verb else "unplaced", 1 - nearness


def _restricts_the_rows(draft: Draft, n: int) -> bool:
    """As in "horror films". A list of all the films would look like an answer, to the judge too."""
    query, following = draft.query, draft.linked.affinity[n + 1 : min(n + 2, draft.end)]
    is_of_many = not names_one(query) and query.aggregate != "exists"
    return is_of_many and any(found.get(query.table.key, 0) >= SURE for found in following)


def _is_beside_a_part(draft: Draft, n: int) -> bool:
    """In "tennis court", the word that is left out is what tells the court from those that are listed."""
    parts = (one for one in draft.linked.mentions if all(how < 1 for _, how in one.choices.values()))
    return any(n in (one.start - 1, one.end) and not draft.is_free(one.start) for one in parts)


def _is_in_its_cell(draft: Draft, n: int) -> bool:
    """The word is in the name of a thing that other words have already chosen."""
    chosen = (one.operand for one in draft.query.filters if one.test == "is" and not one.negated)
    names = [terms for terms in chosen if isinstance(terms, tuple) and terms]
    return any(
        all(isinstance(term, str) and draft.linked.tokens[n].stem in keys(term) for term in terms) for terms in names
    )


def _has_stock(draft: Draft) -> bool:
    return any(condition.test == "has" for condition in draft.query.filters)
