"""Questions about the last result: "which of them is cheapest?"."""

import re
from dataclasses import replace

from core.answers import Question, Selection
from graph.graph import Graph, Reading
from graph.linking.linked import Earlier
from graph.linking.names import SURE
from graph.query import Filter, Query
from graph.sparql import Result
from graph.tables import Attribute

_MOST_THINGS = 1000
_POINTS_BACK = re.compile(
    r"\b(?:them|those|these|they|their|its?|that one|них|их|они|он[ао]?|н?его|н?е[её])\b", re.IGNORECASE
)


def selection(query: Query, result: Result) -> tuple[Selection, ...]:
    """What "it" or "them" may mean next: the answer, where that is a thing, and the rows that it came from."""
    key = query.table.key
    things = {key: list(dict.fromkeys(term for row in result.rows for term in key.cells[row]))}
    if (
        len(query.outputs) == 1
        and not query.aggregate
        and query.outputs[0].column.domain.table.key is query.outputs[0].column.domain
    ):
        things = {query.outputs[0].column.domain: result.values}
    return tuple(
        Selection(column.table.file, column.table.name, column.name, tuple(terms))
        for column, terms in things.items()
        if 0 < len(terms) <= _MOST_THINGS and not result.is_cut
    )


def wordings(question: Question, graph: Graph) -> list[tuple[str, Earlier]]:
    """With a pronoun, the user's own words and the last result; else the question as it was completed."""
    if (earlier := _earlier(question, graph)) and _POINTS_BACK.search(question.as_typed):
        return [(question.as_typed, earlier)]
    is_bare = earlier and question.as_typed != question.text and len(question.as_typed.split()) <= 4
    return [(question.text, {}), *([(question.as_typed, {})] if is_bare and _only_ranks(question.as_typed) else [])]


def narrowed(reading: Reading, question: Question, graph: Graph) -> Reading:
    """ "Which is cheapest?" after a list is asked of that list, unless it names the whole table."""
    query, linked = reading.query, reading.draft.linked
    terms = _earlier(question, graph).get(query.table.key, ())
    names_table = any(found.get(query.table.key, 0) >= SURE for found in linked.affinity)
    if len(terms) < 2 or query.filters or not query.extreme or names_table:
        return reading
    query = replace(query, filters=(Filter(Attribute(query.table.key), "is", terms),))
    return Reading(replace(reading.draft, query=query), graph.store.run(query))


def _only_ranks(text: str) -> bool:
    return bool(re.search(r"est\b|\b(?:most|least|сам\w+|всего)\b", text, re.IGNORECASE))


def _earlier(question: Question, graph: Graph) -> Earlier:
    """Looked up afresh, since the files, or the user's access to them, may have changed."""
    return {
        column: one.terms
        for one in question.earlier
        for table in graph.tables
        if (table.file, table.name) == (one.file, one.table) and (column := table.column(one.column))
    }
