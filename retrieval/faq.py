from core.answers import Ask, Candidate, Question, Step
from core.calibration import probability
from core.models.reranker import Reranker
from retrieval.agreement import corroborated, is_parallel
from retrieval.excerpts import window
from retrieval.hits import Hit
from retrieval.library import Library
from retrieval.signals import common_signals, shortlist

QUICK = "quick faq"  # the weights for an English entry that the reranker has not seen
_MOST_JUDGED = 3
_SURE_AT_A_GLANCE = 0.85
_SAME_QUESTION, _CROWDED_FROM = 0.8, 0.5
_CONTESTED, _CLEAR_LEAD = {"relevance", "title relevance", "title contrast", "title asked"}, 0.3
_ANSWER_CHARACTERS_JUDGED = 250


class FaqAnswerer:
    """Gives the operator's answer, as written, to a question that means the same as theirs."""

    def __init__(self, library: Library, reranker: Reranker, *, may_hurry: bool = True) -> None:
        self._library, self._reranker, self._may_hurry = library, reranker, may_hurry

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
        quick = _weighed(judged, hits)
        if not any(hit.query.english for hit in near) or (self._may_hurry and quick[0].confidence >= _SURE_AT_A_GLANCE):
            return quick
        return _weighed({hit: signals | self._relevance(hit) for hit, signals in judged.items()}, hits)

    def _signals(self, hit: Hit, hits: list[Hit]) -> dict[str, float]:
        asked = hit.query.share_asked(self._library.search.terms(hit.passage.question))
        return common_signals(hit, hits, hit.passage.text) | {"title asked": asked, "english": hit.query.english}

    def _relevance(self, hit: Hit) -> dict[str, float]:
        if not hit.query.english:
            return {}
        asked, title = hit.query.question.text, hit.passage.question
        start, end = window(hit, _ANSWER_CHARACTERS_JUDGED)
        return {
            "relevance": self._reranker.relevance(asked, f"{title} {hit.passage.text[start:end]}") / 10,
            "title relevance": self._reranker.relevance(asked, title) / 10,
        }


def _weighed(judged: dict[Hit, dict[str, float]], hits: list[Hit]) -> list[Candidate]:
    candidates = []
    for hit, own in judged.items():
        others = [theirs for other, theirs in judged.items() if not is_parallel(hit, other)]
        # An entry that only just beats another on some count may well be the wrong one of the two.
        signals = own | {
            f"{name} lead": min([_CLEAR_LEAD, *(own[name] - other.get(name, 0) for other in others)])
            for name in own.keys() & _CONTESTED
        }
        signals["crowded"] = max([0, *(other["title meaning"] - _CROWDED_FROM for other in others)])
        candidates.append(_candidate(hit, hits, probability(calibration_for(signals), signals), signals))
    return sorted(candidates, key=lambda candidate: -candidate.confidence)


def calibration_for(signals: dict[str, float]) -> str:
    if signals["english"]:
        return "faq" if "relevance" in signals else QUICK
    return "foreign faq" if signals["foreign"] else "multilingual faq"


def _candidate(hit: Hit, hits: list[Hit], confidence: float, signals: dict[str, float]) -> Candidate:
    answer, entry = hit.passage.text, hit.passage.question
    steps = (Step("step_faq", {"entry": entry, "file": hit.entry.file}),)
    candidate = Candidate("faq", confidence, answer, (answer,), (hit.source(answer),), (), steps, signals)
    return corroborated(candidate, hit, hit.best, hits)
