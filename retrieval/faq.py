from core.answers import Ask, Candidate, Question, Step
from core.calibration import probability
from core.models.reranker import Reranker
from retrieval.agreement import corroborated, is_parallel
from retrieval.excerpts import window
from retrieval.hits import Hit
from retrieval.library import Library
from retrieval.signals import common_signals, shortlist

_MOST_JUDGED = 3
_SAME_QUESTION, _CROWDED_FROM = 0.8, 0.5
_CONTESTED, _CLEAR_LEAD = {"relevance", "title relevance", "title contrast", "title asked"}, 0.3
_ANSWER_CHARACTERS_JUDGED = 250


class FaqAnswerer:
    """Gives the operator's answer, as written, to a question that means the same as theirs."""

    def __init__(self, library: Library, reranker: Reranker) -> None:
        self._library, self._reranker = library, reranker

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        hits = self._library.search.hits(question)
        if verbatim := [hit for hit in hits if hit.passage.question and hit.is_verbatim]:
            return [_candidate(hit, hits, 0.99, {}) for hit in verbatim]
        # "Where is my order?" gets the operator's answer to just that, and never a delivery policy.
        least_likeness = _SAME_QUESTION if question.about_own_case else -1
        near = [
            hit
            for hit in shortlist(hits, pairs=True, limit=_MOST_JUDGED)
            if hit.signals["title meaning"] > least_likeness
        ]
        judged = {hit: self._signals(hit, hits) for hit in near}
        candidates = []
        for hit, signals in judged.items():
            others = [theirs for other, theirs in judged.items() if not is_parallel(hit, other)]
            # An entry that only just beats another on some count may well be the wrong one of the two.
            for name in signals.keys() & _CONTESTED:
                signals[f"{name} lead"] = min([_CLEAR_LEAD, *(signals[name] - other.get(name, 0) for other in others)])
            signals["crowded"] = max([0, *(other["title meaning"] - _CROWDED_FROM for other in others)])
            candidates.append(_candidate(hit, hits, probability(calibration_for(signals), signals), signals))
        return sorted(candidates, key=lambda candidate: -candidate.confidence)

    def _signals(self, hit: Hit, hits: list[Hit]) -> dict[str, float]:
        passage = hit.passage
        signals = common_signals(hit, hits, passage.text)
        signals["title asked"] = hit.query.share_asked(self._library.search.terms(passage.question))
        if hit.query.english:
            start, end = window(hit, _ANSWER_CHARACTERS_JUDGED)
            pair = f"{passage.question} {passage.text[start:end]}"
            signals["relevance"] = self._reranker.relevance(hit.query.question.text, pair) / 10
            signals["title relevance"] = self._reranker.relevance(hit.query.question.text, passage.question) / 10
        return signals


def calibration_for(signals: dict[str, float]) -> str:
    return "foreign faq" if signals["foreign"] else "faq" if "relevance" in signals else "multilingual faq"


def _candidate(hit: Hit, hits: list[Hit], confidence: float, signals: dict[str, float]) -> Candidate:
    answer, entry = hit.passage.text, hit.passage.question
    steps = (Step("step_faq", {"entry": entry, "file": hit.entry.file}),)
    candidate = Candidate("faq", confidence, answer, (answer,), (hit.source(answer),), (), steps, signals)
    return corroborated(candidate, hit, hit.best, hits)
