"""Choosing the part of a passage to read, and the part to show."""

import re

from core.answers import AnswerType, Question
from core.text import packs
from core.text.sentences import Span
from core.text.words import HAN, is_negated
from retrieval.hits import Hit
from retrieval.passages import LONGEST_PASSAGE, Passage, without_links

_TWO_SENTENCES = 400  # characters
_SHORT = 200  # a passage that cutting would not make quicker to read
_HEADINGS_READ = 3
_LONGEST_LABEL = 80  # characters; a longer lead-in is not worth repeating before each item
_EXPLAINED = (AnswerType.MANNER, AnswerType.REASON, AnswerType.TOPIC, AnswerType.LIST, AnswerType.DEFINITION)
_LIST_ITEM = re.compile(r"^ *(?:•|\d{1,2}[.)]) ", re.MULTILINE)
_IDEOGRAPHS = re.compile(f"[{HAN}]{{8}}")


def window(hit: Hit, characters: int = LONGEST_PASSAGE, around: int | None = None) -> Span:
    """The best sentence, and as many neighbours as fit, the more promising side first."""
    spans, scores = hit.passage.spans, hit.sentence_scores
    if _IDEOGRAPHS.search(hit.passage.text):  # a character there says as much as three letters
        characters //= 3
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
    start, end = span or window(hit)

    def marked(bullet: re.Match[str]) -> str:
        """A model reads a bare item as a fact, whatever stands above the list."""
        denial = denial_over(hit.passage, start + bullet.start())
        return f"{denial.rstrip(':')}: " if denial else bullet[0]

    return without_links(f"{label}\n{_LIST_ITEM.sub(marked, hit.passage.text[start:end])}")


def denial_over(passage: Passage, position: int) -> str:
    """The lead-in or heading of the list item there, if it forbids what it lists."""
    above = _lead_in(passage, position)
    is_a_label = len(above) <= _LONGEST_LABEL
    return above if is_a_label and (is_negated(above) or packs.pattern("wording.bans").search(above)) else ""


def _lead_in(passage: Passage, position: int) -> str:
    """Of a list item: the line above its list, or else its heading."""
    text = passage.text
    line = text.rfind("\n", 0, position) + 1
    if not _LIST_ITEM.match(text, line):
        return ""
    return next((one for one in reversed(text[:line].splitlines()) if one and not _LIST_ITEM.match(one)), passage.title)


def quote(hit: Hit) -> Span:
    """The sentence with the answer, and its nearest neighbours."""
    return window(hit, _TWO_SENTENCES)


def glimpse(hit: Hit) -> str:
    """For a passage that is only the closest."""
    return hit.passage.text.replace("; ", "\n") if hit.passage.is_row else hit.passage.text[slice(*window(hit))]


def shown(hit: Hit, question: Question, *, is_sure: bool) -> str:
    """A fact that the reader marked, in its sentence; else the passage. What forbids, limits or excepts stays in."""
    passage, text = hit.passage, hit.passage.text
    if passage.is_row:
        return glimpse(hit)
    is_a_fact = (
        is_sure
        and len(text) > _SHORT
        and question.expects not in _EXPLAINED
        and not passage.sentences[hit.best].endswith(":")
    )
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
    """Only that tells what is fine from what is not."""
    text, above = hit.passage.text, _lead_in(hit.passage, start)
    line = text.rfind("\n", 0, start) + 1
    return f"{above}\n{text[line:end]}" if above else text[start:end]
