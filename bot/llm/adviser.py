"""Tables and passages, with the larger model's opinion where none of them is sure."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from bot.llm.shortlist import Listed, Shortlist
from bot.llm.weighing import Opinion, weighed_passages, weighed_readings
from bot.skills.table_questions import TableQuestions
from bot.turn.proposals import SURE
from core.answers import Answerer, Ask, Candidate, Question, Step
from generation.llm import opinions
from generation.llm.trial import Record, Trial
from retrieval.answerer import PassageAnswerer

log = logging.getLogger(__name__)


class Adviser:
    """It stands for three answerers, since it must see all of their candidates before any is offered."""

    def __init__(
        self,
        tables: TableQuestions,
        comparisons: Answerer,
        passages: PassageAnswerer,
        trial: Trial,
        most_passages: int,
        least: float,
    ) -> None:
        self._tables, self._comparisons, self._passages = tables, comparisons, passages
        self._shortlist, self._trial, self._least = Shortlist(tables, passages, most_passages, least), trial, least

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        readings = self._tables.answer(question, ask)
        if any(one.evidence.get("computed") for one in readings):
            question = replace(question, needs_all_rows=True)
        compared = [] if self._is_sure(readings) else self._comparisons.answer(question, ask)
        if self._is_sure([*readings, *compared]):
            return [*readings, *compared]
        hits = self._passages.ranked(question)
        # Comparing passages with each other weighs some of them again, so that is done on copies.
        copies = [replace(hit, signals=dict(hit.signals)) for hit in hits]
        built_in = [*readings, *compared, *self._passages.candidates(question, copies)]
        is_the_users = question.written and not question.skips  # and no answerer's own sub-question
        if self._is_sure(built_in) or not is_the_users or question.about_own_case:
            return built_in
        record = self._trial.earned()
        opinion = record and self._consult(question, self._shortlist.first(question, readings, hits), record)
        if not opinion:
            return built_in
        passages = weighed_passages(question, hits, opinion, self._passages, self._least)
        return sorted([*weighed_readings(readings, opinion), *compared, *passages], key=lambda one: -one.confidence)

    def _is_sure(self, found: Sequence[Candidate]) -> bool:
        return any(one.confidence >= max(SURE, self._least) for one in found)

    def _consult(self, question: Question, listed: list[Listed], record: Record) -> Opinion | None:
        first = self._opinion(question, listed, record)
        if not first or first.picked or not first.said.search:
            return first
        second = self._opinion(question, self._shortlist.second(question, first.said.search, listed), record)
        return replace(second, steps=(Step("step_llm_searched"), *second.steps)) if second else first

    def _opinion(self, question: Question, listed: list[Listed], record: Record) -> Opinion | None:
        options = [one.option for one in listed]
        said = self._trial.endpoint.ask(opinions.prompt(question, options), opinions.Said) if options else None
        if not said:
            return None
        if (picks := opinions.picks(said, options)) is None:
            log.warning("The larger model quoted words that are in no passage, so it is ignored")
            return None
        return Opinion(said, [(listed[pick.option], pick.sentences) for pick in picks], record)
