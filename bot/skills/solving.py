"""Tasks to work out. They are read from the user's very words, since spelling and follow-ups would spoil a formula."""

from bot.skills.finder import Finder
from bot.turn.exchange import Reply
from bot.turn.memory import LastAnswer
from bot.turn.turn import Turn
from core.answers import Answerer, Question
from generation.wording import Part
from nlu.question import is_question


class Solving:
    def __init__(self, solver: Answerer, finder: Finder) -> None:
        self._solver, self._finder = solver, finder

    def __call__(self, turn: Turn) -> Reply | None:
        if turn.builtin or turn.text.startswith("/") or (turn.state.script.form and not is_question(turn.text)):
            return None
        found = self._solver.answer(Question(turn.text, turn.say.language), self._finder.router.best)
        if not found or self._finder.is_title(turn, turn.text):
            return None
        answer = found[0]
        if answer.waits_with:
            # Asked for a second time, the value is not coming.
            is_repeated = turn.text != turn.message.text.strip() and turn.message.text.strip() in turn.text[1:]
            if self._finder.best_attempt(turn, turn.text).accepted or (
                is_repeated and answer.text == turn.state.last_request
            ):
                return None
            turn.state.unfinished, turn.state.last_request = answer.waits_with, answer.text
            return turn.reply(answer.text, route="solver", status="asking")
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
