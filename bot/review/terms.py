"""What a turn can be found by: its words, its numbers, its user's name, and facts such as "route=faq"."""

import re
import unicodedata
from typing import Literal

from bot.review.masking import long_numbers
from bot.store.schema import LoggedTurn, User
from core.text.words import content_words, fold, stem, words

Outcome = Literal["answered", "closest", "declined", "error", "dialogue", "operator"]
SURE_ENOUGH, _LOW_CONFIDENCE = 0.65, 0.5
_LONGEST_TERM = 200
_ENDINGS = (9, 7, 6, 4)  # digits; a phone number is known by its end, since its start has several spellings


def outcome_of(turn: LoggedTurn) -> Outcome:
    """Greetings and forms are "dialogue", since they answer no question."""
    if "operator" in turn.trace:
        return "operator"
    if turn.status == "error":
        return "error"
    if turn.status == "declined":
        return "closest" if turn.reply["sources"] else "declined"
    return "answered" if turn.status == "answered" and turn.route != "dialogue" else "dialogue"


def fact_term(name: str, value: object) -> str:
    return f"{name}={fold(str(value)) if name == 'user' else value}"[:_LONGEST_TERM]


def turn_terms(turn: LoggedTurn, user: User) -> set[str]:
    channel, _, own_id = user.id.partition(":")
    band = "low" if turn.confidence < _LOW_CONFIDENCE else "unsure" if turn.confidence < SURE_ENOUGH else "high"
    facts = [("channel", channel), ("confidence", band), ("route", turn.route), ("status", turn.status)]
    facts += [("outcome", outcome_of(turn)), ("intent", turn.intent or ""), ("user", own_id), ("user", user.name)]
    facts += [("user", user.username and f"@{user.username}")]
    facts += [("source", source["file"]) for source in turn.reply["sources"] if outcome_of(turn) == "answered"]
    said, reply = _composed(f"{turn.text} {user.name} {user.username}"), _composed(turn.reply_text)
    numbers = (_digits(number[0]) for text in (turn.text, reply) for number in long_numbers(text))
    return (
        _stems(words(said) + content_words(reply))
        | {number[-length:] for number in numbers for length in _ENDINGS}
        | {fact_term(name, value) for name, value in facts if value}
    )


def search_terms(text: str) -> set[str]:
    text, endings = _composed(text), set()
    for number in list(long_numbers(text)):
        digits = _digits(number[0])
        endings.add(next(digits[-length:] for length in _ENDINGS if length <= len(digits)))
        text = text.replace(number[0], " ")
    return endings | _stems(content_words(text) or words(text))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number)


def _stems(listed: list[str]) -> set[str]:
    return {stem(word[:_LONGEST_TERM]) for word in listed}
