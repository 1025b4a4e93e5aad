"""The tables that one audience may see, loaded and ready to be asked."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from core import limits
from core.answers import AnswerType
from core.background import repeating
from core.files.blocks import Sheet
from core.models.registry import Models
from graph.inference import columns_named, infer
from graph.interpretation import Interpretation
from graph.linking.lexicon import Lexicon
from graph.linking.linked import Earlier, Linked
from graph.linking.meanings import Meanings
from graph.linking.names import Names
from graph.linking.values import Values
from graph.loading.assembling import assemble
from graph.loading.cache import Cache
from graph.loading.filed import Filed
from graph.loading.links import link
from graph.matching import TooLargeError
from graph.parsing.results import with_result
from graph.parsing.search import Search
from graph.query import Query
from graph.running import Result, run
from graph.teaching import Teaching
from graph.versions import in_version

_WORTH_RUNNING = 2.0  # a draft further behind cannot catch up by its result


TableFiles = tuple[tuple[str, str, str], ...]  # path, scope and stamp
Scopes = frozenset[str]
_SECONDS_BETWEEN_LOOKS = 0.2
_WORTH_WAITING_SECONDS = 1.5  # small tables load in less, so an edit shows in the very next answer


class Graph:
    def __init__(self, sheets: Sequence[Filed], teaching: Teaching, models: Models, cache: Cache | None = None) -> None:
        self.tables = assemble(sheets, teaching.excluded, cache)
        hierarchies = infer(self.tables, teaching.rules)
        link(self.tables)
        # A thing that only a later version lists is still asked about through the first.
        asked_as = [
            (other, column)
            for table in self.tables
            for column in table.columns
            for other in (column, *filter(None, (version.column(column.name) for version in table.versions)))
        ]
        self.values = Values(Lexicon(asked_as, cache or Cache()), teaching.aliases, hierarchies)
        columns = [column for table in self.tables for column in table.columns]
        self.names = Names(columns, models)
        self._meanings = Meanings(columns, self.names)
        self._taught = [
            (note, column) for note in teaching.annotations for column in columns_named(note.property, self.tables)
        ]

    def __contains__(self, word: object) -> bool:
        return word in self.values or word in self.names

    def prepare(self) -> None:
        """Ahead of the first question."""
        if self.tables:
            self.names.prepare()
            self._meanings.prepare()

    def readings(
        self, text: str, expects: AnswerType, earlier: Earlier, today: date, most: int = 5
    ) -> list[Interpretation]:
        """Best first. The likeliest drafts are run, since a result is evidence too."""
        deadline = time.monotonic() + limits.TABLE_SECONDS
        linked = Linked(text, expects, self.values, self.names, self._meanings, self._taught, earlier, today)
        drafts = Search(linked, self.tables).drafts() if linked.is_anchored else []
        found: list[Interpretation] = []
        for draft in drafts[:most]:
            if most <= 5 and found and draft.score < max(one.draft.score for one in found) - _WORTH_RUNNING:
                break
            if time.monotonic() > deadline:  # the best of only some readings may be the wrong one
                return []
            if all(draft.query != one.query for one in found):
                with suppress(TooLargeError):
                    result = run(draft.query)
                    found.append(Interpretation(with_result(draft, _in_any_version(draft.query, result)), result))
        return sorted(found, key=lambda reading: -reading.draft.score)


def _in_any_version(query: Query, result: Result) -> Result:
    """That only a later version lists a thing is nothing against the query."""
    others = filter(None, (in_version(query, table) for table in query.table.versions))
    return result if result.rows else next((found for found in map(run, others) if found.rows), result)


@dataclass
class _Loaded:
    files: TableFiles
    graph: Graph
    outdated_at: float = 0


class Graphs:
    """One graph for each audience, so that nothing crosses a restriction."""

    def __init__(
        self,
        files: Callable[[], TableFiles],
        sheets: Callable[[str], list[Sheet]],
        teaching: Teaching,
        models: Models,
        cache_folder: Path | None = None,
    ) -> None:
        self._files, self._sheets, self.teaching, self.models = files, sheets, teaching, models
        self._cache, self._is_watched = Cache(cache_folder), False
        self._loaded: dict[Scopes, _Loaded] = {}
        self._loading, self._finished = threading.Lock(), threading.Condition()

    def seen_with(self, scopes: Scopes) -> Graph | None:
        """While a long table loads in the background, the tables are answered from as they were before."""
        visible, last = self._visible(scopes), self._loaded.get(scopes)
        if not last or last.files != visible:
            is_still_open = last and {file[:2] for file in last.files} <= {file[:2] for file in visible}
            last = self._awaited(scopes, last) if last and is_still_open and self._is_watched else self._load(scopes)
        return last.graph if last.graph.tables else None

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Load changed tables in the background."""
        with repeating("Loading tables", _SECONDS_BETWEEN_LOOKS, self._catch_up):
            self._is_watched = True
            try:
                yield
            finally:
                self._is_watched = False

    def _visible(self, scopes: Scopes) -> TableFiles:
        return tuple(file for file in self._files() if file[1] in scopes)

    def _awaited(self, scopes: Scopes, last: _Loaded) -> _Loaded:
        last.outdated_at = last.outdated_at or time.monotonic()
        with self._finished:
            left = last.outdated_at + _WORTH_WAITING_SECONDS - time.monotonic()
            self._finished.wait_for(lambda: self._loaded[scopes] is not last, max(0, left))
        return self._loaded[scopes]

    def _catch_up(self) -> None:
        for scopes, last in list(self._loaded.items()):
            if last.files != self._visible(scopes):
                last.outdated_at = last.outdated_at or time.monotonic()
                self._load(scopes).graph.prepare()

    def _load(self, scopes: Scopes) -> _Loaded:
        if not (loaded := self._current(self._visible(scopes))):
            with self._loading:
                visible = self._visible(scopes)
                if not (loaded := self._current(visible)):
                    filed = [Filed(sheet, path, scope) for path, scope, _ in visible for sheet in self._sheets(path)]
                    loaded = self._loaded[scopes] = _Loaded(
                        visible, Graph(filed, self.teaching, self.models, self._cache)
                    )
                    self._cache.drop_unused()
        with self._finished:
            self._loaded[scopes] = loaded
            self._finished.notify_all()
        return loaded

    def _current(self, files: TableFiles) -> _Loaded | None:
        """Audiences that see the same files share one graph."""
        return next((one for one in list(self._loaded.values()) if one.files == files), None)


def check_exclusions(teaching: Teaching, files: TableFiles, sheets: Callable[[str], list[Sheet]]) -> None:
    """A misspelt name would leave the real column open."""
    filed = (
        Filed(sheet, path, scope) for path, scope, _ in (files if teaching.excluded else ()) for sheet in sheets(path)
    )
    known = {
        name for one in filed if not one.sheet.place for title in ("", *one.titles) for name in one.names_for(title)
    }
    for name, node in teaching.excluded.items():
        if name not in known:
            raise node.error(f"there is no table or column {node.text()!r} to exclude")
