"""Whether to read a photo, look at it, or take what it shows to the knowledge."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from core.answers import AnswerType, Ask, Candidate, Place, Question, Source, Step
from core.models.reader import Reader
from core.text.shapes import CODE
from core.text.words import stems, words
from vqa import cues, looking
from vqa.fields import Field
from vqa.photo import Photo
from vqa.reading import TROUBLE, notable_lines, read

PHOTO = "photo"  # stands for the file in a source


class PhotoAnswerer:
    def __init__(self, photo: Callable[[str], Photo | None], reader: Reader) -> None:
        self._photo, self._reader = photo, reader

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        """One candidate for each photo that has an answer, in their order."""
        found = []
        for number, photo in enumerate(map(self._photo, question.photos), 1):
            place = Place("picture", str(number) if len(question.photos) > 1 else "")
            if photo and (candidate := self._about(replace(question, photos=()), photo, place, ask)):
                found.append(candidate)
        return found

    def _about(self, question: Question, photo: Photo, place: Place, ask: Ask) -> Candidate | None:
        text = question.text
        wants_meaning = cues.FOR_ITS_MEANING.search(text) and not cues.WRITTEN.search(text)
        if cues.WHAT_IS_IT.match(text):
            return _looked_up(question, photo, ask, alone=True) if photo.is_writing else None
        if wants_meaning or cues.PERSONAL.search(text):
            return _looked_up(question, photo, ask, alone=bool(wants_meaning))
        is_for_the_business = cues.ABOUT_THE_BUSINESS.search(text)
        is_seen = cues.SEEN.search(text) and not cues.WRITTEN.search(text)
        if not is_seen and (photo.is_writing or cues.WRITTEN.search(text) or cues.PRICE.search(text)):
            if field := read(question, photo, self._reader):
                return _candidate(field, place, "step_read")
            if photo.is_writing or cues.PRICE.search(text) or cues.ALL_THE_TEXT.search(text):
                return _looked_up(question, photo, ask, alone=False)
        if is_for_the_business:
            return _looked_up(question, photo, ask, alone=False)
        is_pointed_at = question.photo_is_new or cues.POINTS.search(text) or cues.NAMES_THE_PHOTO.search(text)
        field = looking.look(question, photo) if is_pointed_at or looking.concerns(question, photo) else None
        return _candidate(field, place, "step_looked") if field else None


def _candidate(field: Field, place: Place, step: str) -> Candidate:
    text = field.quote if field.value in field.quote else field.value
    source = Source(PHOTO, place, field.quote)
    return Candidate(
        "vqa", field.confidence, text, (field.value,), (source,), steps=(Step(step, {"quote": field.quote}),)
    )


def _looked_up(question: Question, photo: Photo, ask: Ask, *, alone: bool) -> Candidate | None:
    """The knowledge's answer, with what the photo shows in place of "this". It must be about that very thing."""
    if not (alone or cues.leans_on_the_photo(question.text)):
        return None
    for subject in _subjects(photo, question.language, written=alone):
        before, *after = cues.POINTS.split(question.text, maxsplit=1)
        put = f"{before}{subject}{after[0]}" if after else f"{before.rstrip('? ')} {subject}"
        answer = ask(
            replace(question, text=subject, expects=AnswerType.TOPIC) if alone else replace(question, text=put)
        )
        if answer and _mentions(answer.sources[0], subject):
            return replace(answer, steps=(Step("step_looked_up", {"subject": subject}), *answer.steps))
    return None


def _subjects(photo: Photo, language: str, *, written: bool) -> Iterator[str]:
    if written or photo.is_writing:
        lines = notable_lines(photo)
        # An error is explained by what is written about that error, or not at all.
        coded = [line for line in lines if TROUBLE.search(line) and CODE.search(line)]
        for line in coded or lines:
            yield line
            yield from (code for code in CODE.findall(line)[:1] if code != line and written)
    if not photo.is_writing and not written and (thing := looking.subject(photo, language)):
        yield thing


def _mentions(source: Source, subject: str) -> bool:
    """E42 is not E43, however alike the rest."""
    passage = f"{source.place} {source.title} {source.context}"
    if codes := CODE.findall(subject):
        return set(words(codes[0])) <= set(words(passage))
    if not {word for word in words(subject) if word.isdecimal()} <= set(words(passage)):
        return False
    return 2 * len(set(stems(subject)) & set(stems(passage))) >= len(set(stems(subject))) > 0
