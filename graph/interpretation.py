from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from graph.parsing.draft import Draft
from graph.query import Query
from graph.running import Result


@dataclass(frozen=True)
class Interpretation:
    """One way to take a question, with what it gives."""

    draft: Draft
    result: Result

    @property
    def query(self) -> Query:
        return self.draft.query

    @cached_property
    def signals(self) -> dict[str, float]:
        summed: dict[str, float] = Counter()  # type: ignore[assignment]
        for name, value in self.draft.signals:
            summed[name] += float(value)
        return {name: value for name, value in summed.items() if value}
