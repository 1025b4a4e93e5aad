"""A language is a folder of data/languages: the bot's sentences, and the words and patterns that it listens for."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from string import Template
from typing import Any

import data

DEFAULT = "en"  # of a text that shows no other language, and of the messages that a pack lacks

_FOLDER = data.FOLDER / "languages"
_NOTHING = "(?!)"
_CUE_CHARACTERS = 80


@cache
def languages() -> tuple[str, ...]:
    codes = (folder.name for folder in _FOLDER.iterdir() if folder.is_dir())
    return tuple(sorted(codes, key=lambda code: (code != DEFAULT, code)))


def messages(language: str) -> dict[str, str]:
    files = sorted((_FOLDER / language / "messages").glob("*.toml"))
    return {key: text for file in files for key, text in tomllib.loads(file.read_text(encoding="utf-8")).items()}


@cache
def topic(name: str, language: str) -> dict[str, Any]:
    """One file of a pack. A language may leave out any file or key, and then lacks only that ability."""
    file = _FOLDER / language / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def entries(key: str, language: str | None = None) -> list[Any]:
    """What a key such as "dates.months" holds in one pack, or in each, since a short message shows no language."""
    name, _, field = key.partition(".")
    found = (topic(name, one) for one in ([language] if language else languages()))
    return [one[field] for one in found if field in one]


@cache
def listed(key: str, language: str | None = None) -> frozenset[str]:
    """Words written with spaces between them, or phrases written as a list."""
    return frozenset(word for one in entries(key, language) for word in (one.split() if isinstance(one, str) else one))


@cache
def pattern(key: str, language: str | None = None, **blanks: str) -> re.Pattern[str]:
    """A regular expression that ignores case. `$photo` in it is the blank `photo`."""
    written = "|".join(f"(?:{one})" for one in entries(key, language)) or _NOTHING
    return re.compile(Template(written).safe_substitute(blanks) if blanks else written, re.IGNORECASE)


@cache
def table(key: str, language: str | None = None) -> dict[str, Any]:
    """Tables joined into one. Where two packs have the same entry, the default language's holds."""
    return {name: value for one in reversed(entries(key, language)) for name, value in one.items()}


@cache
def named_patterns(key: str, language: str | None = None) -> dict[str, re.Pattern[str]]:
    """A table of regular expressions, with the packs' entries of one name as alternatives."""
    tables = entries(key, language)
    return {
        name: re.compile("|".join(f"(?:{one[name]})" for one in tables if name in one), re.IGNORECASE)
        for name in dict.fromkeys(name for one in tables for name in one)
    }


@cache
def patterns(key: str, language: str | None = None, **blanks: str) -> tuple[re.Pattern[str], ...]:
    """Lists of regular expressions, kept apart so that each may name its groups. `$day` is the blank `day`."""
    written = (one for entry in entries(key, language) for one in ([entry] if isinstance(entry, str) else entry))
    return tuple(re.compile(Template(one).safe_substitute(blanks), re.IGNORECASE) for one in written)


def just_before(cue: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    """A cue that ends in `$`. Only some words are searched, or a long list would take the square of its length."""
    return cue.search(text, max(0, position - _CUE_CHARACTERS), position)


def any_of(choices: Iterable[str]) -> str:
    """The longest first, so that "twenty-one" is not read as "twenty"."""
    return f"(?:{'|'.join(sorted(choices, key=len, reverse=True)) or _NOTHING})"
