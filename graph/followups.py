"""Questions about the last result: "which of them is cheapest?"."""

from datetime import date

from core.answers import AnswerType, Question, Selection
from core.text.packs import entries, pattern
from graph.confidence import is_complete
from graph.graph import Graph
from graph.interpretation import Interpretation
from graph.linking.linked import Earlier
from graph.query import Query
from graph.running import Result
from graph.tables import Column

_MOST_THINGS = 1000
_OF_THEM = entries("queries.of_them")[0]  # the cues of every language are looked for, so any one serves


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
    kept = {column: terms for column, terms in things.items() if 0 < len(terms) <= _MOST_THINGS and not result.is_cut}
    if len(query.filters) == len(query.outputs) == 1 and not (query.aggregate or query.extreme):
        kept.setdefault(query.outputs[0].column, [])  # with no things, it is what "and the other?" asks for
    return tuple(Selection(one.table.file, one.table.name, one.name, tuple(terms)) for one, terms in kept.items())


def readings(text: str, question: Question, graph: Graph, today: date) -> list[Interpretation]:
    """Of `text`, which is the question as it was completed; or of the user's own words about the last result."""
    last, typed = _earlier(question, graph), question.as_typed.rstrip("?!. ")
    earlier = {column: terms for column, terms in last.items() if terms}
    for asked in last.keys() - earlier if (opening := pattern("queries.asks_again").match(typed)) else ():
        again = graph.readings(f"{asked.name}: {typed[opening.end() if opening else 0 :]}", AnswerType.THING, {}, today)
        if again and is_complete(again[0]) and _asks_only_for(again[0], asked):
            return again
    if earlier and pattern("queries.points_back").search(typed):
        return graph.readings(typed, question.expects, earlier, today)
    is_a_list = any(len(terms) > 1 for terms in earlier.values())
    if is_a_list and pattern("queries.only_ranks").fullmatch(typed):
        return graph.readings(f"{typed} {_OF_THEM}", question.expects, earlier, today)
    found = graph.readings(text, question.expects, {}, today)
    query = found[0].query if found else None
    # "How far from the beach?" names no thing, and so is about the last one.
    if query and query.table.key in earlier and not (query.filters or query.extreme or query.aggregate or is_a_list):
        return (
            found
            if query.outputs[0].column is query.table.key
            else graph.readings(f"{typed} {_OF_THEM}", question.expects, earlier, today)
        )
    return found


def _asks_only_for(reading: Interpretation, column: Column) -> bool:
    query = reading.query
    is_lookup = bool(query.filters) and not (query.aggregate or query.extreme or "column_ignored" in reading.signals)
    return is_lookup and [output.column for output in query.outputs] == [column]


def _earlier(question: Question, graph: Graph) -> Earlier:
    """Looked up afresh, since the files, or the user's access to them, may have changed."""
    return {
        column: one.terms
        for one in question.earlier
        for table in graph.tables
        if (table.file, table.name) == (one.file, one.table) and (column := table.column(one.column))
    }
