"""A reading of the question, and its result, as an answer with its rows."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime

from core import limits
from core.answers import AnswerType, Ask, Candidate, Question, Source, Step
from core.text.words import fold
from graph import followups
from graph.confidence import Judge, decided, is_complete, is_loose, is_sound
from graph.explaining import Say, explained
from graph.graph import Graph, Graphs
from graph.interpretation import Interpretation
from graph.judging import judging_with
from graph.query import Query
from graph.running import Result, denied_rows, run
from graph.tables import Table
from graph.two_parts import in_two_parts
from graph.versions import in_version, named_version
from graph.wording import Wording, cells_used, short_answer, worded

_LINES_SHOWN, _ROWS_CITED, _FILES_CITED, _VERSIONS_SHOWN = 10, 3, 12, 3
_LIKELY = 0.3
_TEXT_MAY_CHOOSE, _ALTERNATIVES = 12, 3


class GraphAnswerer:
    def __init__(self, graphs: Graphs, catalogue: Callable[[str], Say]) -> None:
        self.graphs, self._catalogue = graphs, catalogue

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        graph = self.graphs.seen_with(question.scopes)
        if not graph or question.about_own_case or question.skips == "graph":
            return []
        today, say = _today(), self._catalogue(question.language)
        text, version = named_version(question.text, graph.tables)
        readings = followups.readings(text, question, graph, today)
        if not readings:
            return []
        model = self.graphs.models.judge if question.language == "en" else None
        judge = judging_with(model.log_odds if model else None, self._catalogue("en"))
        best, sureness = decided(readings, judge)
        found = candidate_of(best, sureness, version, say)
        if found and found.sources[0].context in question.rejected:
            found = None
        if is_loose(best):
            found = found and _chosen_by_text(found, best.query, question, ask)
            parted = in_two_parts(
                question, best.draft.linked, lambda phrase: _looked_up(phrase, graph, today, judge, say), ask
            )
            found = parted or found
        return [found] if found else []

    def alternatives(self, question: Question) -> list[Candidate]:
        """The best readings that could be right and that differ in their results, for another to choose from."""
        if not (graph := self.graphs.seen_with(question.scopes)):
            return []
        text, version = named_version(question.text, graph.tables)
        distinct: dict[object, Interpretation] = {}
        for reading in filter(is_sound, followups.readings(text, question, graph, _today())):
            distinct.setdefault(frozenset(reading.result.values), reading)
        say = self._catalogue(question.language)
        found = (candidate_of(one, 0, version, say) for one in list(distinct.values())[:_ALTERNATIVES])
        return [one for one in found if one and one.values and one.sources[0].context not in question.rejected]


def _today() -> date:
    return datetime.now().astimezone().date()


def _looked_up(phrase: str, graph: Graph, today: date, judge: Judge, say: Say) -> Candidate | None:
    readings = graph.readings(phrase, AnswerType.THING, {}, today)
    return candidate_of(*decided(readings, judge), None, say) if readings and not readings[0].query.aggregate else None


def candidate_of(best: Interpretation, sureness: float, chosen: Table | None, say: Say) -> Candidate | None:
    """`chosen` is the version that the question names. Where the table does not say, it has no confidence."""
    (query, result), others = _in_versions(best, chosen)
    values, denied = short_answer(query, result), denied_rows(query, result)
    is_computed = (
        bool(query.extreme) or query.aggregate not in ("", "exists") or any(one.is_comparison for one in query.filters)
    )
    # "How many points do I get" may only look like a count, and then one row is the answer.
    is_computed &= query.aggregate != "count" or is_complete(best) or sureness >= _LIKELY
    is_unknown = (
        result.unknown
        or (denied and _rests_on_a_gap(query, denied))
        or not (values or (_may_be_none(query) and "blank" not in best.signals))
    )
    if is_unknown and not (is_computed or is_complete(best)):
        return None
    is_computed |= bool(is_unknown)  # the row's other cells must not answer in place of an empty one
    wording = Wording(say("table_unknown")) if is_unknown else _templated(best, values) or worded(query, result, say)
    rest, reading = [f"• {item}" for item in wording.items[_LINES_SHOWN:]], explained(query, say)
    ending = [say("table_further", count=len(rest))] if rest else []
    ending = [say("table_cut", limit=limits.RESULT_ROWS)] if result.is_cut and wording.items else ending
    conflicts = [
        replace(_sources(other.table, theirs)[0], quote=_text(worded(other, theirs, say)))
        for other, theirs in others
        if theirs.values != result.values or bool(theirs.rows) != bool(result.rows)
    ]
    # A page or a heading does not say which row was read, so its cells are quoted.
    is_one_unnumbered_row = query.table.in_document and result.size == 1 and not (is_computed or query.aggregate)
    return Candidate(
        "graph",
        0 if is_unknown else sureness,
        "\n".join([_text(wording), *ending]),
        () if is_unknown else tuple(values),
        _sources(query.table, denied or result),
        tuple(conflicts[:_VERSIONS_SHOWN]),
        (Step("step_table", {"reading": reading}),),
        best.signals | ({"computed": 1} if is_computed else {}),
        note=cells_used(query, result.rows[0]) if is_one_unnumbered_row else "",
        further=tuple(rest),
        selection=followups.selection(query, result),
        query=say("table_reading", reading=reading),
    )


def _text(wording: Wording) -> str:
    return "\n".join([wording.sentence, *(f"• {item}" for item in wording.items[:_LINES_SHOWN])])


def _in_versions(
    reading: Interpretation, chosen: Table | None
) -> tuple[tuple[Query, Result], list[tuple[Query, Result]]]:
    """The version to answer from, and the others."""
    versions = filter(None, (in_version(reading.query, table) for table in reading.query.table.versions))
    every = [(reading.query, reading.result), *((version, run(version)) for version in versions)]
    if named := next((pair for pair in every if pair[0].table is chosen), None):
        return named, []
    first = next((pair for pair in every if pair[1].rows), every[0])
    return first, [pair for pair in every if pair is not first]


def _rests_on_a_gap(query: Query, denied: Result) -> bool:
    """An empty cell is not a no."""
    return any(
        not one.attribute.via and not one.attribute.column.cells[row] for one in query.filters for row in denied.rows
    )


def _may_be_none(query: Query) -> bool:
    """An empty cell says that nobody wrote the answer down, and not that there is none."""
    wanted = query.outputs[0].column
    is_a_list = wanted.kind == "text" and (wanted is wanted.table.key or wanted.domain is not wanted)
    return is_a_list and not query.aggregate


def _templated(reading: Interpretation, values: list[str]) -> Wording | None:
    query, rows = reading.query, set(reading.result.rows)
    taught = reading.draft.linked.annotations.get(query.outputs[0].column) if query.outputs else None
    if not (taught and taught.answer and len(rows) == 1 and not query.aggregate):
        return None
    blanks = {"x": query.table.key.text(rows.pop()), "value": ", ".join(values)}
    return Wording(re.sub(r"\$(x|value)\b", lambda blank: blanks[blank[1]], taught.answer))


def _sources(table: Table, result: Result) -> tuple[Source, ...]:
    """The first few rows; for many, the table as a whole, with those rows as its quote."""
    rows = list(dict.fromkeys(result.rows))
    if 0 < len(rows) <= _ROWS_CITED:
        cited = [(table.origins[row], table.row_text(row)) for row in rows]
        return tuple(Source(origin.file, origin.place, text, text, origin.scope) for origin, text in cited)
    quote = "\n".join(table.row_text(row) for row in rows[:_LINES_SHOWN])
    sheets = table.origins.sheets
    if rows and result.size == len(rows):
        sheets = [sheets[number] for number in dict.fromkeys(table.origins.sheet_of_row[rows].tolist())]
    origins = list({origin.file: origin for origin in sheets}.values())[:_FILES_CITED]
    return tuple(
        Source(one.file, one.place if table.in_document else replace(one.place, value=""), quote, quote, one.scope)
        for one in origins
    )


def _chosen_by_text(candidate: Candidate, query: Query, question: Question, ask: Ask) -> Candidate:
    """Where the table has several answers and no column for "first", a document may say which of them it is."""
    if query.aggregate or not 1 < len(candidate.values) <= _TEXT_MAY_CHOOSE or not query.filters:
        return candidate
    told = ask(replace(question, skips="graph"))
    chosen = [value for value in candidate.values if told and fold(value) in fold("".join(told.values[:1]))]
    if not told or len(chosen) != 1 or told.sources[0].file in {source.file for source in candidate.sources}:
        return candidate
    steps = (*candidate.steps, Step("step_chosen", {"file": told.sources[0].file}))
    agreed = 1 - (1 - told.confidence) / 2
    return replace(
        told, confidence=agreed, values=tuple(chosen), sources=(*told.sources, *candidate.sources), steps=steps
    )
