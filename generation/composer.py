"""Wording an answer that was already found. Whatever fails the check leaves the quote as it was."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from core.answers import AnswerType, Candidate, Question, Step
from core.models.t5 import T5
from core.text.answer_types import could_be
from core.text.sentences import sentences
from core.text.words import stems
from generation.catalogue import Catalogue
from generation.figures import compared
from generation.instructions import is_instruction, without_instructions
from generation.llm.opinions import Advised
from generation.support import Checker
from generation.verdicts import seconded, verdict, without_verdict
from generation.wording import CERTAIN_ENOUGH

Draft = Callable[[str], None]  # shows the reply so far

_SENTENCE_TOKENS, _SUMMARY_TOKENS = 40, 48
_MOST_SENTENCES, _LONGEST_EVIDENCE = 3, 1200
_AS_A_SENTENCE = """Turn each question and its answer into a statement.

Question: How long is the course? Answer: six weeks
Statement: The course is six weeks long.

Question: What colour are the vans? Answer: green
Statement: The vans are green.

Question: When do you close? Answer: at noon
Statement: We close at noon.

Question: {question}? Answer: {answer}
Statement:"""


class Composer:
    def __init__(self, writer: T5 | None, checker: Checker, *, enabled: bool) -> None:
        self._writer, self._checker, self._enabled = writer if enabled else None, checker, enabled

    def compose(
        self, question: Question, answer: Candidate, say: Catalogue, *, wants_sentence: bool, draft: Draft
    ) -> Candidate:
        """Only documents are reworded: an FAQ answer is the operator's own, and a table's is computed."""
        for sentence in filter(is_instruction, sentences(answer.text)) if answer.route == "documents" else ():
            rest = answer.text.replace(f"{sentence} ", "").replace(sentence, "").strip()
            answer = replace(answer, text=rest or answer.text)
        is_hedged = answer.confidence < CERTAIN_ENOUGH
        if answer.route != "documents" or answer.conflicts or is_hedged or not self._enabled:
            return answer
        source = answer.sources[0]
        is_english = question.language == "en" and all(one.language in ("", "en") for one in answer.sources)
        if isinstance(answer, Advised):
            return self._advised(question, answer, say, draft, is_english=is_english)
        if question.expects is AnswerType.YES_NO:
            gap = "\n\n" if "\n" in answer.text else " "  # or it would seem to be said of the first line
            said = verdict(question, answer) if is_english else None
            return _worded(answer, f"{say(said)}.{gap}{answer.text}", values=(said,)) if said else answer
        is_one_fact = question.expects is not AnswerType.TOPIC and "\n" not in answer.text  # a list stays a list
        value = answer.values[0]
        if not (wants_sentence and is_english and is_one_fact and value != answer.text and could_be(question, value)):
            return answer
        text, evidence = self.sentence(question.text, value), _evidence(source.title, answer.text)
        is_sound = self._says(text, answer.values) and self._checker.supports(evidence, text)
        return _worded(answer, text) if is_sound else answer

    def _advised(
        self, question: Question, answer: Advised, say: Catalogue, draft: Draft, *, is_english: bool
    ) -> Candidate:
        """The larger model's words go above the quote, not in its place: a true sentence may miss the point."""
        text = answer.text if len(answer.text) <= _LONGEST_EVIDENCE else answer.relied_on[:_LONGEST_EVIDENCE]
        evidence, asked = _evidence(answer.sources[0].title, text), f"{question.background} {question.text}"
        comparison = compared(asked, answer.relied_on) if answer.yes is not None else None
        said = seconded(question, answer, evidence, comparison, self._checker) if is_english else None
        opening = [f"{say(said)}."] if said else []
        if comparison and (said or comparison.falls_short):  # alone, a figure that meets one condition reads as a yes
            opening.append(comparison.worded(say))
        own: list[str] = []
        is_trusted = is_english and (said or answer.yes is None)  # its words would imply the verdict that failed
        for sentence in sentences(without_verdict(answer.reply))[:_MOST_SENTENCES] if is_trusted else ():
            if not self._checker.supports(evidence, sentence):
                own = []
                break
            if sentence.rstrip(".") not in answer.text:
                own.append(sentence)
                draft(" ".join([*opening, *own]))
        if not (opening or own):
            return answer
        text = f"{' '.join([*opening, *own])}\n\n{answer.text}"
        return _worded(answer, text, values=(said,) if said else ()) if said or own else replace(answer, text=text)

    def sentence(self, question: str, value: str) -> str:
        prompt = _AS_A_SENTENCE.format(question=question.rstrip("? "), answer=value)
        return self._writer.write(prompt, _SENTENCE_TOKENS) if self._writer else ""

    def merged(self, question: str, answers: Sequence[Candidate]) -> str:
        """One text that holds every answer's value, or nothing."""
        evidence = without_instructions(" ".join(answer.text for answer in answers))
        values = [answer.values[0] for answer in answers if answer.values and len(answer.values[0]) < 60]
        if not self._writer or len(values) < len(answers) or not question.isascii():
            return ""
        text = self._writer.write(
            f"Combine these facts into one sentence that answers: {question}\n{evidence}", 2 * _SENTENCE_TOKENS
        )
        return text if self._says(text, values) and self._checker.supports(evidence, text) else ""

    def gist(self, text: str) -> str:
        evidence = without_instructions(text)
        if not (self._writer and evidence.isascii()):
            return ""
        summary = "".join(sentences(self._writer.write(f"Summarize in one sentence: {evidence}", _SUMMARY_TOKENS))[:1])
        return summary if self._checker.supports(evidence, summary) else ""

    @staticmethod
    def _says(text: str, values: Sequence[str]) -> bool:
        """True sentences that leave out the answer do not address the question."""
        return all(set(stems(value)) <= set(stems(text)) for value in values)


def _worded(answer: Candidate, text: str, values: tuple[str, ...] = ()) -> Candidate:
    return replace(
        answer,
        route="generation",
        text=text,
        values=values or answer.values,
        steps=(*answer.steps, Step("step_worded")),
    )


def _evidence(title: str, text: str) -> str:
    return without_instructions(f"{title}. {text}" if title else text)
