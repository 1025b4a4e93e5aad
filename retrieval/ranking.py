"""From a search's hits to the chance that each answers. Every stage adds signals, and a fitted model weighs them."""

from collections.abc import Iterator, Sequence
from math import log

from core.answers import AnswerType, Question
from core.calibration import probability
from core.models.registry import Models
from retrieval.excerpts import for_models
from retrieval.hits import Hit
from retrieval.judging import judge, read

RERANKED, MULTILINGUAL, READ, JUDGED = "reranked passage", "multilingual passage", "read passage", "judged passage"
MOST_JUDGED = 2
HOPELESS = 0.04  # the later stages save next to none of these
_SURE_UNJUDGED, _SURE = 0.9, 0.7  # past these, more work changes under one outcome in a hundred

_PAIRS_RERANKED = 16
_SEARCH_LEAD, _RERANK_LEAD = 0.2, 4  # a greater lead says only that the rest are poor


class Ranking:
    def __init__(self, models: Models) -> None:
        self._models = models

    def ranked(self, question: Question, hits: Sequence[Hit]) -> list[Hit]:
        """Best first. The dear stages see one passage at a time, and only while the turn is in doubt."""
        hits = self.reranked(question, hits)
        for hit in hits:
            hit.chance = probability(RERANKED if hit.is_english else MULTILINGUAL, hit.signals)
        hits.sort(key=lambda hit: -hit.chance)
        examined = []
        for hit in (hit for hit in hits[:MOST_JUDGED] if hit.chance >= HOPELESS):
            examined.append(hit)
            if self.examined(question, hit) >= _SURE:
                break
        ceiling = max((hit.chance for hit in examined), default=1)
        for hit in hits[len(examined) :]:  # none may win by escaping the judge
            hit.chance = min(hit.chance, ceiling)
        return sorted(hits, key=lambda hit: -hit.chance)

    def examined(self, question: Question, hit: Hit) -> float:
        for stage in self.stages(question, hit):
            hit.chance = probability(stage, hit.signals)
            # A yes or no comes from the judge, so such a question always reaches it.
            if not HOPELESS <= hit.chance < _SURE_UNJUDGED and question.expects is not AnswerType.YES_NO:
                break
        return hit.chance

    def stages(self, question: Question, hit: Hit) -> Iterator[str]:
        """Runs each that applies as it is asked for, and names its model."""
        if not hit.is_english:
            return
        if question.expects not in (AnswerType.TOPIC, AnswerType.YES_NO) and not hit.passage.question:
            read(question, hit, self._models.reader)
            yield READ
        else:
            yield RERANKED
        if self._models.judge:
            judge(question, hit, self._models.judge)
            yield JUDGED

    def reranked(self, question: Question, hits: Sequence[Hit]) -> list[Hit]:
        is_english = all(hit.is_english for hit in hits)
        hits = list(
            hits[: _PAIRS_RERANKED // 2 if question.context and is_english else 10 if is_english else _PAIRS_RERANKED]
        )
        for hit in hits:
            reranker = self._models.reranker if hit.is_english else self._models.multilingual_reranker
            text = for_models(hit)
            alone = reranker.relevance(question.text, text)
            in_context = reranker.relevance(f"{question.context} {question.text}", text) if question.context else alone
            hit.signals |= {"search": hit.score, "rerank": alone, "rerank in context": in_context}
            hit.signals |= _circumstances(question, hit)
        for name, most in (("search", _SEARCH_LEAD), ("rerank", _RERANK_LEAD), ("rerank in context", _RERANK_LEAD)):
            values = sorted((hit.signals[name] for hit in hits), reverse=True)
            lead = min(most, values[0] - values[1]) if values[1:] else most / 2
            for hit in hits:
                gap = hit.signals[name] - values[0]
                hit.signals |= {f"{name} gap": gap, f"{name} lead": lead * (gap == 0)}
        return hits


def _circumstances(question: Question, hit: Hit) -> dict[str, float]:
    is_entry, near = bool(hit.passage.question), question.near
    return {
        "entry": is_entry,
        "entry title": is_entry * hit.signals["title"],
        "background": bool(question.background),
        "history": bool(question.thread),
        "same file": near is not None and near.file == hit.entry.file,
        "same section": near is not None and hit.is_in_section_of(near),
        "same passage": near is not None and near.context == hit.passage.text,
        "other language": question.language != hit.entry.language,
        "question length": log(len(question.text.split())),
        "passage length": log(len(hit.passage.text)),
    }
