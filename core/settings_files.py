"""Reading the settings: askwell.toml, overridden by .env, overridden by ASKWELL_* variables."""

import io
import logging
import os
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import ValidationError
from pydantic_settings import EnvSettingsSource

from core.errors import AskwellError, UnreadableFileError
from core.files.decoding import read_text
from core.settings import SECRETS, Settings

SETTINGS_FILE = "askwell.toml"


def load_settings(folder: Path) -> Settings:
    written, variables = _read_file(folder / SETTINGS_FILE), _read_variables(folder / ".env")
    for name in os.environ:
        _check_variable(name, "the environment")
    try:
        source = EnvSettingsSource(Settings)
        source.env_vars = variables
        given = source()
        # As with a real variable, .env adds to the restricted folders and lifts none.
        if all(isinstance(one.get("restricted"), dict) for one in (written, given)):
            given["restricted"] = written["restricted"] | given["restricted"]
        return Settings(**written | given)
    except ValidationError as error:
        raise _explained(error) from None
    except ValueError as error:
        raise AskwellError(f"An ASKWELL_* variable or .env cannot be read: {error}.") from None


class _WrittenSettings(Settings):
    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[Any, ...]:
        return (sources["init_settings"],)


def written_settings(folder: Path) -> Settings:
    """By askwell.toml alone."""
    try:
        return _WrittenSettings(**_read_file(folder / SETTINGS_FILE))
    except ValidationError as error:
        raise _explained(error) from None


def rewritten_settings(folder: Path, changes: dict[str, Any]) -> str:
    """The text of askwell.toml with these values, and its comments. None removes a setting."""
    import tomlkit

    path = folder / SETTINGS_FILE
    document = tomlkit.parse(read_text(path) if path.exists() else "")
    for name, value in changes.items():
        if value is None:
            document.pop(name, None)
        else:
            document[name] = value
    return tomlkit.dumps(document)


def _explained(error: ValidationError) -> AskwellError:
    first = error.errors()[0]
    if len(first["loc"]) > 1 and first["loc"][1] in Settings.model_fields:
        return AskwellError(f"In {SETTINGS_FILE}, move {first['loc'][1]} above [{first['loc'][0]}].")
    return AskwellError(f"The setting {'.'.join(map(str, first['loc'][:2]))} is wrong: {first['msg']}.")


def _read_variables(path: Path) -> dict[str, str]:
    try:
        lines = list(parse_stream(io.StringIO(read_text(path)))) if path.is_file() else []
    except UnreadableFileError as error:
        raise AskwellError(f"{path}: {error}") from None
    for line in lines:
        if line.error:
            raise AskwellError(f"{path}:{line.original.line}: write it as NAME=value")
        _check_variable(line.key or "", str(path))
    values = dotenv_values(stream=io.StringIO("".join(line.original.string for line in lines)))
    return {name.lower(): value for name, value in values.items() if value}


def _check_variable(name: str, place: str) -> None:
    """A misspelt ASKWELL_DATABASE_URL would quietly leave the bot on SQLite."""
    known = [f"ASKWELL_{field.upper()}" for field in (*Settings.model_fields, "cache")]
    if name.upper().startswith("ASKWELL_") and name.upper() not in known:
        for meant in get_close_matches(name.upper()[8:], [one[8:] for one in known], 1):
            logging.getLogger(__name__).warning("%s, in %s, is no setting. Is it ASKWELL_%s?", name, place, meant)


def _read_file(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        written = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, UnreadableFileError) as error:
        raise AskwellError(f"{path}: {error}") from None
    for key in written:
        if key in SECRETS:
            raise AskwellError(f"{path}: {key} is a secret. Put ASKWELL_{key.upper()}=... in .env instead.")
        if key not in Settings.model_fields:
            known = ", ".join(sorted(Settings.model_fields.keys() - SECRETS))
            raise AskwellError(f"{path}: there is no setting {key!r}. The settings are {known}.")
    return written
