"""The model that looks at photos speaks only English. Plain Russian questions reach it word by word."""

import tomllib
from functools import cache

import data
from core.text.words import FUNCTION_WORDS, stem, words


def to_english(question: str) -> str | None:
    """None if a word is missing from the glossary, since the answer would be to some other question."""
    plain = " ".join(words(question))
    opening = next((phrase for phrase in _file()["openings"] if f" {phrase} " in f" {plain} "), "")
    rest = [
        stem(word)
        for word in plain.replace(opening, "", 1).split()
        if word not in FUNCTION_WORDS or word in _file()["words"]
    ]
    known = [_english().get(word) for word in rest]
    if None in known:
        return None
    subject = " ".join(filter(None, known))
    return _file()["openings"].get(opening, "is this {}?").format(subject or "it") if opening or subject else None


def to_russian(answer: str) -> str:
    """What the glossary lacks stays in English."""
    russian = {english: word for word, english in reversed(_file()["words"].items())}

    def one(word: str) -> str:
        return russian.get(word) or russian.get(word.removesuffix("s")) or word

    return russian.get(answer) or " ".join(map(one, answer.split()))


@cache
def _file() -> dict[str, dict[str, str]]:
    written = tomllib.loads((data.FOLDER / "photo_glossary.toml").read_text(encoding="utf-8"))
    pairs = (pair.strip().partition("=") for pair in written["words"].replace("\n", ",").split(",") if pair.strip())
    return {"openings": written["openings"], "words": {russian: english for russian, _, english in pairs}}


@cache
def _english() -> dict[str, str]:
    return {stem(russian.replace("ё", "е")): english for russian, english in _file()["words"].items()}
