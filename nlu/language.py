from collections.abc import Container

from core.text.detection import language_of
from core.text.words import ENGLISH_FUNCTION_WORDS, words

_ENGLISH_ALONE = {"hello", "thanks", "help"}


def reply_language(text: str, so_far: str, spoken: Container[str]) -> str:
    """The message's language where it shows one. "ok", a number or a product's name changes nothing."""
    language = language_of(text) if not text.startswith("/") else None
    if language == "en":
        found = words(text)
        is_sentence = len(found) > 1 and not ENGLISH_FUNCTION_WORDS.isdisjoint(found) and "@" not in text
        return "en" if is_sentence or _ENGLISH_ALONE.intersection(found) else so_far
    return language if language and language in spoken else so_far
