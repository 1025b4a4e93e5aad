"""A reading of the question, and its result, as an answer with its rows."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from core import limits
from core.answers import Ask, Candidate, Question, Source, Step
from core.text.words import fold
from graph import followups, wording
from graph.confidence import confidence, is_loose
from graph.graph import Graph, Graphs, Interpretation
from graph.plausibility import is_plausible
from graph.query import Query
from graph.sparql import Result
from graph.tables import Table
from graph.versions import in_version, named_version

_LINES_SHOWN, _ROWS_CITED = 10, 3
_TEXT_MAY_CHOOSE = 12
_A_SUM = re.compile(r"\d ?(?:[+*÷^]|% (?:of|от)) ?\d|будет \d+ ?: ?\d")
_EXPECTING_YES = re.compile(r"^(do|does|did|is|are|was|were|has|have)n['’]?t\b", re.IGNORECASE)  # it denies nothing


class GraphAnswerer:
    def __init__(self, graphs: Graphs, catalogue: Callable[[str], wording.Say]) -> None:
        self.graphs, self._catalogue = graphs, catalogue

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        graph = self.graphs.seen_with(question.scopes)
        if not graph or question.about_own_case or question.skips == "graph" or _A_SUM.search(question.text):
            return []
        text, version = named_version(_EXPECTING_YES.sub(r"\1", question.text), graph.tables)
        readings = followups.readings(text, question, graph, datetime.now().astimezone().date())
        if not readings or _is_unknown(best := readings[0], graph):
            return []
        candidate = self._candidate(graph, best, version, confidence(readings), self._catalogue(question.language))
        if not (candidate.values or _may_be_none(best.query)) or candidate.sources[0].context in question.rejected:
            return []
        if not is_plausible(question, best.query, candidate.values):
            return []
        return [_chosen_by_text(candidate, best, question, ask) if is_loose(best) else candidate]

    def _candidate(
        self, graph: Graph, reading: Interpretation, chosen: Table | None, sureness: float, say: wording.Say
    ) -> Candidate:
        query, result = reading.query, reading.result
        others = [
            (version, graph.store.run(version))
            for version in filter(None, (in_version(query, table) for table in query.table.versions))
        ]
        if chosen and (named := next((pair for pair in [(query, result), *others] if pair[0].table is chosen), None)):
            others, (query, result) = [], named
        if not result.rows and (found := next((pair for pair in others if pair[1].rows), None)):
            others, (query, result) = [(query, result)], found
        values, read_as = wording.short_answer(query, result), wording.reading(query, say)
        lines = _templated(reading, values) or wording.lines(query, result, say)
        is_listed = len(lines) > 1 and query.aggregate != "exists"
        lines = [f"• {line}" for line in lines] if is_listed else lines
        rest = lines[_LINES_SHOWN:]
        ending = (
            [say("table_cut", limit=limits.RESULT_ROWS)]
            if result.is_cut and not query.aggregate
            else [say("table_further", count=len(rest))]
            if rest
            else []
        )
        conflicts = [
            replace(_sources(other.table, theirs)[0], quote="\n".join(wording.lines(other, theirs, say)[:_LINES_SHOWN]))
            for other, theirs in others
            if theirs.values != result.values or bool(theirs.rows) != bool(result.rows)
        ]
        return Candidate(
            "graph",
            sureness,
            "\n".join([*lines[:_LINES_SHOWN], *ending]),
            tuple(values),
            _sources(query.table, result),
            tuple(conflicts),
            (Step("step_table", {"reading": read_as}),),
            reading.signals,
            note=say("table_reading", reading=read_as),
            further=tuple(rest),
            selection=followups.selection(query, result),
            query=result.sparql,
        )


def _is_unknown(reading: Interpretation, graph: Graph) -> bool:
    """A "no" that rests on an empty cell."""
    query = reading.query
    named = tuple(one for one in query.filters if one.attribute.column is query.table.key)
    if query.aggregate != "exists" or reading.result.rows or not named:
        return False
    rows = graph.store.run(Query(query.table, query.outputs, named)).rows
    return any(not one.attribute.via and not one.attribute.column.cells[row] for one in query.filters for row in rows)


def _may_be_none(query: Query) -> bool:
    """An empty cell says that nobody wrote the answer down, and not that there is none."""
    wanted = query.outputs[0]
    is_a_list = wanted.column.kind == "text" and (
        wanted.column is wanted.column.table.key or wanted.column.domain is not wanted.column
    )
    return is_a_list and not query.aggregate


def _templated(reading: Interpretation, values: list[str]) -> list[str]:
    query, rows = reading.query, set(reading.result.rows)
    taught = reading.draft.linked.annotations.get(query.outputs[0].column) if query.outputs else None
    if not (taught and taught.answer and len(rows) == 1 and not query.aggregate):
        return []
    blanks = {"x": query.table.key.text(rows.pop()), "value": ", ".join(values)}
    return [re.sub(r"\$(x|value)\b", lambda blank: blanks[blank[1]], taught.answer)]


def _sources(table: Table, result: Result) -> tuple[Source, ...]:
    """The first few rows; for many, the table as a whole, with those rows as its quote."""
    rows = list(dict.fromkeys(result.rows))
    if 0 < len(rows) <= _ROWS_CITED:
        cited = [(table.origins[row], table.row_text(row)) for row in rows]
        return tuple(Source(origin.file, origin.place, text, text, origin.scope) for origin, text in cited)
    quote = "\n".join(table.row_text(row) for row in rows[:_LINES_SHOWN])
    origins = {origin.file: origin for origin in ([table.origins[row] for row in rows] or table.origins[:1])}
    return tuple(
        Source(
            origin.file,
            origin.place if table.in_document else replace(origin.place, value=""),
            quote,
            quote,
            origin.scope,
        )
        for origin in origins.values()
    )


def _chosen_by_text(candidate: Candidate, reading: Interpretation, question: Question, ask: Ask) -> Candidate:
    """Where the table has several answers and no column for "first", a document may say which of them it is."""
    query: Query = reading.query
    if query.aggregate or not 1 < len(candidate.values) <= _TEXT_MAY_CHOOSE or not query.filters:
        return candidate
    told = ask(replace(question, skips="graph"))
    chosen = [value for value in candidate.values if told and fold(value) in fold(told.values[0])]
    if not told or len(chosen) != 1:
        return candidate
    steps = (*candidate.steps, Step("step_chosen", {"file": told.sources[0].file}))
    agreed = 1 - (1 - told.confidence) / 2
    return replace(
        told, confidence=agreed, values=tuple(chosen), sources=(*told.sources, *candidate.sources), steps=steps
    )
