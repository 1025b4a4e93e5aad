"""Trying each way in which a message may lean on the conversation."""

import re

from core.text.words import content_words, stems, words
from nlu.followups.context import DEFINITION, Context, Reading
from nlu.followups.ellipsis import Alike, completed
from nlu.followups.phrases import is_light, is_vague, phrases
from nlu.followups.pronouns import with_referent

_OTHER_ONE = re.compile(r"\bthe other(?: one)?(?=[?.! ]*$| (?:is|cost|have|do))|\bдруг(?:о[йе]|ая)(?=[?.! ]*$)", re.I)
_POINTS_OUTWARD = re.compile(
    r"\b(?:else|other|another|next|then|after that|compare|differ|also|too|ещ[её]|потом)\b", re.I
)
_COMPARES = re.compile(r"\b(?:compare|differ)\W*$", re.IGNORECASE)
_ONWARD = re.compile(r"\b(?:else|other|next|more|after (?:that|this)|then)\b(?! one)", re.IGNORECASE)
_THE_SOURCE = {"article", "page", "document", "section", "topic", "text"}
_PERSONAL = {"i", "my", "me", "you", "your", "we", "our", "я", "мне", "вы", "вас"}
_OPENS_A_DEPENDENT_PHRASE = ("the", "any", "some", "are", "many", "on", "in", "with", "between")


def resolve(text: str, context: Context, alike: Alike = lambda _old, _new: 0) -> Reading | None:
    """The question with what it leaves out put back; None if it stands alone."""
    if not (context.topics and words(text)):
        return None
    if len(context.topics) > 1 and (other := _OTHER_ONE.search(text)):
        text = text[: other.start()] + context.topics[1] + text[other.end() :]
        return completed(text, context, alike) or Reading(text, "sure", context.topics[1])
    return with_referent(text, context) or completed(text, context, alike) or _with_topic(text, context.topics[0])


def asks_to_go_on(text: str) -> bool:
    """ "Anything else interesting?" and "what happened next?" ask for more of the same source."""
    asked = [word for word in content_words(text) if word not in _THE_SOURCE]
    return bool(_ONWARD.search(text)) and all(map(is_vague, asked)) and _PERSONAL.isdisjoint(words(text))


def _with_topic(text: str, topic: str) -> Reading | None:
    """A question that names no subject of its own, such as "what are the main benefits?"."""
    own, asked, known = phrases(text), content_words(text), set(stems(topic))
    names = [phrase for phrase in own if phrase.is_name]
    if known <= set(stems(text)) or any(known & set(stems(name.text)) for name in names):
        return Reading(text, "possible", topic)  # it names the subject itself, but may mean the same source
    if (names and not _COMPARES.search(text)) or (own and DEFINITION.match(text)):
        return None
    if own and all(set(stems(phrase.text)) <= known for phrase in own):  # "the film", after its full name
        return Reading(f"{text[: own[0].start]}{topic}{text[own[0].end :]}", "likely", topic)
    filled, is_impersonal = f"{text.rstrip(' ?.!')} {_link(text)}{topic}?", _PERSONAL.isdisjoint(words(text))
    if is_impersonal and all(map(is_light, asked)):
        return Reading(filled, "sure" if len(asked) < 2 else "likely", topic)
    is_dependent = is_impersonal and all(phrase.before in _OPENS_A_DEPENDENT_PHRASE for phrase in own)
    return Reading(filled, "likely" if is_dependent or _POINTS_OUTWARD.search(text) else "possible", topic)


def _link(text: str) -> str:
    last = "".join(words(text)[-1:])
    return "" if not text.isascii() else "is " if last == "much" else "of " if is_light(last) else "for "
