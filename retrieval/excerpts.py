"""Choosing the part of a passage to read, and the part to show."""

import re

from core.answers import AnswerType
from core.text.sentences import Span
from core.text.words import stems
from retrieval.hits import Hit

_SHOWN_WHOLE = 500
_TWO_SENTENCES, _FEW_SENTENCES = 400, 500
_EXPLAINED = (AnswerType.MANNER, AnswerType.REASON)
_LOOSE = (AnswerType.TOPIC, AnswerType.YES_NO, AnswerType.LIST, AnswerType.DEFINITION)
_LIST_ITEM = re.compile(r"\s*(?:•|\d{1,2}[.)]) ")
_LEANS_BACK = re.compile(r"(?:It|They|This|These|That|He|She|Он|Она|Оно|Они|Это|Его|Её|Их)\b")


def window(hit: Hit, characters: int, around: int | None = None) -> Span:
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


def one_line(hit: Hit) -> Span | None:
    """The row or list item that the question names. Given its neighbours too, the reader often slips a line."""
    text, spans = hit.passage.text, hit.passage.spans
    start, end = text.rfind("\n", 0, spans[hit.best][0]) + 1, f"{text}\n".find("\n", spans[hit.best][1])
    is_listed = text[max(0, start - 2) : start].count("\n") == 1 or text[end : end + 2].count("\n") == 1
    others = [hit.coverage[n] for n, span in enumerate(spans) if not start <= span[0] < end]
    is_named = hit.coverage[hit.best] > max(others, default=1) and not text[start:end].endswith(":")
    return (start, end) if is_listed and is_named else None


def quote(hit: Hit, answer: Span | None) -> Span:
    """The answer's sentence. With no reader, or in a conversation about a long text, its neighbours too."""
    spans = hit.passage.spans
    touched = [n for n, (start, end) in enumerate(spans) if answer and start < answer[1] and end > answer[0]]
    in_long_text = hit.query.question.near and len(hit.passage.text) > _SHOWN_WHOLE
    if touched and (len(touched) > 1 or not in_long_text):
        return spans[touched[0]][0], spans[touched[-1]][1]
    room = _TWO_SENTENCES // 3 if hit.entry.language in ("zh", "ja") else _TWO_SENTENCES  # a character is a word there
    return window(hit, _FEW_SENTENCES if hit.query.english else room, touched[0] if touched else None)


def shown(hit: Hit, quoted: Span) -> str:
    """An explanation is given whole; a fact in its sentence, with whatever that sentence leans on."""
    text, expects = hit.passage.text, hit.query.question.expects
    start, end = quoted
    is_overview = expects in _LOOSE and (len(text) <= _SHOWN_WHOLE or (expects != AnswerType.YES_NO and "\n" in text))
    if expects in _EXPLAINED or is_overview or text[start:end].endswith(":"):
        return text
    earlier = [span for span in hit.passage.spans if span[1] <= start]
    if earlier and _LEANS_BACK.match(text, start):
        start = earlier[-1][0]
    line_start = text.rfind("\n", 0, start) + 1
    lead_ins = [text[left:right] for left, right in earlier if right < line_start and text[right - 1] == ":"]
    if not (lead_ins and _LIST_ITEM.match(text, line_start)):
        return text[start:end]
    item = text[line_start:end]
    if not hit.query.share_in(stems(item)):
        return text  # the question is about the lead-in, so every item answers it
    return f"{lead_ins[-1]}\n{item}"  # "Sale items" means little without "We cannot take back:"
