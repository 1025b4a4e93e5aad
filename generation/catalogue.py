"""The bot's own sentences, from data/messages."""

import tomllib
from functools import cache

import data

LANGUAGES = sorted(path.stem for path in (data.FOLDER / "messages").glob("*.toml"))


class Catalogue:
    def __init__(self, language: str) -> None:
        self.language = language if language in LANGUAGES else "en"

    def __call__(self, key: str, /, **values: object) -> str:
        return messages(self.language)[key].format(**values)

    def label(self, name: str) -> str:
        """The word for a fact or a slot, where there is one."""
        return messages(self.language).get(f"key_{name}", name)


@cache
def messages(language: str) -> dict[str, str]:
    return tomllib.loads((data.FOLDER / "messages" / f"{language}.toml").read_text(encoding="utf-8"))
