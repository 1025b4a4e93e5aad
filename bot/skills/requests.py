"""Whether a message that resembles one of the operator's intents is that request, or a question for the knowledge."""

from bot.turn.turn import Turn, Utterance
from core.answers import AnswerType, Question
from core.calibration import probability
from core.text import packs
from nlu.followups.ellipsis import new_part
from nlu.parse import Parse
from nlu.question import analyse, is_question
from retrieval.library import Library

MODEL = "request"


class Requests:
    def __init__(self, knowledge: Library, least: float) -> None:
        self._knowledge, self.least = knowledge, least

    def weigh(self, turn: Turn, said: Utterance) -> tuple[float, dict[str, float]]:
        """The chance that it is the request, and the signals for that. An example, word for word, always is."""
        parse, is_continued = said.parse, turn.state.last_source and new_part(said.text)
        if not parse.intent or said.builtin or parse.confidence == 1 or parse.likeness == 1:
            return 1, {}
        if said.is_title or is_continued or (said.fact and not parse.entities):
            return 0, {"for another skill": 1}
        mended = self._knowledge.search.vocabulary(turn.message.scopes).mended(said.text)
        found = signals(analyse(mended, turn.say.language, turn.message.scopes), parse, self._knowledge)
        return probability(MODEL, found), found


def signals(question: Question, parse: Parse, knowledge: Library) -> dict[str, float]:
    hits, is_open = knowledge.search.hits(question), question.expects not in (AnswerType.YES_NO, AnswerType.TOPIC)
    return {
        "example": parse.likeness,
        "example, sharpened": parse.likeness**4,  # a near copy of an example outweighs any passage
        "intent": parse.confidence,
        "knowledge": max((hit.signals[name] for hit in hits for name in ("sentence", "title")), default=0),
        "keywords": max((hit.signals["coverage"] for hit in hits), default=0),
        "question": is_question(question.text),
        "open question": is_open,
        "wish": bool(packs.pattern("requests.wish").search(question.text)),
    }
