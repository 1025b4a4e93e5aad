"""The value that a question asks for, by the label beside it or by its shape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.answers import AnswerType, Question
from core.media.layout import Row, with_labels_beside
from core.text import packs, shapes
from core.text.words import WORD, fold, stem, stems, subject_words
from vqa import letterhead
from vqa.cues import listed_stems
from vqa.totals import total


def _stems_by_name(key: str) -> dict[str, set[str]]:
    tables = packs.entries(key)
    return {name: {stem(word) for one in tables for word in one.get(name, "").split()} for name in packs.table(key)}


_SAYS_NOTHING, _TOTAL, _ISSUER, _ADDRESS, _PAPERS = (
    listed_stems(f"receipts.{key}") for key in ("says_nothing", "asks_total", "asks_issuer", "asks_address", "papers")
)
_LABELS, _GENERIC = _stems_by_name("receipts.labels"), _stems_by_name("receipts.generic")
_ASKS = packs.named_patterns("receipts.asks")
_SHAPES = {
    "date": shapes.DATE,
    "time": shapes.TIME,
    "phone": shapes.PHONE,
    "email": shapes.EMAIL,
    "money": shapes.MONEY,
    "code": shapes.CODE,
}


@dataclass(frozen=True)
class Field:
    value: str
    quote: str
    confidence: float


def asks_for_total(question: Question) -> bool:
    asked = _asked(question)
    return (
        asked <= _TOTAL
        and not _ASKS["date"].search(question.text)
        and bool(asked or question.expects is AnswerType.QUANTITY)
    )


def _asked(question: Question) -> set[str]:
    return {stem(word) for word in subject_words(question.text)} - _SAYS_NOTHING


def find_field(question: Question, rows: Sequence[Row]) -> Field | None:
    asked = _asked(question)
    if field := _shaped(question, asked, with_labels_beside(rows)):
        return field
    is_a_bill = total(rows) is not None
    if asked <= _ADDRESS | _ISSUER and (asked & _ADDRESS or question.expects is AnswerType.PLACE):
        place = letterhead.address(rows)
        return Field(place, place, 0.75) if place else None
    if (
        asked <= _ISSUER
        and (asked or question.expects is AnswerType.PERSON)
        and (is_a_bill or letterhead.address(rows))
    ):
        name = letterhead.issuer(rows)
        return Field(name, name, 0.7) if name else None
    return None


def _shaped(question: Question, asked: set[str], rows: Sequence[Row]) -> Field | None:
    kind = next((kind for kind in _SHAPES if _ASKS[kind].search(question.text)), "")
    shape, wanted = _SHAPES.get(kind), asked - _GENERIC.get(kind, set())
    # "Invoice number" is not just any number.
    papers = set(stems(question.text)) & _PAPERS
    wanted |= papers if wanted and wanted <= _LABELS["number"] else set()
    for number, row in enumerate(rows):
        if (end := _label_end(wanted or asked, row.text, loosely=shape is not None)) is None:
            continue
        rest = row.text[end:].lstrip(" :.#№=-")
        below = rows[number + 1].text if number + 1 < len(rows) and not rest else ""
        if shape and (found := list(shape.finditer(rest or below))):
            return Field(found[-1 if shape is shapes.MONEY else 0][0], f"{row.text} {below}".strip(), 0.85)
        if shape is shapes.DATE and (clock := shapes.TIME.match(rest)) and asked.isdisjoint(_GENERIC["date"]):
            return Field(clock[0], row.text, 0.8)
        is_a_label = ":" in row.text[end : end + 3] or len(row.pieces) > 1 or re.match(r"\S*\d", rest)
        if not shape and is_a_label and (rest or below):
            return Field(_one_value(rest or below, row), f"{row.text} {below}".strip(), 0.75)
    if shape and not wanted:
        unlabelled = [(match[0], row.text) for row in rows for match in shape.finditer(row.text)]
        if unlabelled and (shape is not shapes.MONEY or len(unlabelled) == 1):
            return Field(*unlabelled[0], 0.8 if len({value for value, _ in unlabelled}) == 1 else 0.6)
    return None


def _label_end(wanted: set[str], text: str, *, loosely: bool) -> int | None:
    """Where the last of the wanted words ends, if the text has them all."""
    written = [(stem(match[0]), match.end()) for match in WORD.finditer(re.sub(r"\b(\w)/(\w)\b", r" \1\2", fold(text)))]
    ends = []
    for word in wanted:
        alike = next((group for group in _LABELS.values() if word in group), {word})
        found = [end for other, end in written if other in alike]
        if not found and not (word in _LABELS["number"] and len(wanted) > 1 and (loosely or re.search("[#№:]", text))):
            return None
        ends += found[:1]
    return max(ends, default=None)


def _one_value(rest: str, row: Row) -> str:
    """Up to the next label on the same line."""
    first = (
        next((piece.text for piece in row.pieces if rest.startswith(piece.text.lstrip(" :"))), rest).lstrip(" :")
        or rest
    )
    return re.split(r"\s+[^\W\d]+ ?:", first)[0]
