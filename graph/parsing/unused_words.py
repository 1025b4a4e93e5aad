"""The words that a finished draft did not use. Each either repeats something in it, or counts against it."""

from collections import Counter

from graph.linking.names import POSSIBLE, SURE, title_of
from graph.linking.tokens import LIGHT, keys
from graph.parsing.asking import head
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
    used = {attribute.column for attribute in query.attributes} | {query.table.key}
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
        is_repeated = name == "absorbed" and linked.tokens[n].stem in taken
        signals["repeated" if is_repeated else name] += amount  # type: ignore[assignment]
        signals["guessed"] += (1 - amount) * (name == "absorbed") * (amount > 0)  # type: ignore[assignment]
        signals["padding_fits"] += nearness * (name == "padding")  # type: ignore[assignment]
    is_bare = not (query.filters or query.extreme)
    is_central = sum(attribute.via is not None for attribute in query.table.attributes) / (
        len(query.table.attributes) + 5
    )
    return draft.noting(**signals, unconditional=is_bare, central=is_central, in_document=query.table.in_document)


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
    if any(one.start <= n < one.end and any(how >= SURE for _, how in one.choices.values()) for one in linked.mentions):
        return "value_ignored", 1
    if max(linked.affinity[n].values(), default=0) >= SURE:
        return "column_ignored", 1
    if nearness >= _RELATED or (nearness >= POSSIBLE and token.weight < 1):
        return "absorbed", nearness
    before, query = linked.tokens[:n], draft.query
    is_of_rows = query.outputs in ((), (Attribute(query.table.key),)) and bool(query.filters or query.extreme)
    is_named = any(found.get(query.table.key, 0) >= SURE for found in linked.affinity[n + 1 : n + 3])
    if is_of_rows and not is_named and n == head(draft) and before and before[-1].is_a("before_the_head"):
        return "rows_renamed", 1 - nearness  # "which opera", of a table whose column is "Title"
    is_verb = token.weight < 1 or (n == draft.end - 1 and any(other.is_a("did") for other in before))
    return "verb_unplaced" if is_verb else "unplaced", 1 - nearness


def _has_stock(draft: Draft) -> bool:
    return any(condition.test == "has" for condition in draft.query.filters)
