"""Making a follow-up stand alone, from the earlier questions and answers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from core.text.frequency import zipf
from core.text.words import content_words, stem, stems, words
from nlu.phrases import Phrase, is_light, is_plural, is_vague, phrases

Alike = Callable[[str, str], float]  # how close in meaning two phrases are

_TOPICS_KEPT = 6
_PRONOUN = re.compile(
    r"\b(?:(?P<owner>its|their|his|her(?= \w))|(?P<person>he|she|him|her)|(?P<plain>it|they|them)"
    r"|(?:this|that|these|those)(?: ones?\b|(?=\s*(?:[?.!]|$| (?:is|was|cost|mean|work|take|include|happen|come|apply)\b)))"
    r"|(?<!is )(?<!are )there(?=\s*[?.!]*$)"
    r"|(?P<russian>он[аои]?|его|е[её]|их|н?ему|н?ей|н?ими?|него|не[её]|них|н[её]м|это(?:го|м)?(?= *[?.!]*$| сто| зан)|там|туда))\b",
    re.IGNORECASE,
)
# An "it" that stands for nothing.
_EMPTY_IT = re.compile(
    r"\bit(?:['’]s| is)? (?:\w+ ){0,2}(?:possible|ok|okay|true|safe|necessary|allowed|take|cost|mean|free|better|hard"
    r"|easy|worth|matter)s? (?:\w+ ){0,2}(?:to|that|if|for|when|\w+ing)\b",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(
    r"(?:(?:and |ok,? |so )?(?:what|how) about|and|same for|а как насч[её]т|а что насч[её]т|а если|а|и) (?P<new>.+?)[?.! ]*",
    re.IGNORECASE,
)
_PREPOSITIONS = {"in", "on", "at", "to", "for", "from", "with", "by", "в", "во", "на", "для", "по", "из", "с", "до"}
_OTHER_ONE = re.compile(
    r"\bthe other(?: one)?(?=[?.! ]*$| (?:is|cost|have|do))|\bдруго[йе](?=[?.! ]*$)|\bдругая\b", re.I
)
_POINTS_OUTWARD = re.compile(
    r"\b(?:else|other|another|next|then|after that|compare|differ|also|too|еще|ещё|потом)\b", re.I
)
_COMPARES = re.compile(r"\b(?:compare|differ)\W*$", re.IGNORECASE)
_DEFINITION = re.compile(
    r"(?:(?:what|who)(?: is| are| was|['’]?s)|tell me about|что такое) (?:an? )?(?!the\b)[\w-]+(?: [\w-]+)?\W*$", re.I
)
_ADDRESSES_US = re.compile(r"^(?:\w+ ){0,2}(?:you|i|вы|вас)\b|^(?:\S+ ?){1,3}$", re.IGNORECASE)
_ONWARD = re.compile(r"\b(?:else|other|next|more|after (?:that|this)|then)\b(?! one)", re.IGNORECASE)
_THE_SOURCE = {"article", "page", "document", "section", "topic", "text"}
_EVERYDAY = 4.2  # on the Zipf scale: words such as "summer" are above it
_PERSONAL = {"i", "my", "me", "you", "your", "we", "our", "я", "мне", "вы", "вас"}
_OPENS_A_QUESTION = re.compile(
    r"(?:wh\w+|how|is|are|do|does|did|can|сколько|как\w*|где|когда|что|кто|можно|есть)\b", re.I
)


class Context(BaseModel):
    """What the conversation has been about."""

    question: str = ""  # the last one, standing alone
    topics: list[str] = []  # the most recent first
    rivals: list[str] = []  # things that were asked about together, so that "it" could be either
    person: str = ""  # whom the last answer named


@dataclass(frozen=True)
class Reading:
    """`sure`: the text cannot stand alone. `likely` and `possible`: it might, and the knowledge decides."""

    text: str
    strength: Literal["sure", "likely", "possible"]
    referent: str = ""
    alternatives: list["Reading"] = field(default_factory=list)


def resolve(text: str, context: Context, alike: Alike = lambda _old, _new: 0) -> Reading | None:
    """The question with what it leaves out put back; None if it stands alone."""
    if not context.topics:
        return None
    if other := _OTHER_ONE.search(text):
        options = [topic for topic in (*context.rivals, *context.topics) if topic != context.topics[0]]
        if options:
            text = _put(text, other, options[0])
            return _completed(text, context, alike) or Reading(text, "sure", options[0])
    pronoun = _open_pronoun(text)
    if pronoun:
        return _with_referent(text, pronoun, context)
    return _completed(text, context, alike) or _with_topic(text, context)


def asks_to_go_on(text: str) -> bool:
    """ "Anything else interesting?" and "what happened next?" ask for more of the same source."""
    asked = [word for word in content_words(text) if word not in _THE_SOURCE]
    return bool(_ONWARD.search(text)) and all(is_vague(word) for word in asked) and _PERSONAL.isdisjoint(words(text))


def remember(context: Context, text: str, reading: Reading | None, *, moved: bool | None, person: str = "") -> Context:
    """The context after `text`, taken as `reading`. `moved`: whether the answer came from elsewhere than the last."""
    own = phrases(text)
    subject = _subject(own)
    if not reading and context.topics and not _changes_topic(text, subject, context.topics[0], moved):
        topics = [context.topics[0], *filter(None, [subject]), *context.topics[1:]]
    elif reading:
        leading = [reading.referent] if reading.referent else []
        topics = [*(leading or context.topics[:1]), *filter(None, [subject]), *context.topics]
    else:
        topics = [subject, *context.topics] if subject else []
    paired = [
        [first.text, second.text]
        for first, second in zip(own, own[1:], strict=False)
        if re.fullmatch(r" (?:and|or|vs\.?|versus|и|или) (?:the |an? )?", text[first.end : second.start])
    ]
    rivals = paired[0] if paired and subject in paired[0] and not reading else []
    topics[1:1] = [*rivals, *context.rivals]
    return Context(
        question=reading.text if reading else text,
        topics=list(dict.fromkeys(topics))[:_TOPICS_KEPT],
        rivals=rivals,
        person=person or (context.person if reading else ""),
    )


def _changes_topic(text: str, subject: str, topic: str, moved: bool | None) -> bool:
    """A passing everyday word does not, and nor does the old topic by a shorter name."""
    if subject and set(stems(subject)) <= set(stems(topic)):
        return False
    if moved or _DEFINITION.match(text):
        return True
    if moved is False:
        return subject != subject.lower()
    if _ADDRESSES_US.search(text):
        return True
    return (
        subject != subject.lower() or len(subject.split()) > 1 or any(zipf(word) < _EVERYDAY for word in words(subject))
    )


def _subject(found: list[Phrase]) -> str:
    """A name, else the first phrase after "of" or "about", else the longest. "In Spain" is a setting, not a subject."""

    def prominence(phrase: Phrase) -> tuple[bool, bool, bool, int]:
        in_setting = phrase.before in ("in", "on", "at", "for", "with", "from", "to", "by", "в", "на", "для")
        return not in_setting, phrase.is_name, phrase.before in ("of", "about"), len(phrase.text.split())

    return max(found, key=prominence).text if found else ""


def _open_pronoun(text: str) -> re.Match[str] | None:
    """The first pronoun, unless the message itself says what it stands for."""
    empty = [found.start() for found in _EMPTY_IT.finditer(text)]
    for pronoun in _PRONOUN.finditer(text):
        is_in_a_name = pronoun.start() and pronoun[0][0].isupper() and not text.isupper()  # "Her Majesty", "IT"
        if pronoun.start() in empty or pronoun[0] == "IT" or (is_in_a_name and text[pronoun.start() - 2] not in ".?!"):
            continue
        before = text[: pronoun.start()]
        earlier = phrases(before)
        new_clause = earlier and re.search(
            r"[,.;?]| (?:and|but|if|when|so|because|и|но|если) ", before[earlier[0].end :]
        )
        is_subject_of_own = earlier and (pronoun["owner"] or pronoun["person"]) and earlier[0].is_name
        return None if new_clause or is_subject_of_own else pronoun
    return None


def _with_referent(text: str, pronoun: re.Match[str], context: Context) -> Reading:
    def reading(referent: str) -> Reading:
        if pronoun["owner"]:
            return Reading(_put(text, pronoun, f"{referent}'s"), "sure", referent)
        return Reading(_put(text, pronoun, f"in {referent}" if pronoun[0] == "there" else referent), "sure", referent)

    word = pronoun[0].lower()
    if word in ("he", "she", "him", "her", "his"):
        names = [topic for topic in context.topics if topic.istitle()]
        return reading(context.person or next(iter(names), context.topics[0]))
    if word in ("он", "она") and context.person:
        return reading(context.person)
    means_many = word in ("they", "them", "their", "these", "those", "они", "их", "них")
    if context.rivals and means_many:
        return reading(" and ".join(context.rivals))
    if context.rivals:
        first, *others = map(reading, context.rivals)
        return Reading(first.text, "sure", first.referent, others)
    # "Can it spread to X?" is not about X.
    asked = set(stems(text))
    topics = [topic for topic in context.topics if not asked.issuperset(stems(topic))] or context.topics
    agreeing = [topic for topic in topics[:2] if is_plural(topic) == means_many]
    return reading(agreeing[0] if agreeing and means_many else topics[0])


def _completed(text: str, context: Context, alike: Alike) -> Reading | None:
    """ "And in Spain?" is the last question again, with one part changed."""
    ellipsis = _ELLIPSIS.fullmatch(text.strip())
    new = ellipsis["new"] if ellipsis else text.strip(" ?.!")
    opening = "".join(words(new)[:1])
    if not (ellipsis or opening in _PREPOSITIONS) or _OPENS_A_QUESTION.match(new) or len(words(new)) > 5:
        return None
    last, subject, fresh = context.question.rstrip(" ?.!"), context.topics[0], phrases(f"and {new}")
    if not fresh:  # "what about the price?"
        return Reading(f"{new} of {subject}?" if new.isascii() else f"{new} {subject}?", "sure", subject)
    old = phrases(last)
    if opening in _PREPOSITIONS:
        same = [phrase for phrase in old if phrase.before == opening] or [
            phrase for phrase in old if phrase.before in _PREPOSITIONS and phrase.is_name == fresh[0].is_name
        ]
        start = last.lower().rfind(same[-1].before, 0, same[-1].start) if same else len(last)
        end = same[-1].end if same else len(last)
        return Reading(f"{last[:start].rstrip()} {new}{last[end:]}?", "sure", subject)
    if not old or (len(words(new)) > 2 and set(stems(new)) & set(stems(subject))):
        return None
    replaced = max(old, key=lambda phrase: _likeness(phrase, fresh[0], subject, alike))
    put = _with_head(new[fresh[0].start - len("and ") :], replaced)
    return Reading(
        f"{last[: replaced.start]}{put}{last[replaced.end :]}?",
        "sure",
        fresh[0].text if replaced.text == subject else subject,
    )


def _likeness(old: Phrase, new: Phrase, subject: str, alike: Alike) -> tuple[bool, bool, bool, float]:
    numbered = [any(map(str.isdigit, phrase.text)) for phrase in (old, new)]
    shares_word = not set(stems(old.text)).isdisjoint(stems(new.text))
    return (
        shares_word,
        numbered[0] == numbered[1],
        old.is_name and new.is_name,
        alike(old.text, new.text) + 0.1 * (old.text == subject),
    )


def _with_head(new: str, replaced: Phrase) -> str:
    """After "standard delivery", "and express?" means express delivery."""
    old = replaced.text.split()
    new = re.sub(r" ones?$", "", new)
    is_modifier = len(new.split()) == 1 < len(old) and old[-1].islower() and not new.endswith("s") or new.endswith("ss")
    return f"{new} {old[-1]}" if is_modifier and len(old) > 1 and stem(new.lower()) != stem(old[-1]) else new


def _with_topic(text: str, context: Context) -> Reading | None:
    """A question that names no subject of its own, such as "what are the main benefits?"."""
    subject, own, asked = context.topics[0], phrases(text), content_words(text)
    known = set(stems(subject))
    if known & {stem(word) for phrase in own if phrase.is_name for word in words(phrase.text)} or known <= set(
        map(stem, asked)
    ):
        return Reading(text, "possible", subject)  # it names the subject itself, but may mean the same source
    if (any(phrase.is_name for phrase in own) and not _COMPARES.search(text)) or (own and _DEFINITION.match(text)):
        return None
    filled = f"{text.rstrip(' ?.!')} {_link(text)}{subject}?"
    if own and all(set(stems(phrase.text)) <= known for phrase in own):  # "the film", after its full name
        return Reading(f"{text[: own[0].start]}{subject}{text[own[0].end :]}", "likely", subject)
    if all(map(is_light, asked)) and _PERSONAL.isdisjoint(words(text)) or not asked:
        return Reading(filled, "sure" if len(asked) < 2 else "likely", subject)
    is_definite = all(phrase.before in ("the", "any", "some", "are", "many") for phrase in own)
    leans = (is_definite and _PERSONAL.isdisjoint(words(text))) or _POINTS_OUTWARD.search(text)
    return Reading(filled, "likely" if leans else "possible", subject)


def _link(text: str) -> str:
    last = "".join(words(text)[-1:])
    return "" if not text.isascii() else "is " if last == "much" else "of " if is_light(last) else "for "


def _put(text: str, found: re.Match[str], replacement: str) -> str:
    return text[: found.start()] + replacement + text[found.end() :]
