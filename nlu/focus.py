"""The noun that tells what kind of answer is wanted, as in "which CITY" or "what is the FEE"."""

import re
from itertools import takewhile

from core.answers import AnswerType
from core.text import packs
from core.text.frequency import word_language
from core.text.words import FUNCTION_WORDS, stem


def _any(key: str) -> str:
    return packs.pattern(f"questions.{key}").pattern


_BEFORE_FOCUS = re.compile(
    rf"\w+(?P<copula>{_any('copula')})?(?:(?P<kind>{_any('kind_of')})|(?P<part>{_any('partitive')}))*"
    rf"(?:(?P<definite>{_any('definite')})|{_any('indefinite')})?"
)


def _key(noun: str) -> str:
    """Only an ending comes off, since English stems would make "national" a nation and "produces" a producer."""
    singular = packs.pattern("questions.noun_ending", word_language(noun))
    return singular.sub("", noun) if packs.entries("questions.noun_ending", word_language(noun)) else stem(noun)


_TYPES = {
    _key(noun): AnswerType(kind)
    for nouns in reversed(packs.entries("questions.nouns"))
    for kind in nouns
    for noun in nouns[kind].split()
}


def by_focus(asked: str) -> tuple[AnswerType, str]:
    """`asked` is a question's folded words from the asking word on."""
    opening = _BEFORE_FOCUS.match(asked)
    assert opening
    after, has_copula = asked[opening.end() :].split(), bool(opening["copula"])
    phrase = [*filter(_is_a_noun, after[:1])] and [after[0], *takewhile(_goes_on, after[1:])]
    owned = [n for n, word in enumerate(phrase) if packs.pattern("questions.possessive").search(word)]
    if owned:  # "what is the shop's address" asks for an address, and "which city's branch" for a city
        phrase = phrase[owned[-1] + 1 :] if has_copula else phrase[: owned[0] + 1]
    if not phrase or opening["kind"]:
        return AnswerType.THING, "".join(phrase[-1:])
    is_head_first = any(packs.entries("questions.head_first", word_language(phrase[0])))
    head = phrase[-1] if has_copula and not is_head_first else phrase[0]
    # Without a copula the verb follows: "which yoga TEACHER charges least".
    nouns = [head] if has_copula else [head, *(word for word in phrase[1:] if not _may_be_a_verb(word))]
    typed = next((noun for noun in nouns if _key(noun) in _TYPES), None)
    is_bare = has_copula and len(phrase) == len(after) and not (owned or opening["part"])
    is_ranked = any(map(packs.pattern("questions.superlative").fullmatch, phrase))
    if is_bare and not is_ranked and not (typed and opening["definite"]):
        return AnswerType.DEFINITION, head
    if typed:
        return _TYPES[_key(typed)], typed
    return AnswerType.LIST if packs.pattern("questions.plural").match(asked) else AnswerType.THING, head


def _is_a_noun(word: str) -> bool:
    return word not in FUNCTION_WORDS and word not in packs.listed("words.lookalikes")


def _goes_on(word: str) -> bool:
    return _is_a_noun(word) and not packs.pattern("questions.ends_a_phrase").fullmatch(word)


def _may_be_a_verb(word: str) -> bool:
    return word in packs.listed("questions.also_verbs")
