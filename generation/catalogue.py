"""The bot's own sentences: the language packs', and over them the operator's messages/ folder."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from string import Formatter

from core.errors import AskwellError, UnreadableFileError
from core.files.decoding import read_text
from core.text import packs

Messages = Mapping[str, Mapping[str, str]]  # by language


class Catalogue:
    """The sentences of one language. What it lacks is said in English."""

    def __init__(self, messages: Messages, language: str = "en") -> None:
        self._messages = messages
        self.language = language if language in messages else "en"

    @property
    def languages(self) -> list[str]:
        return sorted(self._messages)

    def in_(self, language: str) -> "Catalogue":
        return Catalogue(self._messages, language)

    def __call__(self, key: str, /, **values: object) -> str:
        return self._messages[self.language][key].format(**values)

    def label(self, name: str, kind: str = "key") -> str:
        """The word for a fact, a slot or a language, where there is one."""
        return self._messages[self.language].get(f"{kind}_{name}", name)


def own_messages() -> dict[str, dict[str, str]]:
    english = packs.messages("en")
    return {language: english | packs.messages(language) for language in packs.languages()}


def load_catalogue(bot_folder: Path) -> Catalogue:
    messages = own_messages()
    english = messages["en"]
    for path in sorted(bot_folder.glob("messages/*.toml")):
        messages[path.stem.lower()] = messages.get(path.stem.lower(), english) | _checked(path, english)
    return Catalogue(messages)


def blanks(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def _checked(path: Path, english: Mapping[str, str]) -> dict[str, str]:
    try:
        written = tomllib.loads(read_text(path))
        for key, text in written.items():
            if key not in english and not key.startswith("key_"):
                raise ValueError(f"there is no message {key!r}")
            if not isinstance(text, str) or not blanks(text) <= (known := blanks(english.get(key, ""))):
                raise ValueError(
                    f"{key} must be text, with no blanks but those of the original: {english.get(key, '')}"
                )
            text.format(**dict.fromkeys(known, ""))
    except (ValueError, UnreadableFileError) as error:
        raise AskwellError(f"messages/{path.name}: {error}") from None
    return written
