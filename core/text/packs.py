"""A language is a folder of data/languages: the bot's sentences, and the words and patterns that it listens for."""

import re
import tomllib
from functools import cache
from typing import Any

import data

_FOLDER = data.FOLDER / "languages"
_NOTHING = "(?!)"


@cache
def languages() -> tuple[str, ...]:
    return tuple(sorted(folder.name for folder in _FOLDER.iterdir() if folder.is_dir()))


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
def pattern(key: str, language: str | None = None) -> re.Pattern[str]:
    """A regular expression that ignores case."""
    return re.compile("|".join(f"(?:{one})" for one in entries(key, language)) or _NOTHING, re.IGNORECASE)
