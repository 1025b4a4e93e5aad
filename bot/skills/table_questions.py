"""A query needs a whole question, so for tables alone a follow-up is written out. Nobody is shown those words."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce

from core.answers import Ask, Candidate, Question
from core.models.registry import Models
from graph.answerer import GraphAnswerer
from nlu.followups.ellipsis import completions
from nlu.followups.subject import unsaid
from nlu.question import analyse


class TableQuestions:
    def __init__(self, tables: GraphAnswerer, models: Models, least: float) -> None:
        self._tables, self._models, self._least = tables, models, least

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        first: list[Candidate] = []
        for text in self._wordings(question) if self._tables.graphs.seen_with(question.scopes) else ():
            found = self._tables.answer(_reworded(question, text), ask)
            if found and found[0].confidence >= self._least:
                return found
            first = first or found
        return first

    def alternatives(self, question: Question) -> list[Candidate]:
        texts = self._wordings(question) if self._tables.graphs.seen_with(question.scopes) else ()
        return next(filter(None, (self._tables.alternatives(_reworded(question, text)) for text in texts)), [])

    def _wordings(self, question: Question) -> Iterator[str]:
        alike = partial(self._alike, question.language)
        last = reduce(lambda before, text: [*completions(text, before, alike), text][0], question.thread, "")
        yield from completions(question.text, last, alike) if last else ()
        yield question.text
        if subject := unsaid(question.text, [question.background] if question.background else question.thread):
            yield f"{question.text.rstrip('?')} {subject}"

    def _alike(self, language: str, first: str, second: str) -> float:
        embedder = self._models.english if language == "en" else self._models.multilingual
        return float(embedder.embed(first) @ embedder.embed(second))


def _reworded(question: Question, text: str) -> Question:
    whole = analyse(text, question.language)
    return replace(question, text=text, expects=whole.expects, focus=whole.focus)
