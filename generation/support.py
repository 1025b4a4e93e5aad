"""Whether a generated sentence says only what its evidence says."""

import re

from core.models.judge import Judge
from core.text.answer_types import CALENDAR
from core.text.detection import language_of
from core.text.quantities import quantities
from core.text.sentences import sentences
from core.text.words import FUNCTION_WORDS, fold, is_negated, stem, stems, words

_ENTAILED = 0.75
_OWN_WORDS = 0.25  # the share of a claim's words that may be new
_NAME = re.compile(r"[\w.+-]+@[\w.-]+\w|https?://\S+\w|\b[\w-]+\.[a-z]{2,}\b|(?<=[\w,:] )[A-ZА-Я][\w-]+")
_VERDICT = re.compile(r"(?:yes|no|да|нет)\b[,.!]? ?", re.IGNORECASE)
# A claim must keep each of these that its basis has, or "free for two hours" becomes "free".
_LIMITS = re.compile(
    r"\b(?:only|except|unless|under|over|up to|at least|within|before|after|until|if|when|for|but|used to|may"
    r"|might|provided|otherwise|только|кроме|до|после|более|менее|если|для|но)\b"
)


class Checker:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge

    def supports(self, evidence: str, claim: str) -> bool:
        """One sentence. A yes or no is not a claim that wording may add."""
        own = stems(claim)
        if not own or claim.rstrip().endswith("?") or (_VERDICT.match(claim) and not _VERDICT.match(evidence)):
            return False
        known = set(stems(evidence))
        # Each figure and name must be in the sentences that the claim is made from, and not just nearby.
        ranked = sorted(sentences(evidence), key=lambda sentence: -len(set(own).intersection(stems(sentence))))
        basis = _covering(ranked, set(own))
        is_english = language_of(claim) == language_of(evidence) == "en"
        new_words = sum(word not in known for word in own)
        return (
            new_words <= _OWN_WORDS * len(own) * is_english
            and _facts_agree(claim, basis, evidence)
            and is_negated(claim) == is_negated(basis)
            and set(_LIMITS.findall(fold(basis))) <= set(_LIMITS.findall(fold(claim)))
            and (
                not is_english
                or any(self.judge.weigh(text, claim)["entailment"] >= _ENTAILED for text in (basis, evidence))
            )
        )


def _covering(ranked: list[str], wanted: set[str]) -> str:
    """The fewest sentences that hold the claim's words."""
    chosen = ranked[:1]
    for sentence in ranked[1:]:
        if len(wanted.intersection(stems(sentence)).difference(stems(" ".join(chosen)))) > 1:
            chosen.append(sentence)
    return " ".join(chosen)


def _facts_agree(claim: str, basis: str, evidence: str) -> bool:
    stated = [(one.value, one.unit) for one in quantities(basis)]
    figures = all(
        any(
            one.value == value and (one.unit == unit or (one.unit in FUNCTION_WORDS and unit.isalpha()))
            for value, unit in stated
        )
        for one in quantities(claim)
    )
    days = set(map(stem, CALENDAR.findall(fold(claim)))) <= set(map(stem, CALENDAR.findall(fold(basis))))
    names = all(set(map(stem, words(name))) <= set(map(stem, words(evidence))) for name in _NAME.findall(claim))
    return figures and days and names
