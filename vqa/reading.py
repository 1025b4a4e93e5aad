"""What is written in a photo."""

import re

from core.answers import AnswerType, Question
from core.media.layout import Row, with_labels_beside
from core.models.reader import Reader
from core.text import packs
from core.text.answer_types import could_be
from core.text.shapes import CODE
from core.text.words import stems
from vqa import cues
from vqa.fields import Field, asks_for_total, find_field
from vqa.photo import Photo
from vqa.totals import total

_SURE_MARGIN = 3
_CHARACTERS_READ, _CHARACTERS_SHOWN = 900, 1500
TROUBLE = packs.pattern("photos.trouble")
_MOST_SUBJECTS = 4


def read(question: Question, photo: Photo, reader: Reader) -> Field | None:
    if not photo.rows:
        return None
    if cues.ALL_THE_TEXT.search(question.text):
        text = photo.text[:_CHARACTERS_SHOWN]
        return Field(text, text, 0.8 if photo.is_writing or len(photo.rows) <= 3 else 0.5)
    if question.expects is AnswerType.YES_NO:
        asked = set(stems(question.text))
        line = next((row.text for row in photo.rows if asked and asked <= set(stems(row.text))), None)
        return Field(line, line, 0.6) if line else None
    is_for_the_reader = question.language == "en" and not asks_for_total(question)
    return field_in(question, photo.rows) or (_by_reader(question, photo, reader) if is_for_the_reader else None)


def field_in(question: Question, rows: list[Row]) -> Field | None:
    found = total(with_labels_beside(rows)) if asks_for_total(question) else None
    return Field(found[0], found[1].text, 0.85) if found else find_field(question, rows)


def notable_lines(photo: Photo) -> list[str]:
    """What to look up in the knowledge: an error's line, else the largest lettering, which names a product."""

    def prominence(number: int) -> tuple[bool, bool, bool, float]:
        row = photo.rows[number]
        is_model = bool(re.fullmatch(r"(?:[^\W\d]+[ -]){0,3}\w*\d+\w*(?: \w+)?", row.text))
        return bool(TROUBLE.search(row.text)), is_model, ":" not in row.text, round(row.height / 6)

    worded = [n for n, row in enumerate(photo.rows) if CODE.search(row.text) or re.search(r"[^\W\d]{4}", row.text)]
    return [photo.rows[number].text for number in sorted(worded, key=prominence, reverse=True)[:_MOST_SUBJECTS]]


def _by_reader(question: Question, photo: Photo, reader: Reader) -> Field | None:
    lines, asked = [row.text for row in photo.rows], set(stems(question.text))
    nearest = max(range(len(lines)), key=lambda number: len(asked.intersection(stems(lines[number]))))
    if asked.isdisjoint(stems(lines[nearest])):
        return None
    text = "\n".join(lines[max(0, nearest - 8) :])[:_CHARACTERS_READ]
    for reading in reader.read(question.text, text.replace("\n", " ")):
        answer = text[reading.start : reading.end]
        if reading.margin > 0 and could_be(question, answer) and not set(stems(answer)) <= asked:
            quote = text[text.rfind("\n", 0, reading.start) + 1 : f"{text}\n".find("\n", reading.end)]
            return Field(answer, quote, 0.7 if reading.margin > _SURE_MARGIN else 0.45)
    return None
