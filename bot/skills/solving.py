"""Tasks to work out. They are read from the user's very words, since spelling and follow-ups would spoil a formula."""

from collections.abc import Iterator
from functools import partial

from bot.skills.answerers import Answerers
from bot.turn.exchange import Reply
from bot.turn.memory import LastAnswer
from bot.turn.proposals import Priority, Proposal
from bot.turn.turn import Turn
from core.answers import Answerer, Candidate, Question
from generation.wording import Part
from nlu.question import is_question


class Solving:
    def __init__(self, solver: Answerer, answerers: Answerers) -> None:
        self._solver, self._answerers = solver, answerers

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        is_a_slots_value = turn.state.script.form and not is_question(turn.text)
        if turn.builtin or turn.command is not None or turn.part.is_title or is_a_slots_value:
            return
        for answer in self._solver.answer(Question(turn.text, turn.say.language), self._answerers.best)[:1]:
            typed = turn.message.text.strip()
            if not answer.waits_with:
                yield Proposal("solver", partial(self._solved, turn, answer))
            # Asked for a second time, the value is not coming.
            elif not (turn.text != typed and typed in turn.text[1:] and answer.text == turn.state.last_request):
                yield Proposal("solver", partial(self._ask_for_value, turn, answer), priority=Priority.FALLBACK)

    def _ask_for_value(self, turn: Turn, answer: Candidate) -> Reply:
        turn.state.unfinished, turn.state.last_request = answer.waits_with, answer.text
        return turn.reply(answer.text, route="solver", status="asking")

    def _solved(self, turn: Turn, answer: Candidate) -> Reply:
        if not answer.values:
            return turn.reply(answer.text, route="solver", status="declined")
        turn.state.last = LastAnswer(question=turn.text, steps=list(answer.steps))
        parts = [Part(answer.text.removesuffix(answer.values[0])), Part(answer.values[0], "strong")]
        return Reply(
            parts=parts,
            route="solver",
            confidence=answer.confidence,
            values=list(answer.values),
            steps=turn.worded(answer.steps),
        )
