from core.answers import Ask, Candidate, Question, Step
from core.calibration import probability
from core.models.reranker import Reranker
from retrieval.agreement import corroborated
from retrieval.excerpts import window
from retrieval.hits import Hit
from retrieval.knowledge import Knowledge
from retrieval.signals import common_signals, shortlist

_MOST_JUDGED = 3
_ANSWER_CHARACTERS_JUDGED = 250


class FaqAnswerer:
    """Gives the operator's answer, as written, to a question that means the same as theirs."""

    def __init__(self, knowledge: Knowledge, reranker: Reranker) -> None:
        self._knowledge, self._reranker = knowledge, reranker

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        hits = self._knowledge.search.hits(question)
        if verbatim := [hit for hit in hits if hit.passage.question and hit.is_verbatim]:
            return [_candidate(hit, hits, 0.99, {}) for hit in verbatim]
        candidates = []
        for hit in shortlist(hits, pairs=True, limit=_MOST_JUDGED):
            # "Where is my order?" gets the operator's answer to just that, and never a delivery policy.
            if not question.about_own_case or hit.signals["title meaning"] > 0.8:
                signals = self._signals(hit, hits)
                candidates.append(_candidate(hit, hits, probability(calibration_for(signals), signals), signals))
        return sorted(candidates, key=lambda candidate: -candidate.confidence)

    def _signals(self, hit: Hit, hits: list[Hit]) -> dict[str, float]:
        passage = hit.passage
        signals = common_signals(hit, hits, passage.text)
        signals["title asked"] = self._share_asked(hit)
        if hit.query.english:
            start, end = window(hit, _ANSWER_CHARACTERS_JUDGED)
            pair = f"{passage.question} {passage.text[start:end]}"
            signals["relevance"] = self._reranker.relevance(hit.query.question.text, pair) / 10
            signals["title relevance"] = self._reranker.relevance(hit.query.question.text, passage.question) / 10
        return signals

    def _share_asked(self, hit: Hit) -> float:
        """How much of the operator's question is in the user's: "my bike was stolen" needs more than "bike"."""
        theirs = self._knowledge.search.terms(hit.passage.question)
        asked = (max((hit.query.likeness(ours, {term.stem}) for ours in hit.query.terms), default=0) for term in theirs)
        return sum(term.weight * how for term, how in zip(theirs, asked, strict=True)) / (
            sum(term.weight for term in theirs) or 1
        )


def calibration_for(signals: dict[str, float]) -> str:
    return "faq" if "relevance" in signals else "multilingual faq"


def _candidate(hit: Hit, hits: list[Hit], confidence: float, signals: dict[str, float]) -> Candidate:
    answer, entry = hit.passage.text, hit.passage.question
    steps = (Step("step_faq", {"entry": entry, "file": hit.entry.file}),)
    candidate = Candidate("faq", confidence, answer, (answer,), (hit.source(answer),), (), steps, signals)
    return corroborated(candidate, hit, hit.best, hits)
