"""Corrections at work: as answers, and as the intent of a message."""

from dataclasses import replace

from bot.review.corrections import Corrections, as_source
from bot.review.questions import with_context
from bot.turn.turn import Utterance
from core.answers import Ask, Candidate, Place, Question, Source, Step
from core.scope import PUBLIC
from core.text.detection import language_of
from nlu.builtin import Builtin
from nlu.followups.subject import unsaid
from nlu.needs import Needs

_OVERRULING = 0.9  # the operator's word on this very question beats whatever the files seem to say


class CorrectionAnswerer:
    def __init__(self, corrections: Corrections) -> None:
        self._corrections = corrections

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        if not self._corrections.live:
            return []
        asked = with_context(question.written or question.text, unsaid(question.text, question.thread))
        correction, chance = self._corrections.matching(asked, question.scopes)
        if not (correction and (text := correction.answer)) or text in question.rejected:
            return []
        place, language = Place("correction", str(correction.id)), language_of(text) or ""
        source = Source("corrections", place, text, text, correction.scope, language=language)
        if correction.kind == "pointer" and correction.source:
            source = as_source(correction.source)
        # It is shown under the operator's question, never under the words of the user who first asked.
        source = replace(source, title=correction.question)
        steps = (Step("step_correction" if correction.question else "step_team", {"entry": correction.question}),)
        evidence = {"same question": chance}
        return [Candidate("faq", max(chance, _OVERRULING), text, (text,), (source,), steps=steps, evidence=evidence)]


class CorrectedIntents:
    """A message like a corrected one gets its intent, or none if it got an answer."""

    def __init__(self, corrections: Corrections, intents: set[str]) -> None:
        self._corrections, self._intents = corrections, intents

    def __call__(self, said: Utterance, scopes: frozenset[str] = PUBLIC) -> Utterance:
        if not self._corrections.live:
            return said
        correction, chance = self._corrections.matching(said.text, scopes, verbatim=bool(said.builtin))
        if not correction or (said.parse.intent and said.parse.likeness > chance):
            return said
        parse, intent = said.parse, correction.intent
        said = replace(said, builtin=None, needs=Needs(), correction=correction.id)
        if not intent:
            return replace(said, parse=replace(parse, intent=None))
        ranking = [(intent, chance), *(one for one in parse.ranking if one[0] != intent)]
        parse = replace(parse, intent=intent, confidence=chance, ranking=ranking, likeness=1)
        if intent in set(Builtin) - self._intents:
            return replace(said, builtin=Builtin(intent), parse=replace(parse, intent=None))
        return replace(said, parse=parse)
