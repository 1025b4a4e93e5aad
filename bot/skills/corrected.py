"""Corrections at work: as answers, and as the intent of a message."""

from dataclasses import replace

from bot.review.corrections import Corrections, as_source
from bot.store.schema import Correction
from bot.turn.turn import Utterance
from core.answers import Ask, Candidate, Question, Step
from core.scope import PUBLIC
from core.text.detection import language_of
from nlu.builtin import Builtin
from nlu.needs import Needs
from nlu.question import analyse
from retrieval.hits import Hit

_SAME_MESSAGE = 0.8
_OVERRULING = 0.9  # the operator's word on this very question beats whatever the files seem to say


class CorrectionAnswerer:
    def __init__(self, corrections: Corrections) -> None:
        self._corrections = corrections

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        correction, hit, chance = self.matched(question)
        if not (correction and hit and correction.answer):
            return []
        is_pointer = correction.kind == "pointer" and correction.source
        own = replace(hit.source(correction.answer), file="corrections")
        # It is shown under the operator's question, never under the words of the user who first asked.
        source = replace(as_source(correction.source or {}) if is_pointer else own, title=correction.question)
        steps = (Step("step_correction" if correction.question else "step_team", {"entry": correction.question}),)
        text, evidence = correction.answer, {"same question": chance}
        return [Candidate("faq", max(chance, _OVERRULING), text, (text,), (source,), steps=steps, evidence=evidence)]

    def covers(self, text: str, correction: Correction) -> bool:
        """For everyone."""
        found = self.matched(analyse(text, language_of(text) or "en"))[0]
        return found is not None and found.answer == correction.answer

    def matched(self, question: Question) -> tuple[Correction | None, Hit | None, float]:
        """The correction of a question that asks the same; of two that are as good, the later."""
        self._corrections.open_to(question.language)
        hits = self._corrections.search.hits(replace(question, thread=(), near=None))
        weighed = [(round(self._chance(question, hit), 2), hit.entry.id, hit) for hit in hits[:3]]
        chance, _, hit = max(weighed, default=(0, 0, None))
        if not hit or chance < _SAME_MESSAGE:
            return None, None, chance
        return self._corrections.correction_in(hit.entry.file), hit, chance

    def _chance(self, question: Question, hit: Hit) -> float:
        return 1 if hit.is_verbatim else hit.signals["title"]


class CorrectedIntents:
    """A message like a corrected one gets its intent, or none if it got an answer."""

    def __init__(self, corrections: Corrections, answerer: CorrectionAnswerer, intents: set[str]) -> None:
        self._corrections, self._answerer, self._intents = corrections, answerer, intents

    def __call__(self, said: Utterance, scopes: frozenset[str] = PUBLIC) -> Utterance:
        if not self._corrections.live:
            return said
        question = analyse(said.text, language_of(said.text) or "en", scopes)
        correction, _, chance = self._answerer.matched(question)
        if not correction or (said.parse.intent and said.parse.likeness > chance):
            return said
        said, parse, intent = (
            replace(said, builtin=None, needs=Needs(), correction=correction.id),
            said.parse,
            correction.intent,
        )
        if not intent:
            return replace(said, parse=replace(parse, intent=None))
        ranking = [(intent, chance), *(one for one in parse.ranking if one[0] != intent)]
        parse = replace(parse, intent=intent, confidence=chance, ranking=ranking, likeness=1)
        if intent in set(Builtin) - self._intents:
            return replace(said, builtin=Builtin(intent), parse=replace(parse, intent=None))
        return replace(said, parse=parse)
