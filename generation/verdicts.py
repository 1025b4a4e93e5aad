"""Yes or no, where the judge is sure of one and the question leaves no doubt what it would mean."""

from core.answers import Candidate, Question
from core.text import packs
from core.text.quantities import quantities
from core.text.words import is_negated
from generation.instructions import is_instruction

_SURE = 0.8  # of the judge's three options; below it, reversals begin


def verdict(question: Question, answer: Candidate) -> str | None:
    said = next((word for word in ("yes", "no") if answer.evidence.get(word, 0) >= _SURE), None)
    source = answer.sources[0]
    # A small model cannot tell whether 4.5 is within 4, nor a reader what "yes" means after "or" or a denial.
    compares = quantities(f"{question.background} {question.text}") and quantities(source.quote)
    is_unclear = is_negated(question.text) or packs.pattern("wording.alternatives").search(question.text)
    return None if compares or is_unclear or is_instruction(source.context) else said
