"""Question analysis: the type of answer that is wanted, the focus that names it, and the supporting words."""

import re
from itertools import takewhile
from typing import Literal

from core.answers import AnswerType, Question
from core.scope import PUBLIC
from core.text.words import FUNCTION_WORDS, content_words, fold, words
from nlu.focus_words import type_named_by

_AUXILIARY = "is|are|was|were|am|do|does|did|can|could|will|would|should|shall|may|must|has|have|had"
_ASKING_WORD = re.compile(
    r"\b(?:what|which|who|whom|whose|when|where|why|how|^name(?= the| an?\b| one)|^list|^define|^describe|^explain"
    r"|кто|кого|кому|кем|ком|че[йм]|чь[яеи]|чему|что|чего|где|куда|откуда|когда|почему|зачем|отчего|как|почем"
    r"|скольк\w+|насколько|как(?:ой|ая|ое|ие|ого|ом|ому|ую|их|им|ими|ов[аоы]?)|назови\w*|перечисли\w*)\b"
)
_YES_NO = re.compile(rf"^(?:{_AUXILIARY})(?:n'?t)?\b|\bли\b|^(?:а )?(?:можно|могу|есть|нужно|нужн[аы]|нужен|надо)\b")
# Tried in order on the text from the asking word on.
_PATTERNS = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        (AnswerType.ABBREVIATION, r"what .*\b(?:stands? for|short for|full form|abbreviation|acronym)\b|как расшифров"),
        (
            AnswerType.REASON,
            r"why|how come|what (?:causes?|caused|makes|made)\b|what .*(?:known|famous) for$|почему|зачем|отчего",
        ),
        (AnswerType.DATE, r"when|how (?:soon|late|early)|когда"),
        (AnswerType.THING, r"how do you (?:say|spell)|как (?:называ|назван)"),
        (
            AnswerType.QUANTITY,
            r"how (?:many|much|long|old|far|often|big|large|small|tall|high|deep|wide|fast|quickly|heavy|hot|cold"
            r"|expensive|close)\b|скольк|насколько|почем\b|как (?:долго|часто|быстро|далеко|много)",
        ),
        (
            AnswerType.MANNER,
            r"how|explain|what (?:\w+ ){0,3}(?:to do|(?:i|we) do|happen(?:s|ed)?)\b|what if|что делать",
        ),
        (AnswerType.PERSON, r"who|кто|кого|кому|кем|ком\b|чей|чь|как (?:зовут|звали)"),
        (AnswerType.MANNER, r"как\b|каким образом"),
        (AnswerType.PLACE, r"where|где|куда|откуда"),
        (
            AnswerType.DEFINITION,
            r"define|describe|what .*\b(?:mean|meant|about)$|what is meant|what do(?:es)? .* (?:mean|do$)"
            r"|что (?:такое|значит|означ)",
        ),
        (AnswerType.LIST, r"list|перечисли"),
    )
]
_BEFORE_FOCUS = re.compile(
    r"\w+(?P<copula>'s| (?:is|are|was|were)\b)?(?: (?:the )?(?:name|kind|type|sort|one|part)s? (?:of|for)\b| of\b)*"
    r"(?P<article> (?:the|an?|your|my|our|some|these)\b)?"
)
_SUPERLATIVE = re.compile(r"\w{3,}est|most|least|first|last|only|best|worst")
# Words that only describe the focus, and would hide it: "which U.S. man-made lake", "the most common fee".
_MODIFIERS = re.compile(
    r"\b(?:[a-z]\.){2,}|\b\w+(?:-\w+)*-(?:\w+ed|made|time|known|born|\w+ing)\b|(?<=the )most (?=\w+ \w)"
)
_ALSO_VERBS = {"cost", "costs", "share", "shares", "charge", "charges", "score", "count", "limits", "points", "borders"}
_ENDS_A_PHRASE = FUNCTION_WORDS | {"between", "behind", "among", "under", "near", "during", "after", "before", "around"}
_REFUSAL = re.compile(
    r"(?:i (?:do not|don'?t) want to|(?:please )?do(?: not|n'?t)|no need to|(?:я )?не (?:хочу|надо|нужно)) "
)
_OPENING_CLAUSE = re.compile(r"^(?:when|where|if|когда|если)\b[^,?]*,")


def analyse(text: str, language: str, scopes: frozenset[str] = PUBLIC) -> Question:
    expects, focus = _expected(text)
    support = tuple(word for word in content_words(text) if word != focus)
    return Question(text, language, expects, focus, support, scopes=scopes)


def is_question(text: str) -> bool:
    plain = " ".join(words(text))
    asking = _ASKING_WORD.search(plain)
    return "?" in text or bool(_YES_NO.search(plain)) or bool(asking and plain[: asking.start()].count(" ") < 3)


def mood(text: str) -> Literal["statement", "refusal", "yes/no question", "open question"]:
    if not is_question(text) or _REFUSAL.match(fold(text)):
        return "refusal" if _REFUSAL.match(fold(text)) else "statement"
    return "yes/no question" if _expected(text)[0] in (AnswerType.YES_NO, AnswerType.TOPIC) else "open question"


def _expected(text: str) -> tuple[AnswerType, str]:
    # In "When I leave, who takes the key?" the first asking word only opens a clause.
    main = _OPENING_CLAUSE.sub("", fold(text))
    main = _MODIFIERS.sub("", main if _ASKING_WORD.search(main) else fold(text))
    plain = " ".join(words(main)).replace(" s ", "'s ")
    asking = _ASKING_WORD.search(plain)
    polite = re.match(r"(?:can|could|would|do) you (?:please )?(?:tell|know|say|explain)", plain)
    if _YES_NO.search(plain) and not (asking and (polite or asking.start() == 0)):
        return AnswerType.YES_NO, ""
    if not asking:
        return AnswerType.TOPIC, ""
    rest = plain[asking.start() :]
    for kind, pattern in _PATTERNS:
        if found := pattern.match(rest):
            counted = content_words(rest[found.end() :])[:1] if found[0] in ("how many", "скольк") else []
            return kind, "".join(counted)
    return _by_focus(rest, text)


def _by_focus(rest: str, text: str) -> tuple[AnswerType, str]:
    opening = _BEFORE_FOCUS.match(rest)
    assert opening
    after = rest[opening.end() :].split()
    phrase = list(takewhile(lambda word: word not in _ENDS_A_PHRASE, after))
    owned = [n for n, word in enumerate(phrase) if word.endswith("'s")]
    if owned:  # "what is Peru's capital" asks for a capital, and "which country's flag" for a country
        phrase = phrase[owned[-1] + 1 :] if opening["copula"] else phrase[: owned[0] + 1]
    if not phrase or re.search(r"\b(?:kind|type|sort)s? of$", opening[0]):
        return AnswerType.THING, "".join(phrase[-1:])
    is_whole = len(phrase) == len(after) or (opening["article"] in (None, " a", " an") and after[len(phrase)] == "in")
    is_bare = bool(opening["copula"]) and is_whole and not owned and " of" not in opening[0]
    if is_bare and not any(map(_SUPERLATIVE.fullmatch, phrase)):
        if len(phrase) == 1 and phrase[0].upper() in text and not text.isupper() and len(phrase[0]) > 1:
            return AnswerType.ABBREVIATION, phrase[0]
        named = opening["article"] not in (None, " a", " an") and type_named_by(phrase[-1])
        if not named and len(phrase) <= 3 and not phrase[-1].endswith("ed"):
            return AnswerType.DEFINITION, phrase[-1]
    # The head is the last noun before the verb, and a word in -ed after the first is taken for that verb.
    nouns = [phrase[0], *takewhile(lambda word: not word.endswith("ed"), phrase[1:6])]
    typed = [
        word
        for word in nouns
        if type_named_by(word) and (opening["copula"] or word == nouns[0] or word not in _ALSO_VERBS)
    ]
    if typed and (not opening["copula"] or typed[-1] == nouns[-1] or nouns[-1].endswith("ing")):
        # In "which Green Bay coach", the capital letters show that the bay is only part of a name.
        typed = [word for word in typed if word.title() not in text] or typed
        run = list(takewhile(typed.__contains__, nouns[nouns.index(typed[0]) :]))
        focus = typed[-1] if opening["copula"] else run[-1]
        return type_named_by(focus) or AnswerType.THING, focus
    focus = phrase[-1] if opening["copula"] else phrase[0]
    plural = opening["copula"] == " are" or rest.startswith("какие")
    return AnswerType.LIST if plural else AnswerType.THING, focus
