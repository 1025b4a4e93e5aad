"""Synonyms and hypernyms from WordNet's own files, where they are installed."""

import os
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

_SENSES = 2  # the rarer ones mislead
_LONGEST_CHAIN = 8


@lru_cache(maxsize=4096)
def related(word: str) -> frozenset[str]:
    """Its synonyms, and the words one step more general."""
    senses = [(part, offset) for part in ("noun", "verb") for offset in _senses(word, part)[:_SENSES]]
    senses += [(part, parent) for part, offset in senses for parent in _synset(part, offset)[1]]
    return frozenset(other for part, offset in senses for other in _synset(part, offset)[0] if " " not in other)


@lru_cache(maxsize=4096)
def synonyms(word: str) -> list[list[str]]:
    """In each of its commonest senses as a noun."""
    return [
        [other for other in _synset("noun", offset)[0] if " " not in other]
        for offset in _senses(word, "noun")[:_SENSES]
    ]


def kinds_of(word: str) -> list[str]:
    """What the noun's commonest sense is a kind of, the nearest first."""
    found, offsets = [], _senses(word, "noun")[:1]
    for _ in range(_LONGEST_CHAIN):
        found += [name for offset in offsets for name in _synset("noun", offset)[0]]
        offsets = [parent for offset in offsets for parent in _synset("noun", offset)[1]]
    return found


def is_installed() -> bool:
    return (_folder() / "index.noun").exists()


def _folder() -> Path:
    return Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))


@cache
def _index(file: Path) -> list[str]:
    return file.read_text(encoding="ascii").splitlines() if file.exists() else []


def _senses(word: str, part: str) -> list[int]:
    lines = _index(_folder() / f"index.{part}")
    for form in (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y"):
        line = "".join(lines[(position := bisect_left(lines, f"{form} ")) : position + 1])
        if form and line.startswith(f"{form} "):
            fields = line.split()
            return [int(offset) for offset in fields[-int(fields[2]) :]]
    return []


@lru_cache(maxsize=4096)
def _synset(part: str, offset: int) -> tuple[list[str], list[int]]:
    """Its words, and its hypernyms' offsets."""
    with (_folder() / f"data.{part}").open("rb") as file:
        file.seek(offset)
        fields = file.readline().decode("ascii").partition("|")[0].split()
    names = [name.lower().replace("_", " ") for name in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
    return names, [int(fields[n + 1]) for n, mark in enumerate(fields) if mark == "@"]
