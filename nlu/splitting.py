"""Where one question ends: two in a message, or one across two messages."""

import re

from core.text import packs
from core.text.words import content_words, fold, words
from nlu.question import is_question

_LEFT_HANGING = packs.pattern("questions.left_hanging")
_MOST_QUESTIONS = 3  # each is a whole search, and more would not fit one reply
_AND, _BUT, _SECOND_QUESTION = (
    packs.pattern(f"questions.{key}").pattern for key in ("conjunction", "after_a_question", "second_question")
)
_BETWEEN = re.compile(rf"(?<=\?)\s+(?:(?:{_AND}|{_BUT})\b,? )?|\n+|,? (?:{_AND}) (?=¿?(?:{_SECOND_QUESTION}))")


def separate_questions(text: str) -> list[str]:
    cuts = [0, *(end for between in _BETWEEN.finditer(fold(text)) for end in between.span()), len(text)]
    parts = [part for start, end in zip(cuts[::2], cuts[1::2], strict=True) if (part := text[start:end].strip())]
    stand_apart = all(is_question(part) and len(words(part)) >= 2 for part in parts)
    # In "when and where is it held" the first part has nothing of its own to ask about.
    if 1 < len(parts) <= _MOST_QUESTIONS and stand_apart and content_words(parts[0]):
        return parts
    return [text]


def is_unfinished(text: str) -> bool:
    ends_open = not text.rstrip().endswith(("?", "!")) and _LEFT_HANGING.search(" ".join(words(text)))
    # A capital letter is a name: "vitamin A".
    return bool(ends_open) and not text.endswith(" A")
