"""Yes or no, where two models and the deciding sentence all say the same."""

import re

from core.models.writer import Writer
from core.text.frequency import zipf
from core.text.quantities import quantities
from core.text.sentences import sentences
from core.text.words import content_words, is_negated, stem, stems
from generation.instructions import without_instructions
from generation.statements import as_statement
from generation.support import Checker

_YES, _NO = 0.6, 0.45
_ENTAILED, _CONTRADICTED = 0.75, 0.95
_RARE_WORD = 4.3
_EXCLUDES = re.compile(r"\b(?:only|except|other than|apart from|but|forbidden|prohibited|banned)\b", re.IGNORECASE)
_UNSETTLED = re.compile(r"\b(?:or|if|unless)\b", re.IGNORECASE)


def unchecked_chance(question: str, evidence: str, writer: Writer) -> float:
    prompt = f"{evidence}\n\nAnswer this question with yes or no: {question.rstrip('? ')}?"
    return writer.choose(prompt, ["yes", "no"])["yes"]


def verdict(question: str, evidence: str, writer: Writer, checker: Checker) -> tuple[str, str] | None:
    """The verdict and the sentence that decides it."""
    evidence, asked = without_instructions(evidence), set(stems(question))
    # Small models cannot tell whether 4.5 is within 4, nor what "yes" would mean after "or" or a denial.
    if not evidence or quantities(question) or is_negated(question) or re.search(r"\bor\b", question):
        return None
    statement = as_statement(question)
    whole = checker.judge.weigh(evidence, statement)
    if whole["entailment"] < _ENTAILED and whole["contradiction"] < _CONTRADICTED:
        return None
    said, finding = ("yes", "entailment") if whole["entailment"] >= _ENTAILED else ("no", "contradiction")
    relevant = sorted(
        (one for one in sentences(evidence) if asked.intersection(stems(one))),
        key=lambda one: -len(asked.intersection(stems(one))),
    )
    if said == "no":  # silence is no denial
        subject = min(
            asked.intersection(stems(evidence)), key=lambda word: (stems(evidence).count(word), zipf(word)), default=""
        )
        relevant = [one for one in relevant if subject in stems(one) and (is_negated(one) or _EXCLUDES.search(one))]
        if not {stem(word) for word in content_words(question) if zipf(word) < _RARE_WORD} <= set(stems(evidence)):
            relevant = list(filter(_EXCLUDES.search, relevant))  # a rule for dogs denies nothing about rabbits
    if not relevant or (_UNSETTLED.search(relevant[0].replace(" or ", " ")) and not _UNSETTLED.search(question)):
        return None
    chance = unchecked_chance(question, evidence, writer)
    if chance < _YES if said == "yes" else chance > _NO:
        return None
    deciding = (
        max(relevant[:2], key=lambda one: checker.judge.weigh(one, statement)[finding]) if relevant[1:] else relevant[0]
    )
    return said, deciding
