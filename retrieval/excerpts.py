"""Choosing the part of a passage to read, and the part to show."""

import re

from core.answers import AnswerType, Question
from core.text import packs
from core.text.sentences import Span
from core.text.words import HAN, is_negated
from retrieval.hits import Hit
from retrieval.passages import LONGEST_PASSAGE, without_links

_TWO_SENTENCES = 400  # characters
_HEADINGS_READ = 3
_EXPLAINED = (AnswerType.MANNER, AnswerType.REASON, AnswerType.TOPIC, AnswerType.LIST, AnswerType.DEFINITION)
_LIST_ITEM = re.compile(r"\s*(?:•|\d{1,2}[.)]) ")
_IDEOGRAPH = re.compile(f"[{HAN}]")


def window(hit: Hit, characters: int = LONGEST_PASSAGE, around: int | None = None) -> Span:
    """The best sentence, and as many neighbours as fit, the more promising side first."""
    spans, scores = hit.passage.spans, hit.sentence_scores
    first = last = hit.best if around is None else around
    while True:
        options = [
            (promise, left, right)
            for promise, left, right in (
                (scores[:first].max(initial=-1), first - 1, last),
                (scores[last + 1 :].max(initial=-1), first, last + 1),
            )
            if left >= 0 and right < len(spans) and spans[right][1] - spans[left][0] <= characters
        ]
        if not options:
            return spans[first][0], spans[last][1]
        _, first, last = max(options)


def for_models(hit: Hit, span: Span | None = None) -> str:
    label = ": ".join([*hit.passage.headings, *filter(None, [hit.passage.question])][-_HEADINGS_READ:])
    return without_links(f"{label}\n{hit.passage.text[slice(*(span or window(hit)))]}")


def quote(hit: Hit) -> Span:
    """The sentence with the answer, and its nearest neighbours."""
    is_dense = _IDEOGRAPH.search(hit.passage.text)  # a character is a word there
    return window(hit, _TWO_SENTENCES // 3 if is_dense else _TWO_SENTENCES)


def glimpse(hit: Hit) -> str:
    """For a passage that is only the closest."""
    return hit.passage.text.replace("; ", "\n") if hit.passage.is_row else hit.passage.text[slice(*window(hit))]


def shown(hit: Hit, question: Question, *, is_sure: bool) -> str:
    """A fact that the reader marked, in its sentence; else the passage. What forbids, limits or excepts stays in."""
    passage, text = hit.passage, hit.passage.text
    if passage.is_row:
        return glimpse(hit)
    is_a_fact = is_sure and question.expects not in _EXPLAINED and not passage.sentences[hit.best].endswith(":")
    if not (hit.answer and is_a_fact and hit.signals["margin"] > 0):
        return _under_its_lead_in(hit, 0, len(text))
    start, end = passage.spans[hit.best][0], min(right for _, right in passage.spans if right >= hit.answer[1])
    if hit.best and packs.pattern("wording.leans_back").match(text, start):
        start = passage.spans[hit.best - 1][0]
    for (left, right), sentence in zip(passage.spans, passage.sentences, strict=True):
        if is_negated(sentence) or packs.pattern("wording.forbids").search(sentence):
            start, end = min(start, left), max(end, right)
    return _under_its_lead_in(hit, start, end)


def is_listed(text: str, position: int) -> bool:
    """Whether it is on one of several lines that stand together, as items and rows do."""
    return "\n" in text[: position + 1].rpartition("\n\n")[2] + text[position:].partition("\n\n")[0]


def _under_its_lead_in(hit: Hit, start: int, end: int) -> str:
    """Only the line above a list, or else its heading, tells what is fine from what is not."""
    text = hit.passage.text
    line = text.rfind("\n", 0, start) + 1
    if not _LIST_ITEM.match(text, line):
        return text[start:end]
    above = [one for one in text[:line].splitlines() if one and not _LIST_ITEM.match(one)]
    return "\n".join(filter(None, [above[-1] if above else hit.passage.title, text[line:end]]))
