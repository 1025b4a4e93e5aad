import re
from collections.abc import Callable

from core.answers import Ask, Candidate, Question
from core.models.registry import Models
from retrieval.documents import DocumentAnswerer
from retrieval.faq import FaqAnswerer
from retrieval.library import Library

_TO_THE_BUSINESS = re.compile(r"\b(?:your|do you (?!know|see|think)|у вас|ваш\w*)\b", re.IGNORECASE)


class SentDocumentAnswerer:
    """Answers from the documents that were sent in this conversation."""

    def __init__(self, library: Callable[[str], Library | None], models: Models) -> None:
        self._library, self._models = library, models

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        if _TO_THE_BUSINESS.search(question.text):
            return []
        reader, reranker = self._models.reader, self._models.reranker
        return [
            candidate
            for library in filter(None, map(self._library, question.documents))
            for answerer in (FaqAnswerer(library, reranker), DocumentAnswerer(library, reader, reranker))
            for candidate in answerer.answer(question, ask)
            if not candidate.evidence.get("missing name")
        ]
