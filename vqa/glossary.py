"""The model that looks at photos speaks only English. Plain questions reach it through a pack's glossary."""

from functools import cache

from core.text import packs
from core.text.words import content_words, fold, stem, words


def to_english(question: str, language: str) -> str | None:
    """None if a word is missing from the glossary, since the answer would be to some other question."""
    if language == "en":
        return question
    plain, openings, listed = " ".join(words(question)), packs.table("glossary.openings", language), _words(language)
    opening = next((phrase for phrase in openings if f" {phrase} " in f" {plain} "), "")
    english, content = {stem(fold(own)): word for own, word in listed.items()}, content_words(plain)
    rest = [word for word in plain.replace(opening, "", 1).split() if word in content or word in listed]
    known = [english.get(stem(word)) for word in rest]
    if None in known:
        return None
    subject = " ".join(filter(None, known))
    return openings.get(opening, "is this {}?").format(subject or "it") if opening or subject else None


def from_english(answer: str, language: str) -> str:
    """A word that the glossary lacks stays in English."""
    own = {english: word for word, english in reversed(_words(language).items()) if english}

    def one(word: str) -> str:
        return own.get(word) or own.get(word.removesuffix("s")) or word

    return own.get(answer) or " ".join(map(one, answer.split()))


@cache
def _words(language: str) -> dict[str, str]:
    written = "".join(packs.entries("glossary.words", language)).replace("\n", ",").split(",")
    return {own: english for own, _, english in (pair.strip().partition("=") for pair in written) if own}
