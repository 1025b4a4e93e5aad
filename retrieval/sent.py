from collections.abc import Callable

from core.answers import Ask, Candidate, Question
from core.models.registry import Models
from retrieval.documents import DocumentAnswerer
from retrieval.faq import FaqAnswerer
from retrieval.library import Library


class SentDocumentAnswerer:
    """Answers from the documents that were sent in this conversation."""

    def __init__(self, library: Callable[[str], Library | None], models: Models) -> None:
        self._library, self._models = library, models

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        reader, reranker = self._models.reader, self._models.reranker
        return [
            candidate
            for library in filter(None, map(self._library, question.documents))
            for answerer in (FaqAnswerer(library, reranker), DocumentAnswerer(library, reader, reranker))
            for candidate in answerer.answer(question, ask)
        ]
