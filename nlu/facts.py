"""What users say about themselves, and where a question leans on it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from core.text import packs
from core.text.words import FUNCTION_WORDS, fold, stem, words
from nlu.entities.contacts import emails, phones

CONTACT_DETAILS = ("name", "email", "phone", "address")
_KEY_BY_STEM = {
    stem(noun): key for nouns in reversed(packs.entries("facts.nouns")) for key in nouns for noun in nouns[key].split()
}
_LONGEST_VALUE = 3  # words, as in a name or a city; more is a story
_AND = packs.pattern("facts.conjunction").pattern
_VALUE = re.compile(
    rf" (?P<value>[^\s,;!?]+(?: (?!(?:{_AND})\b)(?<!\. )[^\s,;!?]+){{0,4}})(?:$|[,;!]\s*|(?<=\.) | (?:{_AND}) )"
)
_TRAILING = re.compile(rf"(?:{packs.pattern('facts.trailing').pattern})?\.?$", re.IGNORECASE)


@dataclass(frozen=True)
class Fact:
    key: str
    value: str
    rest: str  # what the message goes on to say

    @property
    def is_about_the_user(self) -> bool:
        return self.key in _KEY_BY_STEM.values()


def fact_key(noun: str) -> str:
    return _KEY_BY_STEM.get(stem(fold(noun)), fold(noun))


def stated_fact(text: str) -> Fact | None:
    folded = fold(text)
    openings = [*packs.named_patterns("facts.statements").items(), *(("", one) for one in _each("any_statement"))]
    for fixed_key, pattern in openings:
        if (opening := pattern.match(folded)) and (found := _VALUE.match(folded, opening.end())):
            key = fixed_key or fact_key(opening["noun"])
            value = _TRAILING.sub("", text[slice(*found.span("value"))])
            value = next((one.value for one in emails(value, is_expected=True)), "") if key == "email" else value
            if _is_value(key, value, sure=bool(fixed_key)):
                return Fact(key, value, text[found.end() :])
    return None


def recalled_key(text: str) -> str | None:
    plain = " ".join(words(text))
    fixed = (key for key, pattern in packs.named_patterns("facts.recalls").items() if pattern.fullmatch(plain))
    named = (fact_key(found["noun"]) for pattern in _each("any_recall") if (found := pattern.fullmatch(plain)))
    return next(fixed, None) or next(named, None)


def stated_preference(text: str) -> tuple[str, str] | None:
    plain = packs.pattern("facts.polite").sub("", " ".join(words(text)))
    speak = packs.pattern("facts.speak").match(plain)
    setting, key, rest = ("language", "languages", plain[speak.end() :]) if speak else ("answers", "answers", plain)
    values = packs.named_patterns(f"facts.{key}")
    return next(((setting, value) for value, pattern in values.items() if pattern.fullmatch(rest)), None)


def with_facts(text: str, facts: Mapping[str, str]) -> tuple[str, str | None]:
    """The text with "my city" made "Leeds", and the key of a fact that it needs but that is not known."""
    missing, folded = None, fold(text)
    mentions = [found for one in (*_each("mine"), packs.pattern("facts.my_city")) for found in one.finditer(folded)]
    for found in sorted(mentions, key=re.Match.start, reverse=True):
        noun = text[slice(*found.span("noun"))] if found.groupdict() else ""
        key, before = fact_key(noun) if noun else "city", words(text[: found.start()])[-1:]
        # "How do I change my plan?" is about any plan, and contact details narrow no search.
        if key in CONTACT_DETAILS or not (before and before[0] in FUNCTION_WORDS | packs.listed("words.lookalikes")):
            continue
        if key in facts:
            text = f"{text[: found.start()]}{facts[key]}{'' if key == 'city' else f' {noun}'}{text[found.end() :]}"
        elif key in _KEY_BY_STEM.values():
            missing = missing or key
    return text, missing


def _each(key: str) -> tuple[re.Pattern[str], ...]:
    return packs.patterns(f"facts.{key}")


def _is_value(key: str, value: str, *, sure: bool) -> bool:
    found = words(value)
    if key == "phone":
        return any(phones(value))
    if key in ("email", "address"):
        return bool(value) if key == "email" else any(map(str.isdigit, value))
    if not found or found[0] in FUNCTION_WORDS or len(found) > _LONGEST_VALUE:
        return False
    is_code = value.replace("-", "").isalnum() and value[-1].isdigit()
    is_named = is_code or (value[0].isupper() and not value.isupper())
    if sure:
        return value.istitle() or FUNCTION_WORDS.isdisjoint(found)
    is_a_state = packs.pattern("facts.state").fullmatch(found[0])
    return is_named or (key in _KEY_BY_STEM.values() and len(found) == 1 and not is_a_state)
