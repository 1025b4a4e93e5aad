"""What users say about themselves, and where a question leans on it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from core.text.words import FUNCTION_WORDS, fold, stem, words

_KEYS = {
    "name": "name имя",
    "city": "city town location город",
    "plan": "plan tariff tier тариф план",
    "email": "email e-mail mail почта",
    "phone": "phone mobile telephone телефон",
    "address": "address адрес",
}
CONTACT_DETAILS = ("name", "email", "phone", "address")
_KEY_BY_STEM = {stem(word): key for key, listed in _KEYS.items() for word in listed.split()}
# "My plan is Pro" names the plan; "my plan is expired" is a problem to answer.
_STATE = re.compile(
    r"\w+(?:ed|ing|ent)|wrong|broken|late|slow|down|dead|lost|stolen|gone|invalid|old|new|due|bad|stuck|expensive"
    r"|incorrect|inactive|active|empty|full|public|visible|same|fine|ok|\w+(?:лся|лась|ан|ана|ен|ена|ет|ит|ал|ел|ыт)"
)
_VALUE = r"(?P<value>[^\s,;!?]+(?: (?!and\b|but\b|so\b|и\b|а\b)(?<!\. )[^\s,;!?]+){0,4})"
_END = r"(?:$|[,;!]\s*|(?<=\.) | (?:and|but|so|и|а) )"
_STATEMENTS = [
    (key, re.compile(rf"(?:{pattern}) {_VALUE}{_END}", re.IGNORECASE))
    for key, pattern in (
        ("name", r"my name(?: is|['’]s)|i(?: am|['’]?m) called|you can call me|меня зовут"),
        ("city", r"i live in|i(?: am|['’]?m) (?:from|based in|living in)|i(?:['’]ve| have)? moved to|я живу в|я из"),
        ("plan", r"i(?: am|['’]?m) on(?: the)?(?= \S+(?: \S+)? (?:plan|tariff)\b)|у меня тариф|я на тарифе"),
        ("", r"my (?P<key>[\w-]+)(?: number| address)? is|мо[йяе] (?P<ru_key>\w+)(?: [-—–]| это|:)?"),
    )
]
_RECALL = [
    (key, re.compile(pattern))
    for key, pattern in (
        ("name", r"who am i|как меня зовут|кто я"),
        ("city", r"where do i live|where am i from|где я живу|откуда я"),
        (
            "",
            r"(?:what(?:'?s| is)|do you (?:know|remember)) my (\w+)(?: number| address)?|как\w+ (?:у меня|мо\w) (\w+)",
        ),
    )
]
_MINE = re.compile(r"\b(?:my|мо(?:й|я|[её]|его|ей|[её]м|ему|ю)) (?P<noun>\w+)|\bwhere i live\b", re.IGNORECASE)
_PREFERENCES = [
    (setting, value, re.compile(pattern))
    for setting, value, pattern in (
        ("language", "ru", r"(?:speak|answer|reply|write)(?: in)? russian|(?:говори|отвечай|пиши)(?:те)? по русски"),
        ("language", "en", r"(?:speak|answer|reply|write)(?: in)? english|(?:говори|отвечай|пиши)(?:те)? по английски"),
        ("answers", "short", r"(?:short|brief)(?:er)? (?:answers|replies)|be brief|keep it short|отвечай\w* к[ор]+тко"),
        ("answers", "full", r"(?:full|long|longer|detailed) (?:answers|replies)|отвечай\w* подробн\w+"),
    )
]
_POLITE = re.compile(r"^(?:please |i (?:prefer|want|like) |give me )+| please$| пожалуйста$")


@dataclass(frozen=True)
class Fact:
    key: str
    value: str
    rest: str  # what the message goes on to say


def fact_key(noun: str) -> str:
    return _KEY_BY_STEM.get(stem(fold(noun)), fold(noun))


def stated_fact(text: str) -> Fact | None:
    for fixed_key, pattern in _STATEMENTS:
        if found := pattern.match(text):
            key = fixed_key or fact_key(found["key"] or found["ru_key"])
            value = re.sub(r"(?: (?:plan|tariff|now))?\.?$", "", found["value"], flags=re.IGNORECASE)
            if key == "email":
                value = value.split()[0].rstrip(".") if value else ""
            if _is_value(key, value, sure=bool(fixed_key)):
                return Fact(key, value, text[found.end() :])
    return None


def recalled_key(text: str) -> str | None:
    plain = " ".join(words(text))
    for key, pattern in _RECALL:
        if found := pattern.fullmatch(plain):
            return key or fact_key(found[1] or found[2])
    return None


def stated_preference(text: str) -> tuple[str, str] | None:
    plain = _POLITE.sub("", " ".join(words(text)))
    return next(((setting, value) for setting, value, pattern in _PREFERENCES if pattern.fullmatch(plain)), None)


def with_facts(text: str, facts: Mapping[str, str]) -> tuple[str, str | None]:
    """The text with "my city" made "Leeds", and the key of a fact that it needs but that is not known."""
    missing = None

    def filled(found: re.Match[str]) -> str:
        nonlocal missing
        key, before = fact_key(found["noun"] or "city"), words(text[: found.start()])[-1:]
        # "How do I change my plan?" is about any plan, and contact details narrow no search.
        if key in CONTACT_DETAILS or not (before and before[0] in FUNCTION_WORDS):
            return found[0]
        if key not in facts:
            missing = key if key in _KEYS else missing
            return found[0]
        return facts[key] if key == "city" else f"{facts[key]} {found['noun']}"

    return _MINE.sub(filled, text), missing


def _is_value(key: str, value: str, *, sure: bool) -> bool:
    found = words(value)
    if key == "email":
        return "@" in value
    if key in ("phone", "address"):
        return sum(map(str.isdigit, value)) >= (6 if key == "phone" else 1)
    if not found or found[0] in FUNCTION_WORDS or len(found) > 3:
        return False
    is_code = value.replace("-", "").isalnum() and value[-1].isdigit()
    is_named = is_code or (value[0].isupper() and not value.isupper())
    if sure:
        return value.istitle() or FUNCTION_WORDS.isdisjoint(found)
    return is_named or (key in _KEYS and len(found) == 1 and not _STATE.fullmatch(found[0]))
