"""Choosing how to read a question, alone or as a follow-up, by what the answerers make of each reading."""

from dataclasses import dataclass, replace

from bot.skills.router import Router
from bot.turn.sent_files import SentFiles
from bot.turn.turn import Turn
from core.answers import Candidate, Question
from core.text.detection import language_of
from core.text.words import content_words, stem, stems
from graph.answerer import GraphAnswerer
from nlu.facts import CONTACT_DETAILS, with_facts
from nlu.followups.context import Reading
from nlu.followups.phrases import is_light
from nlu.followups.resolving import resolve
from nlu.question import analyse
from retrieval.knowledge import Knowledge
from retrieval.library import Library
from retrieval.topics import nearest_topics

_STANDS_ALONE = 0.75  # an answer this sure needs no help from the conversation


@dataclass(frozen=True)
class Attempt:
    question: Question
    reading: Reading | None
    candidates: list[Candidate]
    accepted: list[Candidate]

    @property
    def confidence(self) -> float:
        return self.accepted[0].confidence if self.accepted else 0


class Finder:
    def __init__(
        self, router: Router, knowledge: Knowledge, corrections: Library, files: SentFiles, tables: GraphAnswerer
    ) -> None:
        self.router, self._knowledge, self._files = router, knowledge, files
        self._corrections, self._tables = corrections, tables

    def best_attempt(self, turn: Turn, text: str) -> Attempt:
        """History is used only where the question needs it, so it cannot spoil a new one."""
        reading = resolve(self.spelt(turn, text), turn.state.context, self._knowledge.search.alike)
        if not reading or self.is_title(turn, text) or self.analysed(turn, text).about_own_case:
            return self.attempt(turn, text)
        if reading.strength == "sure":
            followed = self.attempt(turn, text, reading)
            is_of_a_table = turn.state.last and turn.state.last.selection and not followed.accepted
            return alone if is_of_a_table and _is_computed(alone := self.attempt(turn, text)) else followed
        alone = self.attempt(turn, text)
        if alone.accepted and (reading.strength == "possible" or _is_computed(alone)):
            return alone
        followed = self.attempt(turn, text, reading)
        # The old topic alone would find the old passage again, so the new words must be there too.
        is_addressed = bool(followed.accepted) and _holds(followed.accepted[0], text)
        if alone.accepted and not (followed.accepted and _holds(followed.accepted[0], reading.referent)):
            return alone
        is_better = reading.strength == "likely" and alone.confidence <= min(_STANDS_ALONE, followed.confidence)
        return followed if is_addressed or is_better else alone

    def attempt(self, turn: Turn, text: str, reading: Reading | None = None) -> Attempt:
        question = self.analysed(turn, reading.text if reading else text)
        if turn.state.last and turn.state.last.selection:
            question = replace(question, as_typed=text, earlier=tuple(turn.state.last.selection))
        if reading and turn.state.last and reading.referent == turn.state.context.topics[0]:
            question = replace(question, as_asked=text, near=turn.state.last.source, seen=frozenset(turn.state.seen))
        candidates = self.candidates(turn, question)
        return Attempt(question, reading, candidates, self.router.accepted(candidates))

    def candidates(self, turn: Turn, question: Question) -> list[Candidate]:
        if question not in turn.asked:
            turn.asked[question] = self.router.candidates(question)
        return turn.asked[question]

    def analysed(self, turn: Turn, text: str) -> Question:
        key = (text, *turn.profile.facts.items())  # a turn may learn a fact, and then ask again
        if key not in turn.analyses:
            turn.analyses[key] = self._analyse(turn, text)
        return turn.analyses[key]

    def _analyse(self, turn: Turn, text: str) -> Question:
        facts = turn.profile.facts
        text = self.spelt(turn, with_facts(text, facts)[0])
        question = analyse(text, language_of(text) or turn.say.language, turn.message.scopes)
        for library in self.libraries(turn):
            library.open_to(question.language)
        hints = stems(" ".join(value for key, value in facts.items() if key not in CONTACT_DETAILS))
        return replace(question, hints=frozenset(hints), documents=tuple(turn.state.documents))

    def spelt(self, turn: Turn, text: str) -> str:
        if language_of(text) not in ("en", "ru"):
            return text
        own, *others = (library.search.speller(turn.message.scopes) for library in self.libraries(turn))
        return own.correct(text, [*others, self._tables.graphs.seen_with(turn.message.scopes) or ()])

    def libraries(self, turn: Turn) -> list[Library]:
        return [self._knowledge, self._corrections, *filter(None, map(self._files.library, turn.state.documents))]

    def is_title(self, turn: Turn, text: str) -> bool:
        """Whether the text is an FAQ question or a heading, word for word."""
        question = self.analysed(turn, text)
        return any(hit.is_verbatim for own in (self._knowledge, self._corrections) for hit in own.search.hits(question))

    def likeness(self, turn: Turn, text: str) -> float:
        """The cosine between the text and the nearest sentence or title in the knowledge."""
        hits = [hit for library in self.libraries(turn) for hit in library.search.hits(self.analysed(turn, text))]
        return max((max(hit.signals["title meaning"], hit.signals["meaning in context"]) for hit in hits), default=0)

    def can_answer(self, turn: Turn) -> bool:
        return bool(self.best_attempt(turn, turn.text).accepted)

    def is_for_tables(self, turn: Turn) -> bool:
        """Most requests are nothing to the tables, and then no other answerer need be asked."""
        may_follow_up = turn.state.last and turn.state.last.selection
        is_possible = may_follow_up or self.router.accepted(
            self._tables.answer(self.analysed(turn, turn.text), self.router.best)
        )
        return bool(is_possible) and _is_computed(self.best_attempt(turn, turn.text))

    def topics_near(self, question: Question) -> list[str]:
        return nearest_topics(self._knowledge.search.hits(question))


def _is_computed(attempt: Attempt) -> bool:
    """A query places every word of its question, so one that succeeds needs nothing from the conversation."""
    return bool(attempt.accepted) and attempt.accepted[0].route == "graph"


def _holds(answer: Candidate, text: str) -> bool:
    source = answer.sources[0]
    asked = {stem(word) for word in content_words(text) if not is_light(word)} or set(stems(text))
    return asked <= set(stems(f"{source.file} {source.place} {source.title} {source.context}"))
