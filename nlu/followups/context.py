"""What the conversation has been about."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel

from core.text.frequency import zipf
from core.text.words import stems, words
from nlu.followups.phrases import Phrase, phrases

DEFINITION = re.compile(
    r"(?:(?:what|who)(?: is| are| was|['’]?s)|tell me about|что такое) (?:an? )?(?!the\b)[\w-]+(?: [\w-]+)?\W*$",
    re.IGNORECASE,
)
_TOPICS_KEPT = 12
_EVERYDAY = 4.2  # on the Zipf scale: words such as "summer" are above it
_FRESH_ENQUIRY = re.compile(r"^(?:\w+ ){0,2}(?:you|i|вы|вас)\b|^\S+(?: \S+){0,2}$", re.IGNORECASE)
_SETTINGS = ("in", "on", "at", "for", "with", "from", "to", "by", "в", "на", "для")
_PAIRING = re.compile(r" (?:and|or|vs\.?|versus|и|или) (?:the |an? )?")


class Context(BaseModel):
    question: str = ""  # the last one, standing alone
    topics: list[str] = []  # the likeliest referent first
    rivals: list[str] = []  # things that were just asked about together, so that "it" could be either
    person: str = ""  # whom the last answer named


@dataclass(frozen=True)
class Reading:
    """`sure`: the text cannot stand alone. `likely` and `possible`: it might, and the knowledge decides."""

    text: str
    strength: Literal["sure", "likely", "possible"]
    referent: str
    alternatives: list["Reading"] = field(default_factory=list)


def remember(context: Context, text: str, reading: Reading | None, *, moved: bool | None, person: str = "") -> Context:
    """The context after `text`, taken as `reading`. `moved`: whether its answer, if any, came from somewhere new."""
    own = phrases(text)
    subject = _subject(own)
    if reading:
        leading = reading.referent
    elif context.topics and not _changes_topic(text, own, context.topics[0], moved):
        leading = context.topics[0]
    else:
        leading = subject
    pairs = [[one.text, other.text] for one, other in pairwise(own) if _PAIRING.fullmatch(text[one.end : other.start])]
    rivals = pairs[0] if pairs and leading in pairs[0] and not reading else []
    topics = [leading, *rivals, *context.rivals, subject, *context.topics] if leading else []
    return Context(
        question=reading.text if reading else text,
        topics=list(dict.fromkeys(filter(None, topics)))[:_TOPICS_KEPT],
        rivals=rivals,
        person=person,
    )


def _changes_topic(text: str, own: list[Phrase], topic: str, moved: bool | None) -> bool:
    """A passing everyday word does not, and nor does a setting, or the old topic by a shorter name."""
    subject = _subject(own)
    if not subject and not moved:
        return False
    if subject and set(stems(subject)) <= set(stems(topic)):
        return False
    if moved or DEFINITION.match(text):
        return True
    if all(phrase.before in _SETTINGS for phrase in own):
        return False
    if subject != subject.lower():
        return True
    is_distinct = len(subject.split()) > 1 or any(zipf(word) < _EVERYDAY for word in words(subject))
    return moved is None and (is_distinct or bool(_FRESH_ENQUIRY.search(text)))


def _subject(found: list[Phrase]) -> str:
    """A name, else the phrase after "of" or "about", else the longest. "In Spain" is a setting, not a subject."""

    def prominence(phrase: Phrase) -> tuple[bool, bool, bool, int]:
        return (
            phrase.before not in _SETTINGS,
            phrase.is_name,
            phrase.before in ("of", "about"),
            len(phrase.text.split()),
        )

    return max(found, key=prominence).text if found else ""
