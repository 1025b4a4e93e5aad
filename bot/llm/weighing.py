"""The built-in chances, moved by the larger model's opinion as far as its trial has earned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.llm.shortlist import Listed
from bot.skills.questions import NEAR
from core.answers import Candidate, Question, Step
from generation.llm.opinions import Advised, Said
from generation.llm.trial import Record
from generation.wording import CERTAIN_ENOUGH
from retrieval.answerer import PassageAnswerer
from retrieval.hits import Hit

_HEDGED = CERTAIN_ENOUGH - 0.05
_SIGNAL = "larger model's odds"


@dataclass(frozen=True)
class Opinion:
    said: Said
    picked: list[tuple[Listed, list[int]]]  # each with the sentences that it quoted
    record: Record
    steps: tuple[Step, ...] = (Step("step_llm_chose"),)

    def backed(self, chance: float) -> float:
        """What the ranking would not even have shown rests on the model's word alone, and is hedged."""
        return min(self.record.picked(chance), 1 if chance >= NEAR else _HEDGED)

    def passed_over(self, chance: float) -> float:
        """It may take an answer away, but not the closest passages, which claim nothing."""
        return max(self.record.passed_over(chance), min(chance, NEAR))


def weighed_readings(readings: Sequence[Candidate], opinion: Opinion) -> list[Candidate]:
    record = opinion.record
    picked = [listed.found for listed, _ in opinion.picked if isinstance(listed.found, Candidate)][:1]
    others = [one for one in readings if one not in picked]

    def moved(one: Candidate, chance: float, ratio: float, steps: tuple[Step, ...] = ()) -> Candidate:
        return replace(one, confidence=chance, evidence=one.evidence | {_SIGNAL: ratio}, steps=(*one.steps, *steps))

    return [
        *(moved(one, opinion.backed(one.confidence), record.for_a_pick, opinion.steps) for one in picked),
        *(moved(one, opinion.passed_over(one.confidence), record.for_the_rest) for one in others),
    ]


def weighed_passages(
    question: Question, hits: Sequence[Hit], opinion: Opinion, passages: PassageAnswerer, least: float
) -> list[Candidate]:
    quoted = {listed.found: sentences for listed, sentences in opinion.picked if isinstance(listed.found, Hit)}
    for hit in (hits := [*quoted, *(hit for hit in hits if hit not in quoted)]):
        if hit in quoted:
            hit.chance, hit.signals[_SIGNAL] = opinion.backed(hit.chance), opinion.record.for_a_pick
            _mark(hit, quoted[hit])
        else:
            hit.chance, hit.signals[_SIGNAL] = opinion.passed_over(hit.chance), opinion.record.for_the_rest
    hits.sort(key=lambda hit: -hit.chance)
    found = passages.candidates(question, hits)
    chosen = {hit: one for hit, one in zip(hits, found, strict=False) if hit in quoted and one.confidence >= least}
    if not chosen or hits[0] not in chosen or found[0].conflicts:
        return found
    relied_on = " ".join(hit.passage.sentences[number] for hit in chosen for number in quoted[hit])
    answer = _joined(list(chosen.values()))
    answer, said = replace(answer, steps=(*answer.steps, *opinion.steps)), opinion.said
    return [Advised(**vars(answer), relied_on=relied_on, yes=said.yes, reply=said.reply or ""), *found[1:]]


def _mark(hit: Hit, quoted: list[int]) -> None:
    """The passage is shown whole, unless the reader found its short answer in the one sentence that was quoted."""
    start, end = hit.passage.spans[quoted[0]]
    hit.sentence_scores[quoted] = hit.sentence_scores.max() + 1
    if quoted[1:] or not (hit.answer and start <= hit.answer[0] < end):
        hit.answer = None


def _joined(answers: list[Candidate]) -> Candidate:
    if not answers[1:]:
        return answers[0]
    texts = ("\n".join(filter(None, (one.sources[0].title, one.text))) for one in answers)
    return replace(
        answers[0],
        route="documents",
        text="\n\n".join(texts),
        values=tuple(value for one in answers for value in one.values),
        sources=tuple(dict.fromkeys(source for one in answers for source in one.sources)),
        rivals=(),
    )
