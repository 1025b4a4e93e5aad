"""The intents that every bot has, and the courtesies that may open a question."""

import re
from enum import StrEnum
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.text import packs
from core.text.frequency import RARE, zipf
from core.text.words import WORD, words


class Builtin(StrEnum):
    GREET = "greet"
    GOODBYE = "goodbye"
    THANKS = "thanks"
    AFFIRM = "affirm"
    DENY = "deny"
    CANCEL = "cancel"
    HELP = "help"
    WRONG = "wrong"
    MORE = "more"
    EXPLAIN = "explain"
    HUMAN = "human"
    URGENT = "urgent"
    CHITCHAT = "chitchat"


_COURTESIES = (Builtin.GREET, Builtin.THANKS, Builtin.AFFIRM)
_LONGEST_PHRASE = 10  # words; a longer message is not tried, since every split of it would be


def builtin_intent(text: str) -> Builtin | None:
    plain = plain_words(text)
    if len(plain) > _LONGEST_PHRASE:
        return None
    if whole := _match(" ".join(plain) or text.strip()):
        return whole
    if packs.pattern("intents.for_a_person").fullmatch(" ".join(plain)):
        return Builtin.HUMAN
    for cut in range(1, len(plain)):  # "ok thanks", "no, that's wrong"
        first = _match(" ".join(plain[:cut]))
        if first and (second := builtin_intent(" ".join(plain[cut:]))):
            is_an_afterthought = second in (Builtin.THANKS, Builtin.CHITCHAT) and first not in _COURTESIES
            return first if is_an_afterthought else second
    return None


def after_courtesies(text: str) -> int:
    """Where the message proper starts in "ok, thanks! when are you open?"."""
    first = _after_courtesy(text)
    return first and first + _after_courtesy(text[first:])


def _after_courtesy(text: str) -> int:
    found = list(WORD.finditer(text))
    for count in range(min(_LONGEST_PHRASE, len(found) - 1), 0, -1):
        end, start = found[count - 1].end(), found[count].start()
        opening = builtin_phrases().get(" ".join(plain_words(text[:end])))
        set_apart = bool(re.search(r"[,.!\n]", text[end:start]))
        # With no comma, only a plain hello comes off: "start date" and "good morning classes" are topics.
        is_hello = opening is Builtin.GREET and not packs.pattern("intents.also_topics").search(text[:end])
        if opening in _COURTESIES and (set_apart or (is_hello and text[end:start].isspace())):
            return start
    return 0


def _match(phrase: str) -> Builtin | None:
    if phrase in builtin_phrases():
        return builtin_phrases()[phrase]
    near = (
        process.extractOne(phrase, list(builtin_phrases()), scorer=OSA.distance, score_cutoff=1)
        if len(phrase) > 3
        else None
    )
    # "Shop" is one letter from "stop", but it is a word.
    if near and any(zipf(word) == RARE for word in phrase.split()):
        return builtin_phrases()[near[0]]
    return None


def plain_words(text: str) -> list[str]:
    squeezed = re.sub(r"(\w)\1{2,}", r"\1", text)
    return [word.replace("'", "") for word in words(squeezed) if word not in packs.listed("intents.fillers")]


@cache
def builtin_phrases(language: str | None = None) -> dict[str, Builtin]:
    return {
        " ".join(plain_words(phrase)) or phrase.strip(): Builtin(name)
        for phrases in reversed(packs.entries("intents.phrases", language))
        for name, listed in phrases.items()
        for phrase in re.split(r"[|\n]", listed.strip())
    }
