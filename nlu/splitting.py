"""Where one question ends: two in a message, or one across two messages."""

import re

from core.text.words import content_words, words
from nlu.question import is_question

_MOST_QUESTIONS = 3
_SECOND_QUESTION = (
    r"(?:what|which|who|when|where|why|how|(?:do|does|can|will) (?:you|i|it|we|they)"
    r"|is (?:it|there|the)|are \w+(?= \w+ed\b| \w+\W*$)|are (?:you|there|they)"
    r"|что|кто|где|когда|как\w*|сколько|почему|\w+ ли)\b"
)
_BETWEEN = re.compile(
    rf"(?<=\?)\s+(?:(?:and also|and|also|и еще|и|а)\b,? )?|\n+"
    rf"|,? (?:and also|and|also|и|а также) (?={_SECOND_QUESTION})",
    re.IGNORECASE,
)
_LEFT_HANGING = re.compile(
    r"\b(?:the|a|an|my|your|and|or|how (?:do|can) i|how to|how much is|what is|where is|tell me about|question about"
    r"|can you tell me|i want to know|i was wondering|сколько стоит|как мне|подскажите|хочу узнать)$"
)


def separate_questions(text: str) -> list[str]:
    parts = [part.strip() for part in _BETWEEN.split(text) if part.strip()]
    stand_apart = all(is_question(part) and len(words(part)) >= 2 for part in parts)
    # In "when and where is it held" the first part has nothing of its own to ask about.
    if 1 < len(parts) <= _MOST_QUESTIONS and stand_apart and content_words(parts[0]):
        return parts
    return [text]


def is_unfinished(text: str) -> bool:
    ends_open = not text.rstrip().endswith(("?", "!")) and _LEFT_HANGING.search(" ".join(words(text)))
    # A capital letter is a name: "vitamin A".
    return bool(ends_open) and not text.endswith(" A")
