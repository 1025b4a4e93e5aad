""" "That's wrong", "tell me more" and "how did you get that"."""

from dataclasses import replace

from bot.dialogue.exchange import Reply
from bot.dialogue.finder import Finder
from bot.dialogue.memory import LastAnswer
from bot.dialogue.questions import Questions
from bot.dialogue.turn import Turn, joined
from core.answers import Candidate, Source, Step
from nlu.builtin import Builtin
from retrieval.knowledge import Knowledge

_WORTH_OFFERING = 0.2  # the user knows that this is a second best


class AboutLastAnswer:
    def __init__(self, questions: Questions, finder: Finder, knowledge: Knowledge) -> None:
        self._questions, self._finder, self._knowledge = questions, finder, knowledge

    def __call__(self, turn: Turn) -> Reply | None:
        if turn.builtin not in (Builtin.WRONG, Builtin.MORE, Builtin.EXPLAIN):
            return None
        last = turn.state.last
        if last and last.source and last.source.scope not in turn.message.scopes:  # access was withdrawn since
            last = None
        if last and turn.builtin is Builtin.EXPLAIN:
            steps = turn.worded(last.steps)
            lines = [f"{number}. {step}" for number, step in enumerate(steps, 1)]
            return turn.reply("\n".join([turn.say("explanation"), *lines]), steps=steps)
        if not (last and last.source and last.question):
            return turn.reply(turn.say("no_last_answer"), status="declined")
        return self._more(turn, last, last.source) if turn.builtin is Builtin.MORE else self._next(turn, last, last.source)

    def _next(self, turn: Turn, last: LastAnswer, source: Source) -> Reply:
        turn.last_was_wrong = True
        rejected = [*last.rejected, source.context]
        question = replace(self._finder.analysed(turn, last.question), rejected=frozenset(rejected))
        candidates = self._finder.candidates(turn, question)
        if not candidates or candidates[0].confidence < _WORTH_OFFERING:
            return self._questions.decline(turn, "no_next_candidate")
        reply = self._questions.present(turn, last.question, candidates[0], rejected)
        return joined(turn.reply(turn.say("next_candidate")), reply)

    def _more(self, turn: Turn, last: LastAnswer, source: Source) -> Reply:
        """The rest of the passage, and then the passages after it under the same heading."""
        section = self._knowledge.from_passage(source, turn.message.scopes)
        unseen = [entry for entry in section if entry.passage.text not in last.shown]
        if not unseen:
            return turn.reply(turn.say("no_more", file=source.file), status="declined")
        passage = unseen[0].passage
        text = passage.text.removeprefix(last.shown).strip()
        further = replace(source, place=passage.place, quote=text, context=passage.text)
        steps = (Step("step_passage", {"file": source.file}),)
        reply = self._questions.present(turn, last.question, Candidate("documents", 1, text, (text,), (further,), steps=steps))
        assert turn.state.last
        turn.state.last.shown = passage.text
        return reply
