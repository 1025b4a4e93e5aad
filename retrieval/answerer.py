"""Answers from passages: those of documents and FAQ files, and those of the files that the user sent."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from core.answers import AnswerType, Ask, Candidate, Question, Step
from core.models.registry import Models
from core.text.quantities import quantities
from core.text.words import stems
from retrieval import excerpts, versions
from retrieval.agreement import agree
from retrieval.hits import Hit
from retrieval.library import Library
from retrieval.ranking import HOPELESS, SETTLED, Ranking

_VERBATIM = 0.99  # the question is the passage's own title
_SECTION_SHOWN = 1200  # characters
_MOST_CANDIDATES = 4
_SAME_CLAIM = 0.6  # the cosine between two sentences, from which they are worth comparing
_ODDS_PER_AGREEING_FILE = 2
_SHORT_ANSWERS = (AnswerType.QUANTITY, AnswerType.DATE, AnswerType.PERSON, AnswerType.PLACE)


class PassageAnswerer:
    def __init__(self, knowledge: Library, sent: Callable[[str], Library | None], models: Models, least: float) -> None:
        self._knowledge, self._sent, self._ranking, self._least = knowledge, sent, Ranking(models), least

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        return self.candidates(question, self.ranked(question))

    def ranked(self, question: Question) -> list[Hit]:
        hits = self.hits(question)
        if any(hit.is_verbatim for hit in hits):  # no model is needed, unless another file says otherwise
            return sorted(hits, key=lambda hit: not hit.is_verbatim)[:_MOST_CANDIDATES]
        return self._ranking.ranked(question, hits)

    def candidates(self, question: Question, hits: Sequence[Hit]) -> list[Candidate]:
        """`hits` are best first."""
        if titled := [hit for hit in hits if hit.is_verbatim]:
            best = max(titled, key=lambda hit: bool(hit.passage.question))
            return [self._compared(question, self._under_its_title(question, best), best, hits)]
        found = [self._candidate(question, hit) for hit in hits[:_MOST_CANDIDATES]]
        if found and found[0].confidence >= self._least:
            found[0] = self._compared(question, found[0], hits[0], hits[:_MOST_CANDIDATES])
        return found

    def hits(self, question: Question) -> list[Hit]:
        libraries = [*filter(None, map(self._sent, question.documents)), self._knowledge]
        hits = sorted((hit for one in libraries for hit in one.search.hits(question)), key=lambda hit: -hit.score)
        return versions.meant(question, [hit for hit in hits if not (question.needs_all_rows and hit.passage.is_row)])

    def _candidate(self, question: Question, hit: Hit) -> Candidate:
        passage, is_likely = hit.passage, hit.chance >= self._least and not question.about_own_case
        if passage.question:
            step = Step("step_faq", {"entry": passage.question, "file": hit.entry.file})
            text = passage.text if hit.chance >= self._least else excerpts.glimpse(hit)
            source = hit.source(passage.text)
            return Candidate("faq", hit.chance, text, (text,), (source,), (), (step,), hit.signals, can_be_shown=True)
        source = hit.source(passage.text[slice(*excerpts.quote(hit))])
        steps = (Step("step_passage", {"file": source.file}), Step("step_quote", {"quote": source.quote}))
        text = excerpts.shown(hit, question, is_sure=hit.chance >= SETTLED) if is_likely else excerpts.glimpse(hit)
        values = (_short_answer(question, hit),)
        # The weights were fitted on prose, and a row has a question's words far more often than its answer.
        chance = hit.chance**2 if passage.is_row else hit.chance
        return Candidate("documents", chance, text, values, (source,), (), steps, hit.signals, can_be_shown=True)

    def _under_its_title(self, question: Question, hit: Hit) -> Candidate:
        """For a question that is a heading or an FAQ question, word for word."""
        hit.chance = _VERBATIM
        if hit.passage.question:
            return self._candidate(question, hit)
        section = [entry.passage for entry in self._knowledge.around(hit.source(""), question.scopes)]
        first, *rest = section or [hit.passage]
        text = first.text
        for passage in rest:
            if len(text) + len(passage.text) > _SECTION_SHOWN or passage.place != first.place:
                break
            text += f"\n\n{passage.text}"
        source = replace(hit.source(first.text), place=first.place, context=first.text)
        steps = (Step("step_passage", {"file": source.file}),)
        return Candidate("documents", _VERBATIM, text, (text,), (source,), steps=steps)

    def _compared(self, question: Question, answer: Candidate, hit: Hit, hits: Sequence[Hit]) -> Candidate:
        """With the files that agree, those that conflict, and the sections that the question may equally mean."""
        for other in hits:
            if other is hit or not (other.is_verbatim or versions.closeness(hit, other) >= _SAME_CLAIM):
                continue
            agrees, is_other_file = agree(hit, other), other.entry.file != hit.entry.file
            is_other_subject = question.near and not set(stems(other.passage.title)) <= set(stems(question.history))
            may_be_meant = (
                question.expects in _SHORT_ANSWERS and versions.are_parallel(hit, other) and not is_other_subject
            )
            is_new = all(source.file != other.entry.file for source in (*answer.sources, *answer.conflicts))
            if agrees is None or not (is_new if is_other_file else may_be_meant and not agrees):
                continue
            if not self._answers_too(question, hit, other, agrees):
                continue
            source, file = other.source(other.passage.sentences[other.best]), {"file": other.entry.file}
            if not is_other_file:
                answer = replace(answer, rivals=(*answer.rivals, self._candidate(question, other)))
            elif agrees:
                odds = answer.confidence * _ODDS_PER_AGREEING_FILE
                answer = replace(answer, confidence=odds / (odds + 1 - answer.confidence))
                answer = replace(
                    answer, sources=(*answer.sources, source), steps=(*answer.steps, Step("step_agrees", file))
                )
            else:
                steps = (*answer.steps, Step("step_conflicts", file))
                answer = replace(answer, conflicts=(*answer.conflicts, source), steps=steps)
        return answer

    def _answers_too(self, question: Question, hit: Hit, other: Hit, agrees: bool) -> bool:
        """Any two prices would otherwise conflict."""
        if other.is_verbatim or agrees:
            return other.is_verbatim or other.chance >= HOPELESS
        if hit.is_verbatim:  # such an entry covers the question wholly, which says nothing against another file
            is_rival = other.entry.file != hit.entry.file
        else:
            is_rival = other.signals["coverage"] >= hit.signals["coverage"]
        return is_rival and self._ranking.in_place_of(question, other, hit) >= self._least


def _short_answer(question: Question, hit: Hit) -> str:
    """The reader's; else the best sentence, or its only number where a number was asked for."""
    if hit.answer:
        return hit.passage.text[slice(*hit.answer)]
    sentence = hit.passage.sentences[hit.best]
    found = quantities(sentence) if question.expects is AnswerType.QUANTITY else []
    return sentence[found[0].start : found[0].end] if len(found) == 1 else sentence
