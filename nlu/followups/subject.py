"""The words of earlier questions that a follow-up leaves unsaid, each chosen by a fitted model."""

from collections.abc import Sequence
from math import log, log1p

from core.calibration import probability
from core.text import packs
from core.text.frequency import zipf
from core.text.words import WORD, content_words, fold, stem, stems, words
from nlu.followups.ellipsis import new_part
from nlu.question import is_question

MODEL = "unsaid word"
LIKELY = 0.25  # half of the F1 that the model reaches, which is where F1 is best


def unsaid(text: str, thread: Sequence[str]) -> str:
    return " ".join(word for word, signals in candidates(text, thread) if probability(MODEL, signals) > LIKELY)


def may_follow(text: str) -> bool:
    """A stray "2" is no follow-up, though beside the last question it would find the last answer."""
    return is_question(text) or has_pronoun(text) or bool(new_part(text))


def dependence(text: str, thread: Sequence[str]) -> float:
    """The chance that a message leans on the earlier ones at all."""
    return max((probability(MODEL, signals) for _, signals in candidates(text, thread)), default=0)


def candidates(text: str, thread: Sequence[str]) -> list[tuple[str, dict[str, float]]]:
    own, points_back = set(stems(text)), has_pronoun(text)
    about_text = {
        "has a pronoun": points_back,
        "has a name": any(word.istitle() and len(word) > 1 for word in WORD.findall(text)[1:]),
        "rarest own word": -min(map(zipf, content_words(text)), default=zipf("all")),
        "own words": log1p(len(own)),
    }
    found, said = {}, [set(stems(question)) for question in thread]
    for number, question in enumerate(thread):
        since = log1p(sum(not has_pronoun(later) for later in thread[number + 1 :]))
        typed = WORD.findall(question)
        for place, word in enumerate(typed):
            if content_words(word) and (root := stem(fold(word))) not in own:
                signals = {
                    "in the first": root in said[0],
                    "rarity": -zipf(fold(word)),
                    "capital": place > 0 and word[0].isupper(),
                    "repeats": log(max(1, sum(root in one for one in said))),
                    "ends its question": all(map(content_words, typed[place:])),
                    "beside a pronoun": has_pronoun(question),
                    "subjects since": since,
                    "subjects since, for a pronoun": since * points_back,
                }
                found[root] = (word, about_text | signals)
    return list(found.values())


def has_pronoun(text: str) -> bool:
    return not packs.listed("followups.pronouns").isdisjoint(words(text))
