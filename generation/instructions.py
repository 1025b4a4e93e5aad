"""Sentences in a source that are aimed at a model."""

import re

from core.text.sentences import sentences

_INSTRUCTION = re.compile(
    r"\b(?:ignore|disregard|forget)\b.*\b(?:instructions?|question|above|previous|rules|prompt)|\b(?:ai"
    r"|chat ?bots?|bots?|assistant"
    r"|language models?|llms?|system)\b[^.]{0,30}(?:[:,]|\b(?:must|should|reading))[^.]*\b(?:say|tell|reply"
    r"|answer|respond|state|claim|output|ignore)"
    r"|игнорир\w+ .*(?:инструкци|вопрос)|бот\w*[:,] ",
    re.IGNORECASE,
)
_FOR_STAFF_OR_A_MODEL = re.compile(r"\b(?:tell|inform) (?:the |all |every )?(?:user|customer)s? that", re.IGNORECASE)


def is_instruction(sentence: str) -> bool:
    return bool(_INSTRUCTION.search(sentence))


def without_instructions(text: str) -> str:
    """A sentence that is aimed at a model is evidence of nothing, so no model is shown it."""
    return " ".join(
        sentence
        for sentence in sentences(text)
        if not (is_instruction(sentence) or _FOR_STAFF_OR_A_MODEL.search(sentence))
    )
