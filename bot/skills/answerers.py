"""A part of a message as a question, and the answerers that it is put to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from bot.turn.proposals import Proposal, choose
from bot.turn.sent_files import SentFiles
from bot.turn.turn import Turn
from core.answers import Answerer, Candidate, Question
from core.text.detection import language_of
from core.text.words import stems
from graph.graph import Graphs
from nlu.facts import CONTACT_DETAILS, with_facts
from nlu.followups.clauses import question_and_background
from nlu.followups.subject import dependence, may_follow
from nlu.question import analyse
from retrieval.library import Library


class Answerers:
    def __init__(
        self, answerers: Sequence[Answerer], knowledge: Library, files: SentFiles, graphs: Graphs, least: float
    ) -> None:
        """They are asked in their order, so the cheapest come first."""
        self._answerers, self._knowledge, self._files, self._graphs = answerers, knowledge, files, graphs
        self.least = least

    def question(self, turn: Turn, text: str) -> Question:
        """With typos mended, the asker's known facts filled in, and the conversation beside it."""
        state, facts, scopes = turn.state, turn.profile.facts, turn.message.scopes
        language = language_of(text) or turn.say.language
        libraries = self.libraries(turn)
        for library in libraries:
            library.open_to(language)
        asked, background = text, ""
        if not turn.part.is_title:
            own, *others = (library.search.vocabulary(scopes) for library in libraries)
            known = [*(other.speller for other in others), self._graphs.seen_with(scopes) or ()]
            mended = own.mended(with_facts(text, facts)[0], known)
            asked, background = question_and_background(mended)
        last = state.last if state.last_source and state.last_source.scope in scopes else None
        thread = state.context.thread(turn.now.timestamp()) if may_follow(asked) and not turn.part.is_title else []
        return replace(
            analyse(asked, language, scopes),
            about_own_case=turn.part.needs.own_case >= self.least,
            written=text,
            background=background,
            thread=tuple(thread),
            dependence=dependence(asked, thread),
            near=last.source if last and thread and not last.is_near else None,
            hints=frozenset(stems(" ".join(value for key, value in facts.items() if key not in CONTACT_DETAILS))),
            as_typed=asked if last and last.selection else "",
            earlier=tuple(last.selection) if last else (),
            documents=tuple(state.documents),
        )

    def libraries(self, turn: Turn) -> list[Library]:
        return [self._knowledge, *filter(None, map(self._files.library, turn.state.documents))]

    def candidates(self, question: Question) -> Iterator[Candidate]:
        """Lazily: an answerer is asked only when those before it have given all of theirs."""
        for answerer in self._answerers:
            for candidate in answerer.answer(question, self.best):
                yield candidate
                # A single row must not answer for a whole table, nor in place of a query that has.
                if candidate.evidence.get("computed") or (
                    candidate.route == "graph" and candidate.confidence >= self.least
                ):
                    question = replace(question, needs_all_rows=True)

    def best(self, question: Question) -> Candidate | None:
        """For an answerer's own sub-question."""
        offers = (Proposal(one.route, partial(replace, one), one.confidence) for one in self.candidates(question))
        winner = choose(offers, self.least).winner
        return winner.act() if winner else None
