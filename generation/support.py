"""Whether a generated sentence says only what its evidence says."""

import re
from collections.abc import Iterator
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
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\w|(?:\w+://|\b[\w-]+\.(?=[a-z]{2})|[@/](?=\w))\S*\w", re.IGNORECASE)
_NAME = re.compile(r"(?<=[\w,:] )[A-Z][\w-]+")
_FINISHED = re.compile(r"[^.?]\.[\"”')]?$|![\"”')]?$")
_ASKS = (
    "{evidence}\n\nBased on the paragraph above, answer the question: {question}?\n\n"
    "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
)
_FOLLOWS = (
    '{evidence}\n\nBased on the paragraph above can we conclude that "{claim}"?\n\n'
    "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
)


class Checker:
    def __init__(self, judge: T5 | None) -> None:
        self._judge = judge

    def supports(self, evidence: str, claim: str) -> bool:
        """One sentence. Where no model can check it, only a sentence of the source passes."""
        if _as_written(claim) in map(_as_written, sentences(evidence)):
            return True
        own, known = stems(claim), set(stems(evidence))
        if not (self._judge and own and language_of(claim) == language_of(evidence) == "en"):
            return False
        opening = packs.pattern("wording.verdict")
        # The judge is blind to letters that it does not know, and takes half a sentence for the whole.
        is_legible = all(letter.isascii() or letter in f"{evidence}’“”–—" for letter in claim)
        adds_a_verdict = opening.match(claim) and not opening.match(evidence)
        if adds_a_verdict or not (is_legible and _FINISHED.search(claim.strip())):
            return False
        if sum(word not in known for word in own) > _OWN_WORDS * len(own):
            return False
        if not all(_keeps_to(claim, basis, evidence) for basis in _bases(sentences(evidence), set(own))):
            return False
        prompt = _FOLLOWS.format(evidence=evidence, claim=claim)
        return exp(self._judge.first_words(prompt, ("yes",))["yes"]) >= _ENTAILED

    def chance_of(self, is_yes: bool, evidence: str, question: str) -> float:
        """That the evidence answers an English question with yes, or else with no."""
        prompt, verdict = _ASKS.format(evidence=evidence, question=question.strip("? ")), "yes" if is_yes else "no"
        return exp(self._judge.first_words(prompt, (verdict,))[verdict]) if self._judge else 0


def _as_written(sentence: str) -> list[str]:
    """Signs count: $5,40 has the words of £5.40."""
    return fold(sentence).rstrip(". ").split()


def _bases(source: list[str], wanted: set[str]) -> Iterator[str]:
    """The fewest sentences that hold the claim's words. Where several do so equally, it may be made from any."""
    shared = {sentence: wanted.intersection(stems(sentence)) for sentence in source}
    ranked = sorted(source, key=lambda sentence: -len(shared[sentence]))
    for first in (sentence for sentence in ranked if len(shared[sentence]) == len(shared[ranked[0]])):
        chosen = [first]
        for sentence in ranked:
            if len(shared[sentence].difference(*(shared[one] for one in chosen))) > 1:
                chosen.append(sentence)
        yield " ".join(chosen)


def _keeps_to(claim: str, basis: str, evidence: str) -> bool:
    """Figures, denials and limits must be those of the sentences that the claim is made from, and not just nearby."""

    def limits(text: str) -> set[str]:
        return {word for key in ("limits", "qualifier") for word in packs.pattern(f"wording.{key}").findall(fold(text))}

    is_as_narrow = is_negated(claim) == is_negated(basis) and limits(basis) <= limits(claim)
    return is_as_narrow and _facts_agree(claim, basis, evidence)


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
    addresses = set(_ADDRESS.findall(claim)) <= set(_ADDRESS.findall(evidence))
    return figures and days and names and addresses
