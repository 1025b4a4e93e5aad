"""Corrections at work: as answers, and as the intent of a message."""

from collections.abc import Callable
from dataclasses import replace

from bot.review.corrections import Corrections, as_source
from bot.store.schema import Correction
from bot.turn.turn import Turn
from core.answers import Ask, Candidate, Question, Step
from core.models.reranker import Reranker
from core.text.detection import language_of
from core.text.words import is_negated
from nlu.builtin import Builtin
from nlu.parse import Parse
from nlu.question import analyse
from retrieval.faq import FaqAnswerer
from retrieval.hits import Hit, Term
from retrieval.library import Library

_WORTH_JUDGING, _SAME_MESSAGE, _SAME_WORDS = 0.45, 0.78, 0.92  # cosines to a corrected wording
_OVERRULING, _LIKELY = 0.9, 0.5
_MOST = 0.6  # of the weight of a question's words


class CorrectionAnswerer:
    """Corrections are few, so they look better among themselves than they are. Each is held against the knowledge."""

    def __init__(self, corrections: Corrections, knowledge: Library, reranker: Reranker) -> None:
        self._corrections, self._knowledge, self._faq = corrections, knowledge, FaqAnswerer(corrections, reranker)

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        hits = self._corrections.search.hits(question)
        if max(map(_likeness, hits), default=0) < _WORTH_JUDGING:
            return []
        found = []
        for candidate in self._faq.answer(question, ask):
            correction = self._corrections.correction_in(candidate.sources[0].file)
            wordings = (hit for hit in hits if hit.entry.file == candidate.sources[0].file)
            if (
                correction
                and correction.answer
                and (near := [hit for hit in wordings if not self._is_a_near_miss(hit)])
            ):
                overrules = candidate.confidence >= _LIKELY and any(map(self._is_nearer_than_the_knowledge, near))
                confidence = max(candidate.confidence, _OVERRULING * overrules)
                answer = replace(_as_corrected(candidate, correction), confidence=confidence, yields=not overrules)
                found.append((confidence, correction.id or 0, answer))
        return [max(found, key=lambda one: one[:2])[2]] if found else []  # of two that are as good, the later

    def covers(self, text: str, correction: Correction) -> bool:
        """Surely, and for everyone."""
        found = self.answer(analyse(text, language_of(text) or "en"), lambda _: None)
        return any(not one.yields and one.confidence > _OVERRULING and one.text == correction.answer for one in found)

    def _is_a_near_miss(self, hit: Hit) -> bool:
        """One word in place of another, as "fly" for "smoke", and not so alike that the two must mean the same."""
        has_new_words = hit.signals["near passage coverage"] < _MOST
        new = {term.stem for term in hit.query.terms} - hit.passage.stems
        if new and hit.passage.title_stems - {term.stem for term in hit.query.terms}:
            theirs = self._knowledge.search.hits(hit.query.question)[:1]
            # The knowledge has both words, so they are two things: a senior's ticket and a student's.
            if any(
                other.signals["passage coverage"] == 1 and hit.passage.title_stems <= other.passage.stems
                for other in theirs
            ):
                return True
        is_unlike = _likeness(hit) < (_SAME_MESSAGE if hit.query.english else _SAME_WORDS)
        return has_new_words and is_unlike and hit.query.share_asked(self._terms(hit)) < _MOST

    def _is_nearer_than_the_knowledge(self, hit: Hit) -> bool:
        """A correction about servicing a tandem beats the price of a service only on questions about a tandem."""
        theirs = self._knowledge.search.hits(hit.query.question)
        if hit.is_verbatim or not theirs:
            return True
        rival, likeness = theirs[0], _likeness(hit)
        own = [term for term in self._terms(hit) if term.stem not in rival.passage.stems]
        has_its_words = rival.signals["passage coverage"] <= rival.query.share_near(hit.passage.stems)
        has_what_is_new = hit.query.share_asked(own) > _LIKELY if own else likeness >= _SAME_MESSAGE
        is_nearest = all(other.signals["title meaning"] <= likeness for other in theirs)
        return is_nearest and (likeness >= _SAME_WORDS or (has_its_words and has_what_is_new))

    def _terms(self, hit: Hit) -> list[Term]:
        return self._knowledge.search.terms(hit.passage.question)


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


def _as_corrected(candidate: Candidate, correction: Correction) -> Candidate:
    """It is shown under the operator's question, never under the words of the user who first asked."""
    is_pointer = correction.kind == "pointer" and correction.source
    source = as_source(correction.source or {}) if is_pointer else replace(candidate.sources[0], file="corrections")
    return replace(
        candidate,
        sources=(replace(source, title=correction.question),),
        conflicts=(),
        steps=(Step("step_correction", {"entry": correction.question}),),
    )
