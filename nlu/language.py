from collections.abc import Container

from core.text import packs
from core.text.detection import language_of
from core.text.letters import written_with
from core.text.words import words


def reply_language(text: str, so_far: str, spoken: Container[str]) -> str:
    """The message's language where it shows one. "ok", a number, a name or a product changes nothing."""
    language, found = language_of(text) if not text.startswith("/") else None, words(text)
    if language is None or "@" in text:
        return so_far
    if language in written_with("a"):  # every language borrows names in Latin letters, so those need more proof
        signed = (one for one in written_with("a") if _has_a_sign(found, one))
        language = language if _is_a_sentence(found, language) else next(signed, so_far)
    return language if language in spoken else so_far


def _is_a_sentence(found: list[str], language: str) -> bool:
    small = packs.listed("words.function", language)
    return len(found) > 1 and not small.isdisjoint(found)


def _has_a_sign(found: list[str], language: str) -> bool:
    return any(f" {sign} " in f" {' '.join(found)} " for sign in packs.listed("words.sure_signs", language))
