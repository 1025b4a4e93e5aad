"""The things that a question is about, found without a parser: runs of words that are not verbs or glue."""

import re
from dataclasses import dataclass

from core.text.frequency import zipf
from core.text.words import CYRILLIC, FUNCTION_WORDS, fold, stem

# Nouns that need an "of what?": a question made only of these leans on the conversation.
_ASPECTS = """type kind sort version model option example alternative difference similarity advantage disadvantage
    benefit drawback pro con risk effect impact cause reason purpose role function use feature characteristic property
    history origin future meaning significance importance name definition part component member result finding
    evidence argument criticism problem issue requirement condition rule step way method process detail information
    price cost fee charge rate discount size weight length width height colour color material age duration deadline
    limit location address hour time date year number amount author owner founder term symptom sign treatment aspect
    relationship comparison exception warranty thing one people lot theme source level member implication
    contribution consequence application
    вид тип версия вариант пример разница отличие преимущество недостаток плюс минус причина цель история название
    условие правило способ цена стоимость скидка размер вес цвет срок адрес время дата количество гарантия"""
_DESCRIBING = """main major key common popular important interesting famous best worst good bad better worse other
    another different similar same first last next new old possible available typical general generally usually most
    more less least long short big small large else ever often now today then again back away around between
    among after before during while because through against under each every all both either such own only even
    versus vs far well ok okay free expensive cheap necessary required like exactly enough instead anything something
    someone anyone hello guys"""
_VERBS = """describe explain compare differ relate work mean happen come go make take give find use cost start begin
    began end become became exist help affect cause change include involve contain show say said call see look
    think keep put let try ask buy pay sell offer provide accept allow bring send live die win won play run learn
    eat treat shift avoid prevent choose apply weigh last open close cover receive reach hold held leave left move
    grow lead led write wrote written made known found built born taken given went came took got tell told ship
    deliver sold paid fit support charge share improve increase reduce react produce suffer teach taught consume
    стоит стоят работает работаете входит сделать делать получить купить находится занимает длится значит"""
ASPECT_STEMS = frozenset(map(stem, _ASPECTS.split()))
_VAGUE_STEMS = frozenset(map(stem, "thing aspect fact detail information happen".split()))
_DESCRIBING_WORDS = frozenset(_DESCRIBING.split())
_VERB_STEMS = frozenset(map(stem, _VERBS.split()))
_DETERMINERS = {
    "the",
    "a",
    "an",
    "my",
    "your",
    "our",
    "his",
    "its",
    "their",
    "of",
    "about",
    "what",
    "which",
    "some",
    "any",
}
_BEFORE_A_GERUND = {"is", "are", "of", "for", "by"}
_BEFORE_A_VERB = {"i", "you", "we", "they", "he", "she", "it", "who", "not", "ли"}
_RUSSIAN_VERB = re.compile(r"\w{2,}(?:[аяеиы]ть|ться|[еи]тся|[ую]тся|ете|ите|ает|ают|ует|уют|[аи]л[аио]|лся|лась)")
_COMPARED = re.compile(
    r"(?:larg|small|bigg|old|young|cheap|fast|slow|long|short|high|low|near|clos|earli|lat)(?:er|est)"
)
_COMMON_VERB = 5.1  # on the Zipf scale
_TOKEN = re.compile(r"[^\W_]+(?:[-.'’/&][^\W_]+)*|[,;:?!()\"“”«»]")


@dataclass(frozen=True)
class Phrase:
    text: str
    start: int
    end: int
    before: str  # the word before it
    is_name: bool


def phrases(text: str) -> list[Phrase]:
    tokens = list(_TOKEN.finditer(text))
    folded = [fold(token[0]) for token in tokens]
    has_case = text[1:] != text[1:].lower() and not text.isupper()
    named = [has_case and n > 0 and token[0][0].isupper() and token[0] != "I" for n, token in enumerate(tokens)]
    runs: list[list[int]] = []
    for n in range(len(tokens)):
        joins = bool(runs) and runs[-1][-1] == n - 1
        inside_name = joins and named[n - 1] and folded[n] == "of" and named[n + 1 : n + 2] == [True]
        if inside_name or (named[n] and folded[n] not in FUNCTION_WORDS) or _is_nominal(folded, n, joins):
            if joins and not folded[n - 1].endswith("'s"):
                runs[-1].append(n)
            else:
                runs.append([n])
    found = []
    for run in runs:
        start, end = tokens[run[0]].start(), tokens[run[-1]].end()
        written = re.sub(r"['’]s$", "", text[start:end])
        before = next((word for word in reversed(folded[: run[0]]) if not _is_describing(word)), "")
        found.append(Phrase(written, start, end, before, any(named[n] for n in run)))
    return found


def is_plural(phrase: str) -> bool:
    return phrase.endswith("s") and not phrase.endswith(("ss", "us", "is", "ics"))


def is_vague(word: str) -> bool:
    return word in _DESCRIBING_WORDS or stem(word) in _VAGUE_STEMS


def is_light(word: str) -> bool:
    """Whether a word says nothing of what the subject is."""
    return _is_describing(word) or stem(word) in ASPECT_STEMS or stem(word) in _VERB_STEMS


def _is_describing(word: str) -> bool:
    return word in _DESCRIBING_WORDS or bool(_COMPARED.fullmatch(word))


def _is_nominal(folded: list[str], n: int, joins: bool) -> bool:
    word, before = folded[n], folded[n - 1] if n else ""
    if not word[0].isalnum() or word in FUNCTION_WORDS or _is_describing(word) or before in _BEFORE_A_VERB:
        return False
    # "Delivery to ireland" and "ship to spain", but not "how to pay".
    if before == "to" and (
        folded[n - 2] in FUNCTION_WORDS or _is_describing(folded[n - 2]) or zipf(word) > _COMMON_VERB
    ):
        return False
    if stem(word) in ASPECT_STEMS:  # the head in "drinking age", but no subject by itself
        return joins and stem(word) not in _VERB_STEMS and not CYRILLIC.match(word) and folded[n - 1].endswith("ing")
    if CYRILLIC.match(word):
        return stem(word) not in _VERB_STEMS and not _RUSSIAN_VERB.fullmatch(word)
    takes_object = before in _BEFORE_A_GERUND and n + 1 < len(folded) and folded[n + 1].isalpha()
    is_noun_form = word.endswith("ery") or (word.endswith("ing") and not takes_object)
    is_listed_verb = stem(word) in _VERB_STEMS and not is_noun_form
    looks_like_verb = is_listed_verb or re.fullmatch(r"\w{2,}[^e]ed|\w{4,}ly", word)
    return not looks_like_verb or (before in _DETERMINERS - {"what"} and not joins)
