"""Putting a question to the answerers."""

from collections.abc import Sequence

from core.answers import Answerer, Candidate, Question
from generation.wording import CERTAIN_ENOUGH

_SURE = 0.85


class Router:
    def __init__(self, answerers: Sequence[Answerer], min_confidence: float) -> None:
        self._answerers = answerers
        self.min_confidence = min_confidence

    def candidates(self, question: Question) -> list[Candidate]:
        """Best first. The answerers are asked from the cheapest on, until one is sure."""
        found: list[Candidate] = []
        for answerer in self._answerers:
            found += answerer.answer(question, self.best)
            firm = [candidate for candidate in found if not candidate.yields]
            best = max((candidate.confidence for candidate in firm), default=0)
            found = firm if best >= max(CERTAIN_ENOUGH, self.min_confidence) else found
            if best >= max(_SURE, self.min_confidence):
                break
        return sorted(found, key=lambda candidate: -candidate.confidence)

    def best(self, question: Question) -> Candidate | None:
        return next(iter(self.accepted(self.candidates(question))), None)

    def accepted(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return [candidate for candidate in candidates if candidate.confidence >= self.min_confidence]
