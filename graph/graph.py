"""The tables that one audience may see, loaded and ready to be asked."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from core import limits
from core.answers import AnswerType
from core.files.blocks import Sheet
from core.models.registry import Models
from graph.inference import columns_named, infer
from graph.linking.linked import Earlier, Linked
from graph.linking.names import Names
from graph.linking.values import Values
from graph.loading.assembling import Filed, assemble
from graph.loading.links import link
from graph.parsing.draft import Draft
from graph.parsing.search import Search
from graph.query import Query
from graph.sparql import Result, TooLargeError, TripleStore
from graph.teaching import Teaching

_WORTH_RUNNING = 2.0  # a draft further behind cannot catch up by its result

TableFiles = tuple[tuple[str, str, str], ...]  # path, scope and stamp


@dataclass(frozen=True)
class Interpretation:
    draft: Draft
    result: Result

    @property
    def query(self) -> Query:
        return self.draft.query

    @property
    def signals(self) -> dict[str, float]:
        summed: dict[str, float] = Counter()  # type: ignore[assignment]
        for name, value in self.draft.signals:
            summed[name] += float(value)
        return dict(summed)


class Graph:
    def __init__(self, sheets: Sequence[Filed], teaching: Teaching, models: Models) -> None:
        self.tables = assemble(sheets, teaching.excluded)
        hierarchies = infer(self.tables, teaching.rules)
        link(self.tables)
        versions = [version for table in self.tables for version in table.versions]
        columns = [column for table in (*self.tables, *versions) for column in table.columns]
        for table in self.tables:  # a thing that only one version lists is still asked about through the first
            for column in table.columns:
                for other in filter(None, (version.column(column.name) for version in table.versions)):
                    column.shown = other.shown | column.shown
        leading = [column for column in columns if column.table not in versions]
        self.values, self.names = Values(leading, teaching.aliases, hierarchies), Names(leading, models)
        self.store = TripleStore([*self.tables, *versions])
        self._taught = [
            (note, column) for note in teaching.annotations for column in columns_named(note.property, self.tables)
        ]

    def __contains__(self, word: object) -> bool:
        return word in self.values or word in self.names

    def readings(
        self, text: str, expects: AnswerType, earlier: Earlier, today: date, most: int = 5
    ) -> list[Interpretation]:
        """Best first. The likeliest drafts are run, since a result is evidence too."""
        deadline = time.monotonic() + limits.TABLE_SECONDS
        linked = Linked(text, expects, self.values, self.names, self._taught, earlier, today)
        drafts = Search(linked, self.tables).drafts() if linked.is_anchored else []
        found: list[Interpretation] = []
        for draft in drafts[:most]:
            if most <= 5 and found and draft.score < max(one.draft.score for one in found) - _WORTH_RUNNING:
                break
            if time.monotonic() > deadline:  # the best of only some readings may be the wrong one
                return []
            if all(draft.query != one.query for one in found):
                with suppress(TooLargeError):
                    found.append(_with_result(draft, self.store.run(draft.query)))
        return sorted(found, key=lambda reading: -reading.draft.score)


def _with_result(draft: Draft, result: Result) -> Interpretation:
    query, tokens = draft.query, draft.linked.tokens
    wanted = [
        token
        for token, named in zip(tokens, draft.linked.affinity, strict=True)
        if any(named.get(one.column, 0) > 0.5 for one in query.outputs)
    ]
    is_plural = any(token.text in ("are", "all", "list", "were") for token in tokens) or any(
        token.text.endswith("s") for token in wanted
    )
    is_listed = not query.aggregate and len(query.outputs) == 1
    is_figures = is_listed and query.outputs[0].column.kind == "number"
    return Interpretation(
        draft.noting(
            empty=not result.rows and query.aggregate != "exists",
            denied=not result.rows and query.aggregate == "exists",
            several=is_listed and len(result.values) > 1 and not is_plural,
            several_figures=is_figures
            and len(result.values) > 1
            and not any(one.test == "is" for one in query.filters),
            one_row_totalled=query.aggregate in ("sum", "avg") and len(result.rows) == 1,
            counted_one=query.aggregate == "count" and len(result.rows) == 1,
            tied=bool(query.extreme)
            and is_listed
            and len(result.values) > max(2, query.extreme.top if query.extreme else 0),
        ),
        result,
    )


class Graphs:
    """One graph for each set of files that someone may see, so that nothing crosses a restriction."""

    def __init__(
        self, files: Callable[[], TableFiles], sheets: Callable[[str], list[Sheet]], teaching: Teaching, models: Models
    ) -> None:
        self._files, self._sheets, self.teaching, self._models = files, sheets, teaching, models
        self._built: dict[TableFiles, Graph] = {}
        self._building = threading.Lock()

    def seen_with(self, scopes: frozenset[str]) -> Graph | None:
        files = self._files()
        visible = tuple(file for file in files if file[1] in scopes)
        if visible and visible not in self._built:
            with self._building:
                current = {key: graph for key, graph in self._built.items() if set(key) <= set(files)}
                if visible not in current:
                    filed = [Filed(sheet, path, scope) for path, scope, _ in visible for sheet in self._sheets(path)]
                    current[visible] = Graph(filed, self.teaching, self._models)
                self._built = current
        graph = self._built.get(visible)
        return graph if graph and graph.tables else None


def check_exclusions(teaching: Teaching, files: TableFiles, sheets: Callable[[str], list[Sheet]]) -> None:
    """A misspelt name would leave the real column open."""
    filed = (
        [Filed(sheet, path, scope) for path, scope, _ in files for sheet in sheets(path)] if teaching.excluded else []
    )
    known = {
        name
        for one in filed
        if not one.sheet.place
        for title in ("", *one.sheet.header)
        for name in one.names_for(title)
    }
    for name, node in teaching.excluded.items():
        if name not in known:
            raise node.error(f"there is no table or column {node.text()!r} to exclude")
