"""What is seen in a photo."""

import numpy as np

from core.answers import AnswerType, Question
from core.text.frequency import zipf
from core.text.words import content_words
from vqa import cues
from vqa.fields import Field
from vqa.glossary import from_english, to_english
from vqa.photo import Photo

# The model was trained never to be sure, so its chances run lower than the share of its answers that are right.
_CHANCES, _CONFIDENCES = (0, 0.2, 0.5, 0.8), (0, 0.5, 0.7, 0.92)
_YES_NO_CHANCES = (0, 0.42, 0.6, 0.8)
_EVERYDAY_WORD, _PLAINLY_THERE = 3.0, 0.6


def look(question: Question, photo: Photo) -> Field | None:
    english = to_english(question.text, question.language)
    if not english or cues.UNSEEABLE.search(english):
        return None
    seen = photo.ask(english)
    chances = _YES_NO_CHANCES if seen.answer in ("yes", "no") else _CHANCES
    answer = from_english(seen.answer, question.language)
    return Field(answer, answer, float(np.interp(seen.chance, chances, _CONFIDENCES)))


def concerns(question: Question, photo: Photo) -> bool:
    """Of a question that does not point at the photo. The model has an answer for "what time is breakfast?" too."""
    english = to_english(question.text, question.language) or ""
    named = content_words(english)
    if not named or question.expects is AnswerType.DATE or any(zipf(word) < _EVERYDAY_WORD for word in named):
        return False
    if cues.SEEN.search(english):
        return True
    sightings = (photo.ask(f"is there a {word} in the picture?") for word in named[:3])
    return any(seen.answer == "yes" and seen.chance > _PLAINLY_THERE for seen in sightings)


def subject(photo: Photo, language: str) -> str:
    """The main thing in the photo, or nothing if the model can only guess."""
    seen = max(
        (photo.ask(question) for question in ("what is in the picture?", "what is this?")), key=lambda seen: seen.chance
    )
    thing = seen.answer if seen.chance > 0.1 else ""
    return from_english(thing, language)


def setting(photo: Photo, language: str) -> str:
    seen = photo.ask("where was this picture taken?")
    place = seen.answer if seen.chance > 0.3 else ""
    return from_english(place, language)
