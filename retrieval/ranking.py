"""From a search's hits to the chance that each answers. Every stage adds signals, and a fitted model weighs them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

import numpy as np

from core.answers import AnswerType, Question
from core.calibration import log_odds, probability, weights
from core.models.registry import Models
from core.text.words import stems, words
from retrieval.excerpts import for_models
from retrieval.hits import Hit
from retrieval.judging import judge, read
from retrieval.sameness import Sameness

RERANKED, MULTILINGUAL, READ = "reranked passage", "multilingual passage", "read passage"
JUDGED, COMPARED_ENTRY, JUDGED_ENTRY = "judged passage", "compared entry", "judged entry"

# Each of these saves work, and costs under one right answer in a hundred on real bots.
MOST_JUDGED = 3
HOPELESS = 0.04
_SURE_UNJUDGED, SETTLED = 0.9, 0.6
_MOST_RERANKED, _RERANKED_WITHIN = 10, 0.2  # of the best search score; half as much again outside English
_PLAINLY = 4  # the reranker's log-odds for a passage that answers a message as it stands
# They turn a stage's scores into each hit's share of them, which tells a clear winner from the first of many.
_SHARPNESS = {"search": 15, "rerank": 0.7, "rerank in context": 0.7}


class Ranking:
    def __init__(self, models: Models) -> None:
        self._models, self._sameness = models, Sameness(models)

    def ranked(self, question: Question, hits: Sequence[Hit]) -> list[Hit]:
        """Best first. The dear stages see one passage at a time, and only while the turn is in doubt."""
        if question.thread and self._stands_alone(question, hits):
            question = replace(question, thread=(), near=None, dependence=0)
        hits = self.reranked(question, hits)
        examined: list[float] = []
        for hit in hits[:MOST_JUDGED]:
            if hit.chance < HOPELESS or max(examined, default=0) >= SETTLED:
                break
            examined.append(self._examined(question, hit))
        for hit in hits[len(examined) :]:  # none may win by escaping the judge
            hit.chance = min(hit.chance, max(examined, default=1))
        return sorted(hits, key=lambda hit: -hit.chance)

    def reranked(self, question: Question, hits: Sequence[Hit]) -> list[Hit]:
        reach = 1 if all(hit.is_english for hit in hits) else 1.5
        hits = [
            hit for hit in hits[: int(_MOST_RERANKED * reach)] if hits[0].score - hit.score < _RERANKED_WITHIN * reach
        ]
        for hit in hits:
            alone = self._relevance(question.text, hit)
            in_context = self._relevance(f"{question.context} {question.text}", hit) if question.context else alone
            hit.signals |= {"search": hit.score, "rerank": alone, "rerank in context": in_context}
            hit.signals |= _circumstances(question, hit, max(other.signals["title"] for other in hits))
        for name, sharpness in _SHARPNESS.items() if hits else ():
            gaps = np.array([hit.signals[name] for hit in hits]) - max(hit.signals[name] for hit in hits)
            shares = np.exp(sharpness * gaps) / np.exp(sharpness * gaps).sum()
            for hit, gap, share in zip(hits, gaps.tolist(), shares.tolist(), strict=True):
                hit.signals |= {f"{name} gap": gap, f"{name} share": share}
        for hit in hits:
            hit.chance = probability(RERANKED if hit.is_english else MULTILINGUAL, hit.signals)
        return sorted(hits, key=lambda hit: -hit.chance)

    def stages(self, question: Question, hit: Hit) -> Iterator[str]:
        """Runs each that applies as it is asked for, and names its model."""
        if not hit.is_english:
            return
        if question.expects not in (AnswerType.TOPIC, AnswerType.YES_NO) and not hit.passage.question:
            read(question, hit, self._models.reader)
            yield READ
        else:
            yield RERANKED
        if self._models.judge and hit.passage.question:  # two questions are a fraction of a passage's length
            hit.signals["same question"] = self._sameness.signals(hit.passage.question, question.text)[1].get(
                "judge", 0
            )
            hit.signals["reranked"] = log_odds(weights(RERANKED), hit.signals)
            yield COMPARED_ENTRY
        if self._models.judge:
            judge(question, hit, self._models.judge)
            yield JUDGED_ENTRY if hit.passage.question else JUDGED

    def _stands_alone(self, question: Question, hits: Sequence[Hit]) -> bool:
        """Whether the message finds its passage with no help, so that earlier questions could only mislead."""
        asked = set(stems(question.text))
        whole = [hit for hit in hits[:MOST_JUDGED] if hit.passage.stems >= asked]
        return len(asked) > 1 and any(self._relevance(question.text, hit) > _PLAINLY for hit in whole)

    def _relevance(self, text: str, hit: Hit) -> float:
        reranker = self._models.reranker if hit.is_english else self._models.multilingual_reranker
        return reranker.relevance(text, for_models(hit))

    def in_place_of(self, question: Question, hit: Hit, best: Hit) -> float:
        """Its chance if it led the others as the best one does."""
        for unread in (one for one in (hit, best) if "rerank" not in one.signals):
            self.reranked(question, [unread])
        standing = {name: value for name, value in best.signals.items() if name.endswith((" gap", " share"))}
        leader = replace(hit, signals=hit.signals | standing)
        leader.chance = probability(RERANKED if hit.is_english else MULTILINGUAL, leader.signals)
        return self._examined(question, leader)

    def _examined(self, question: Question, hit: Hit) -> float:
        # The verdict on a passage comes from the judge, so a yes-or-no question always reaches it.
        wants_verdict = question.expects is AnswerType.YES_NO and not hit.passage.question
        for stage in self.stages(question, hit):
            hit.chance = probability(stage, hit.signals)
            if not (HOPELESS <= hit.chance < _SURE_UNJUDGED or wants_verdict):
                break
        return hit.chance


def _circumstances(question: Question, hit: Hit, best_title: float) -> dict[str, float]:
    is_entry, has_history, signals = bool(hit.passage.question), bool(question.thread), hit.signals
    # An FAQ entry has answered its one question, and is no likelier to answer the next.
    is_in_the_last_section = question.near is not None and not is_entry and hit.is_in_section_of(question.near)
    # The old subject finds the old passage again, which counts only if the message leans on that subject.
    gain = has_history * (signals["rerank in context"] - signals["rerank"])
    return {
        "entry": is_entry,
        "entry title": is_entry * hit.signals["title"],
        "entry title gap": is_entry * (hit.signals["title"] - best_title),
        "background": bool(question.background),
        "dependence": question.dependence,
        "gain from history": gain,
        "gain, dependent": gain * question.dependence,
        "same section": is_in_the_last_section,
        "unknown, with history": has_history * signals["unknown words"],
        "other language": question.language != hit.entry.language,
        "question length": log(len(words(question.text))),
        "passage length": log(len(hit.passage.text)),
    }
