""" "And in Spain?" is the last question again, with one part changed."""

import re
from collections.abc import Callable

from core.text.words import stem, stems, words
from nlu.followups.context import Context, Reading
from nlu.followups.phrases import Phrase, phrases

Alike = Callable[[str, str], float]  # how close in meaning two phrases are

_ELLIPSIS = re.compile(
    r"(?:(?:and |ok,? |so )?(?:what|how) about|and|same for|а (?:как|что) насч[её]т|а если|а|и) (?P<new>.+?)[?.! ]*",
    re.IGNORECASE,
)
_PREPOSITIONS = {"in", "on", "at", "to", "for", "from", "with", "by", "в", "во", "на", "для", "по", "из", "с", "до"}
_OPENS_A_QUESTION = re.compile(
    r"(?:wh(?:at|o|en|ere|y|ich)|how|is|are|do|does|did|can|сколько|как\w*|где|когда|что|кто|можно|есть)\b",
    re.IGNORECASE,
)
_PARTICLE = re.compile(r"^ (?:in|out|up|off)$")  # of "check in"
_LONGEST_PART = 5
_KINDRED = 0.45


def completed(text: str, context: Context, alike: Alike) -> Reading | None:
    ellipsis = _ELLIPSIS.fullmatch(text.strip())
    new = ellipsis["new"] if ellipsis else text.strip(" ?.!")
    opening = "".join(words(new)[:1])
    if not (ellipsis or opening in _PREPOSITIONS) or _OPENS_A_QUESTION.match(new) or len(words(new)) > _LONGEST_PART:
        return None
    last, subject = context.question.rstrip(" ?.!"), context.topics[0]
    old, fresh = phrases(last), phrases(f"and {new}")  # a first word's capital says nothing
    if not fresh:  # "what about the price?"
        return Reading(f"{new} of {subject}?" if new.isascii() else f"{new} {subject}?", "sure", subject)
    kin = _kindred_word(old, fresh[0], alike)
    if opening in _PREPOSITIONS and not (kin and all(phrase.before != opening for phrase in old)):
        return Reading(_with_setting(last, old, new, opening), "sure", subject)
    if not old or (len(words(new)) > 2 and set(stems(new)) & set(stems(subject))):
        return None
    replaced = kin[0] if kin else max(old, key=lambda phrase: _likeness(phrase, fresh[0], subject, alike))
    put = re.sub(r" ones?$", "", new[max(0, fresh[0].start - len("and ")) :])
    if fresh[0].before not in ("the", "a", "an") or re.search(r" ones?$", new):  # else it is a whole noun phrase
        put = replaced.text.replace(kin[1], put) if kin else _with_head(put, replaced)
    rest = _PARTICLE.sub("", last[replaced.end :])
    return Reading(f"{last[: replaced.start]}{put}{rest}?", "sure", put if replaced.text == subject else subject)


def is_elliptical(text: str) -> bool:
    return bool(_ELLIPSIS.fullmatch(text.strip()))


def _kindred_word(old: list[Phrase], new: Phrase, alike: Alike) -> tuple[Phrase, str] | None:
    """The word that the new one takes the place of: "leeds" in "the leeds branch", for "york"."""
    options = [(phrase, word) for phrase in old for word in phrase.text.split() if " " not in new.text]
    best = max(options, key=lambda option: alike(option[1], new.text), default=None)
    if not best or alike(best[1], new.text) < _KINDRED:
        return None
    is_the_head = best[1] == best[0].text.split()[-1 if best[1].isascii() else 0]
    return (best[0], best[0].text) if is_the_head or (best[0].is_name and best[0].text.istitle()) else best


def _with_setting(last: str, old: list[Phrase], new: str, preposition: str) -> str:
    same = [phrase for phrase in old if phrase.before == preposition]
    same = same or [phrase for phrase in old if phrase.before in _PREPOSITIONS and phrase.is_name and not new.islower()]
    if not same:
        return f"{last} {new}?"
    start = f" {last.lower()}".rfind(f" {same[-1].before} ", 0, same[-1].start + 1)
    return f"{last[: max(0, start)]}{new}{last[same[-1].end :]}?"


def _likeness(old: Phrase, new: Phrase, subject: str, alike: Alike) -> tuple[bool, bool, bool, float]:
    numbered = [any(map(str.isdigit, phrase.text)) for phrase in (old, new)]
    shares_word = not set(stems(old.text)).isdisjoint(stems(new.text))
    meaning = alike(old.text, new.text) + 0.1 * (old.text == subject)
    return shares_word, numbered[0] == numbered[1], old.is_name and new.is_name, meaning


def _with_head(new: str, replaced: Phrase) -> str:
    """After "standard delivery", "and express?" means express delivery."""
    *modifiers, head = replaced.text.split()
    is_modifier = " " not in new and stem(new.lower()) != stem(head) and not re.search(r"[^s]s$", new)
    return f"{new} {head}" if is_modifier and modifiers and head.islower() and head.isascii() else new
