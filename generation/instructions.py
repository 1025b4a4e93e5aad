"""Sentences in a source that are aimed at a model."""

from core.text import packs
from core.text.sentences import sentences


def is_instruction(text: str) -> bool:
    return any(map(packs.pattern("wording.instruction").search, sentences(text)))


def without_instructions(text: str) -> str:
    """A sentence that is aimed at a model is evidence of nothing, so no model words an answer from it."""
    may_be_one = packs.pattern("wording.for_staff_or_a_model")
    return " ".join(one for one in sentences(text) if not (is_instruction(one) or may_be_one.search(one)))
