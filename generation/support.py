"""Whether a generated sentence says only what its evidence says."""

import re
from math import exp

from core.models.t5 import T5
from core.text import packs
from core.text.answer_types import CALENDAR
from core.text.detection import language_of
from core.text.quantities import quantities
from core.text.sentences import sentences
from core.text.words import FUNCTION_WORDS, fold, is_negated, stem, stems, words

_ENTAILED = 0.75
_OWN_WORDS = 0.25  # the share of a claim's words that may be new
_NAME = re.compile(r"[\w.+-]+@[\w.-]+\w|https?://\S+\w|\b[\w-]+\.[a-z]{2,}\b|(?<=[\w,:] )[A-Z][\w-]+")
_QUALIFIER = re.compile(r"\bfor\b")
_VERDICT = re.compile(r"(?:yes|no)\b[,.!]? ?", re.IGNORECASE)
_FOLLOWS = (
    '{evidence}\n\nBased on the paragraph above can we conclude that "{claim}"?\n\n'
    "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
)


class Checker:
    def __init__(self, judge: T5 | None) -> None:
        self._judge = judge

    def supports(self, evidence: str, claim: str) -> bool:
        """One sentence. Where no model can check it, only a sentence of the source passes."""
        if words(claim) in map(words, sentences(evidence)):
            return True
        own, known = stems(claim), set(stems(evidence))
        if not (self._judge and own and language_of(claim) == language_of(evidence) == "en"):
            return False
        if claim.rstrip().endswith("?") or (_VERDICT.match(claim) and not _VERDICT.match(evidence)):
            return False
        # Each figure and name must be in the sentences that the claim is made from, and not just nearby.
        ranked = sorted(sentences(evidence), key=lambda sentence: -len(set(own).intersection(stems(sentence))))
        basis, limits = _covering(ranked, set(own)), packs.pattern("wording.limits")
        return (
            sum(word not in known for word in own) <= _OWN_WORDS * len(own)
            and _facts_agree(claim, basis, evidence)
            and is_negated(claim) == is_negated(basis)
            # Or "free for two hours" becomes "free".
            and {*limits.findall(fold(basis)), *_QUALIFIER.findall(basis)}
            <= {*limits.findall(fold(claim)), *_QUALIFIER.findall(claim)}
            and exp(self._judge.first_words(_FOLLOWS.format(evidence=evidence, claim=claim), ("yes",))["yes"])
            >= _ENTAILED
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
