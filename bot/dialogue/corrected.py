"""Corrections at work: as answers, and as the intent of a message."""

from collections.abc import Callable
from dataclasses import replace

from bot.dialogue.turn import Turn
from bot.review.corrections import Corrections, as_source
from bot.store.tables import Correction
from core.answers import Ask, Candidate, Question, Step
from core.models.reranker import Reranker
from core.text.words import is_negated
from nlu.builtin import Builtin
from nlu.parse import Parse
from retrieval.faq import FaqAnswerer
from retrieval.hits import Hit
from retrieval.library import Library

_WORTH_JUDGING, _SAME_MESSAGE = 0.45, 0.8  # cosines to a corrected wording
_OVERRULING, _LIKELY = 0.9, 0.5


class CorrectionAnswerer:
    def __init__(self, corrections: Corrections, knowledge: Library, reranker: Reranker) -> None:
        self._corrections, self._knowledge, self._faq = corrections, knowledge, FaqAnswerer(corrections, reranker)

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        hits = self._corrections.search.hits(question)
        if max(map(_likeness, hits), default=0) < _WORTH_JUDGING:
            return []
        found = []
        for candidate in self._faq.answer(question, ask):
            correction = self._corrections.correction_in(candidate.sources[0].file)
            if correction and correction.answer:
                own = max(_likeness(hit) for hit in hits if hit.entry.file == candidate.sources[0].file)
                overrules = candidate.confidence >= _LIKELY and own >= self._nearest_title(question)
                confidence = max(candidate.confidence, _OVERRULING * overrules)
                found.append((confidence, correction.id or 0, _as_corrected(candidate, correction, confidence)))
        return [max(found, key=lambda one: one[:2])[2]] if found else []  # of two that are as good, the later

    def _nearest_title(self, question: Question) -> float:
        """A correction beats the answer that it replaced, but not on that answer's own question."""
        return max((hit.signals["title meaning"] for hit in self._knowledge.search.hits(question)), default=0)


class Relabelling:
    """A skill that never replies. A message like a corrected one gets its intent, or none if it got an answer."""

    def __init__(self, corrections: Corrections, analysed: Callable[[Turn, str], Question], intents: set[str]) -> None:
        self._corrections, self._analysed, self._intents = corrections, analysed, intents

    def __call__(self, turn: Turn) -> None:
        if not self._corrections.live or not turn.text or turn.text.startswith("/"):
            return
        if corrected := self.corrected(self._analysed(turn, turn.text), turn.parse):
            is_builtin = corrected.intent in set(Builtin) - self._intents
            turn.builtin = Builtin(str(corrected.intent)) if is_builtin else None
            turn.parse = replace(corrected, intent=None) if is_builtin else corrected
            turn.trace["relabelled"] = True

    def corrected(self, question: Question, parse: Parse) -> Parse | None:
        hits = self._corrections.search.hits(question)
        if not (hit := max(hits, key=lambda one: (round(_likeness(one), 2), one.entry.id), default=None)):
            return None
        needed = max(_SAME_MESSAGE, parse.likeness if parse.intent else 0)
        is_same = _likeness(hit) >= min(1, needed) and is_negated(question.text) == is_negated(hit.passage.question)
        if not (is_same and (correction := self._corrections.correction_in(hit.entry.file))):
            return None
        if not correction.intent:
            return replace(parse, intent=None)
        ranking = [(correction.intent, _likeness(hit)), *(one for one in parse.ranking if one[0] != correction.intent)]
        return replace(parse, intent=correction.intent, confidence=_likeness(hit), ranking=ranking, likeness=1)


def _likeness(hit: Hit) -> float:
    return 1 if hit.is_verbatim else min(1, hit.signals["title meaning"])


def _as_corrected(candidate: Candidate, correction: Correction, confidence: float) -> Candidate:
    """It is shown under the operator's question, never under the words of the user who first asked."""
    is_pointer = correction.kind == "pointer" and correction.source
    source = as_source(correction.source or {}) if is_pointer else replace(candidate.sources[0], file="corrections")
    return replace(
        candidate,
        confidence=confidence,
        sources=(replace(source, title=correction.question),),
        conflicts=(),
        steps=(Step("step_correction", {"entry": correction.question}),),
    )
