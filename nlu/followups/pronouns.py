""" "When was it built?" """

import re
from dataclasses import replace

from core.text.words import stems
from nlu.followups.context import Context, Reading
from nlu.followups.phrases import is_plural, phrases

_PRONOUN = re.compile(
    r"\b(?:(?P<owner>its|their|his|her(?= \w))|(?P<person>he|she|him|her)|it|they|them"
    r"|(?:this|that|these|those)(?: ones?\b|(?=\s*(?:[?.!]|$))"
    r"|(?= (?:is|was|cost|mean|work|take|include|happen|come|apply)\b)(?<! [a-z]{4} that))"
    r"|(?<!is )(?<!are )there(?=\s*[?.!]*$)"
    r"|он[аои]?|н?его|н?е[её]|н?их|н?ему|н?ей|н?ими?|н[её]м|это(?:го|м)?(?= *[?.!]*$| сто| зан)|там|туда)\b",
    re.IGNORECASE,
)
# An "it" that stands for nothing.
_EMPTY_IT = re.compile(
    r"\bit(?:['’]s| is)? (?:\w+ ){0,2}(?:possible|ok|okay|true|safe|necessary|allowed|take|cost|mean|free|better|hard"
    r"|easy|worth|matter)s? (?:\w+ ){0,2}(?:to|that|if|for|when|\w+ing)\b",
    re.IGNORECASE,
)
_NEW_CLAUSE = re.compile(r"[,.;?]| (?:and|but|if|when|so|because|и|но|если) ")
_PEOPLE = ("he", "she", "him", "her", "his")
_PLURALS = ("they", "them", "their", "these", "those", "они", "их", "них")


def with_referent(text: str, context: Context) -> Reading | None:
    pronoun = _open_pronoun(text)
    if not pronoun:
        return None

    def reading(referent: str) -> Reading:
        put = f"{referent}'s" if pronoun["owner"] else f"in {referent}" if pronoun[0] == "there" else referent
        return Reading(text[: pronoun.start()] + put + text[pronoun.end() :], "sure", referent)

    word = pronoun[0].lower()
    if word in _PEOPLE or (word in ("он", "она") and context.person):
        return reading(
            context.person or next((topic for topic in context.topics if topic.istitle()), context.topics[0])
        )
    if context.rivals and word in _PLURALS:
        return reading(" and ".join(context.rivals))
    if context.rivals:
        first, *others = map(reading, context.rivals)
        return replace(first, alternatives=others)
    # "Can it spread to X?" is not about X.
    asked = set(stems(text))
    topics = [topic for topic in context.topics if not asked.issuperset(stems(topic))] or context.topics
    agreeing = [topic for topic in topics[:2] if is_plural(topic)] if word in _PLURALS else []
    return reading((agreeing or topics)[0])


def _open_pronoun(text: str) -> re.Match[str] | None:
    """The first pronoun, unless the message itself says what it stands for."""
    empty = [found.start() for found in _EMPTY_IT.finditer(text)]
    for pronoun in _PRONOUN.finditer(text):
        before = text[: pronoun.start()]
        mid_sentence = before.strip() and before.rstrip()[-1] not in ".?!"
        is_in_a_name = pronoun[0] == "IT" or (mid_sentence and pronoun[0].istitle())
        if pronoun.start() in empty or is_in_a_name:
            continue
        earlier = phrases(before)
        after_a_name = earlier and earlier[0].is_name and (pronoun["owner"] or pronoun["person"])
        return None if after_a_name or (earlier and _NEW_CLAUSE.search(before[earlier[0].end :])) else pronoun
    return None
