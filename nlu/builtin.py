"""The intents that every bot has, and the courtesies that may open a question."""

import re
import tomllib
from enum import StrEnum
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

import data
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
_FOR_A_PERSON = re.compile(
    r"(?:(?:i|id|can|could|may|you|let|me|want|wanna|need|would|like|to|я|хочу|можно|мне|нуж\w+) )*"
    r"(?:(?:talk|speak|chat|connect|put|get|give|me|through|to|with|an?|the|real|live|actual"
    r"|поговорить|связаться|позов\w+|соедин\w+|с|жив\w+) )+"
    r"(?:human|human being|person|agent|operator|manager|representative|someone|somebody"
    r"|оператор\w*|человек\w*|менеджер\w*|сотрудник\w*)"
)
_LONGEST_PHRASE = 10
_LONGEST_COURTESY = 4


def builtin_intent(text: str) -> Builtin | None:
    plain = plain_words(text)
    if len(plain) > _LONGEST_PHRASE:
        return None
    if whole := _match(" ".join(plain) or text.strip()):
        return whole
    if _FOR_A_PERSON.fullmatch(" ".join(plain)):
        return Builtin.HUMAN
    for cut in range(1, len(plain)):  # "ok thanks", "no, that's wrong"
        first = _match(" ".join(plain[:cut]))
        if first and (second := builtin_intent(" ".join(plain[cut:]))):
            return first if second is Builtin.THANKS and first is not Builtin.AFFIRM else second
    return None


def after_courtesies(text: str) -> int:
    """Where the message proper starts in "ok, thanks! when are you open?"."""
    first = _after_courtesy(text)
    return first and first + _after_courtesy(text[first:])


def _after_courtesy(text: str) -> int:
    found = list(WORD.finditer(text))
    for count in range(min(_LONGEST_COURTESY, len(found) - 1), 0, -1):
        end, start = found[count - 1].end(), found[count].start()
        opening = builtin_phrases().get(" ".join(plain_words(text[:end])))
        set_apart = bool(re.search(r"[,.!\n]", text[end:start]))
        # With no comma, only a plain hello comes off: "start date" and "good morning classes" are topics.
        is_hello = opening is Builtin.GREET and not re.search("start|morning|начать", text[:end].lower())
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
    return [word.replace("'", "") for word in words(squeezed) if word not in _fillers()]


@cache
def _file() -> dict[str, dict[str, str]]:
    return tomllib.loads((data.FOLDER / "intents.toml").read_text(encoding="utf-8"))


@cache
def _fillers() -> set[str]:
    return set(str(_file()["fillers"]).split())


@cache
def builtin_phrases() -> dict[str, Builtin]:
    return {
        " ".join(plain_words(phrase)) or phrase.strip(): Builtin(name)
        for name, listed in _file()["phrases"].items()
        for phrase in re.split(r"[|\n]", listed.strip())
    }
