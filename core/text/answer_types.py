"""Whether a piece of text could be the type of answer that was asked for."""

import re

from core.answers import AnswerType, Question
from core.text import packs
from core.text.quantities import NUMBER_WORDS
from core.text.words import fold

CALENDAR = packs.pattern("answer_types.calendar")
_AMOUNT = re.compile(rf"\d|\b{packs.any_of(NUMBER_WORDS)}\b|{packs.pattern('answer_types.amount').pattern}")
_TIME = packs.pattern("answer_types.time")
_ASKS, _HOLDS = packs.named_patterns("answer_types.asks"), packs.named_patterns("answer_types.holds")


def could_be(question: Question, text: str) -> bool:
    text = fold(text)
    if question.expects is AnswerType.QUANTITY:
        asked = fold(question.text).lstrip("¿")
        return bool(next((_HOLDS[name] for name, asks in _ASKS.items() if asks.search(asked)), _AMOUNT).search(text))
    if question.expects is AnswerType.DATE:
        return any(pattern.search(text) for pattern in (_AMOUNT, _TIME, CALENDAR))
    return question.expects is not AnswerType.PERSON or any(map(str.isalpha, text))
