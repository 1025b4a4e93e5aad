"""One field's value in one text: beside its label, by the reader, or as the only thing of its type."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from core.models.registry import Models
from core.text import packs, shapes
from core.text.detection import language_of
from core.text.quantities import DIGITS, NUMBER_WORDS
from core.text.sentences import sentence_spans, split_to_fit
from core.text.words import stems
from graph.extraction.template import FieldSpec

Labelled = Callable[[str, str], tuple[str, str] | None]  # a question and a text, to a value and its line

_NUMBER = re.compile(rf"(?:{DIGITS})|\b(?:{'|'.join(NUMBER_WORDS)})\b", re.IGNORECASE)
_PRICE = re.compile(rf"{shapes.MONEY.pattern}|(?:{DIGITS}) ?(?:[₽€]|{packs.pattern('extraction.money').pattern})")
_SHAPES = {"number": _NUMBER, "money": _PRICE, "date": shapes.DATE, "phone": shapes.PHONE, "email": shapes.EMAIL}
_CHARACTERS_READ, _MOST_READINGS, _SURE_MARGIN = 900, 6, 1.0


@dataclass(frozen=True)
class Value:
    text: str
    quote: str


def find_value(field: FieldSpec, text: str, models: Models, labelled: Labelled) -> Value | None:
    shape = _SHAPES.get(field.type)
    if field.type == "number" and (counted := _counted(field, text)):
        return counted
    if (found := labelled(field.question, text)) and (not shape or shape.search(found[0])):
        return Value(*found)
    if shape:
        spans = [(match.start(), match.start() + len(match[0].rstrip(","))) for match in shape.finditer(text)]
    else:
        spans = (
            [(name.start, name.end) for name in models.tagger.names(text) if name.kind == field.type]
            if field.type != "text"
            else []
        )
    if language_of(text) == "en" and (read := _read(field, text, models)):
        typed = [span for span in spans if span[0] < read[1] and read[0] < span[1]]
        if typed or not shape:
            return _value(text, *(typed[0] if typed else read))
    if field.type == "money":  # "Deposit £500" says what it is
        allowed = {*stems(field.name), *stems(" ".join(packs.listed("extraction.before_a_price")))}
        spans = [
            span
            for span in spans
            if allowed.issuperset(stems(" ".join(re.split(r"[.\n]", text[: span[0]])[-1].split()[-2:])))
        ]
    is_alone = len({text[start:end] for start, end in spans}) == 1 and field.type != "number"
    return _value(text, *spans[0]) if is_alone else None


def _counted(field: FieldSpec, text: str) -> Value | None:
    """ "Three rooms" and "2-bedroom" say what they count."""
    for match in _NUMBER.finditer(text):
        following = "".join(stems(text[match.end() : match.end() + 20].partition(".")[0])[:1])
        if any(len(word) > 2 and word in following for word in stems(field.name)):
            return Value(str(NUMBER_WORDS.get(match[0].lower(), match[0])), _value(text, *match.span()).quote)
    return None


def _read(field: FieldSpec, text: str, models: Models) -> tuple[int, int] | None:
    pieces = list(split_to_fit(text, _CHARACTERS_READ))[:_MOST_READINGS]
    readings = [
        (one, start)
        for start, end in pieces
        for one in models.reader.read(field.question, text[start:end].replace("\n", " "))[:1]
    ]
    best = max(readings, key=lambda pair: pair[0].margin, default=None)
    return (best[1] + best[0].start, best[1] + best[0].end) if best and best[0].margin > _SURE_MARGIN else None


def _value(text: str, start: int, end: int) -> Value:
    quote = " ".join(text[left:right] for left, right in sentence_spans(text) if left < end and right > start)
    return Value(" ".join(text[start:end].split()), quote)
