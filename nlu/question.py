"""Question analysis: the type of answer that is wanted, and the focus that names it."""

import re

from core.answers import AnswerType, Question
from core.scope import PUBLIC
from core.text import packs
from core.text.words import content_words, fold, words
from nlu.focus import by_focus

_ASKING, _YES_NO = packs.pattern("questions.asking"), packs.pattern("questions.yes_or_no")
_TYPES = {AnswerType(name): opening for name, opening in packs.named_patterns("questions.types").items()}
_OPENING_CLAUSE = re.compile(rf"^(?:{packs.pattern('questions.opening_clause').pattern})\b[^,?]*,")
_WORDS_BEFORE_ASKING = 2  # "and for what price"; any later, it joins a clause: "I know it is what you sell"


def analyse(text: str, language: str, scopes: frozenset[str] = PUBLIC) -> Question:
    expects, focus = _expected(text)
    return Question(text, language, expects, focus, scopes=scopes)


def is_question(text: str) -> bool:
    plain = " ".join(words(text))
    asking = _ASKING.search(plain)
    opens_by_asking = asking and plain[: asking.start()].count(" ") <= _WORDS_BEFORE_ASKING
    return "?" in text or "¿" in text or bool(_YES_NO.search(plain) or opens_by_asking)


def asks_openly(text: str) -> bool:
    return _expected(text)[0] not in (AnswerType.YES_NO, AnswerType.TOPIC)


def is_refusal(text: str) -> bool:
    return bool(packs.pattern("questions.refusal").match(fold(text)))


def _expected(text: str) -> tuple[AnswerType, str]:
    # In "When I leave, who takes the key?" the first asking word only opens a clause.
    main = " ".join(words(_OPENING_CLAUSE.sub("", fold(text))))
    plain = (main if _ASKING.search(main) else " ".join(words(text))).replace(" s ", "'s ")
    asking, polite = _ASKING.search(plain), packs.pattern("questions.polite").match(plain)
    is_a_request = polite and not packs.pattern("questions.whether").search(plain[polite.end() :])
    if _YES_NO.search(plain) and not (is_a_request or (asking and asking.start() == 0)):
        return AnswerType.YES_NO, ""
    if not asking:
        return AnswerType.TOPIC, ""
    rest = plain[asking.start() :]
    for kind, opening in _TYPES.items():
        if found := opening.match(rest):
            counts = packs.pattern("questions.counting").fullmatch(found[0])
            return kind, "".join(content_words(rest[found.end() :])[:1] if counts else [])
    return by_focus(rest)
