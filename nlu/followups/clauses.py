"""A question among the other things that a message says."""

from core.text import packs
from core.text.sentences import sentence_spans
from core.text.words import content_words
from nlu.question import is_question

_LONGEST_BACKGROUND = 400  # characters; the models read no more beside a passage
_MOST_CUTS = 3


def question_and_background(text: str) -> tuple[str, str]:
    """The last sentence that asks about something, and the rest. "It leaks. What can I do?" is all question."""
    spans = sentence_spans(text)
    asking = [(start, end) for start, end in spans if is_question(text[start:end]) and content_words(text[start:end])]
    if not asking:
        return text[-_LONGEST_BACKGROUND:], ""
    start, end = asking[-1]
    background = f"{text[:start].strip()} {text[end:].strip()}".strip()
    return text[start:end][-_LONGEST_BACKGROUND:], background[-_LONGEST_BACKGROUND:] if content_words(
        background
    ) else ""


def halves(text: str) -> list[tuple[str, str]]:
    """Each way of cutting it in two, between sentences or at an "and"."""
    cuts = [(end, end) for _, end in sentence_spans(text)[:-1]]
    cuts += [found.span() for found in packs.pattern("followups.joins").finditer(text)]
    pairs = ((text[:end].strip(), text[start:].strip()) for end, start in cuts[:_MOST_CUTS])
    return [pair for pair in pairs if all(map(content_words, pair))]
