from collections.abc import Container

from core.text import packs
from core.text.detection import language_of
from core.text.letters import written_with
from core.text.words import words


def reply_language(text: str, so_far: str, spoken: Container[str]) -> str:
    """The message's language where it shows one. "ok", a number, a name or a product changes nothing."""
    language, found = language_of(text) if not text.startswith("/") else None, words(text)
    if language is None:
        return so_far
    signs = [one for one in packs.languages() if packs.listed("words.sure_signs", one).intersection(found)]
    if signs and language in (packs.DEFAULT, *signs):
        language = language if language in signs and _is_sentence(found, language) else signs[-1]
    elif language in written_with("a") and ("@" in text or not _is_sentence(found, language) or _is_name(text)):
        return so_far
    return language if language in spoken else so_far


def _is_sentence(found: list[str], language: str) -> bool:
    """Whatever is in Latin letters counts as the default language, so that one needs a function word as well."""
    small = packs.listed("words.function", language)
    return len(found) > 1 and (language != packs.DEFAULT or not small.isdisjoint(found))


def _is_name(text: str) -> bool:
    said = text.split()
    return len(said) > 1 and text[-1].isalpha() and said[0].istitle() and said[-1].istitle() and said[1].istitle()
