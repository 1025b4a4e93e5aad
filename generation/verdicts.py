"""Yes or no, where the judge is sure of one and the question leaves no doubt what it would mean."""

from core.answers import AnswerType, Candidate, Question
from core.text import packs
from core.text.quantities import quantities
from core.text.words import is_negated
from generation.figures import Comparison
from generation.instructions import is_instruction
from generation.llm.opinions import Advised
from generation.support import Checker

_SURE = 0.8  # of the judge's three options; below it, reversals begin


def verdict(question: Question, answer: Candidate) -> str | None:
    said = next((word for word in ("yes", "no") if answer.evidence.get(word, 0) >= _SURE), None)
    return said if _is_plain(question, answer) and not _compares(question, answer) else None


def seconded(
    question: Question, answer: Advised, evidence: str, comparison: Comparison | None, checker: Checker
) -> str | None:
    """The larger model's verdict, if the judge comes to the same."""
    if answer.yes is None or not _is_plain(question, answer):
        return None
    # A rule settles only the cases that meet it: "orders over £50 come free" does not refuse an order of £30.
    if comparison and comparison.meeting:
        chance = checker.chance_of(answer.yes, evidence, comparison.meeting)
    elif _compares(question, answer):
        return None
    else:
        chance = checker.chance_of(answer.yes, evidence, f"{question.context} {question.text}")
    return ("yes" if answer.yes else "no") if chance >= _SURE else None


def without_verdict(reply: str) -> str:
    found = packs.pattern("wording.verdict").match(reply)
    rest = reply[found.end() if found else 0 :].strip()
    return rest[:1].upper() + rest[1:]


def _compares(question: Question, answer: Candidate) -> bool:
    """A small model cannot tell whether 4.5 is within 4."""
    return bool(quantities(f"{question.background} {question.text}") and quantities(answer.sources[0].quote))


def _is_plain(question: Question, answer: Candidate) -> bool:
    """A reader cannot tell what "yes" means after "or" or a denial."""
    is_unclear = is_negated(question.text) or packs.pattern("wording.alternatives").search(question.text)
    is_tampered = any(is_instruction(source.context) for source in answer.sources)
    return question.expects is AnswerType.YES_NO and not (is_unclear or is_tampered)
