"""Settings: askwell.toml, overridden by .env, overridden by ASKWELL_* variables."""

import io
import logging
import os
import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from core.errors import AskwellError, UnreadableFileError
from core.files.decoding import read_text

SETTINGS_FILE = "askwell.toml"


def _people(value: Any) -> list[str]:
    listed = value if isinstance(value, list) else re.findall(r"[^\s,\[\]\"']+", str(value))
    people = [str(person).strip().casefold() for person in listed]
    for person in people:
        if not re.fullmatch(r"-?\d+|@\w+", person):
            raise ValueError(f"{person!r} is not a Telegram user id, chat id or @username")
    return people


People = Annotated[list[str], BeforeValidator(_people)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASKWELL_", extra="ignore", env_ignore_empty=True)

    name: str = ""
    language: str | None = Field(None, pattern="^[a-z]{2}$")
    greeting: str = ""
    examples: list[str] = []
    contact: str = ""
    min_confidence: float = Field(0.5, ge=0, le=1)

    audience: Annotated[Literal["owner", "everyone"] | list[str], NoDecode] = "owner"
    restricted: dict[str, People] = {}

    telegram_token: SecretStr | None = None
    telegram_api: str = "https://api.telegram.org"
    telegram_proxy: SecretStr | None = None
    webhook_url: str = Field("", pattern="^(https?://.+)?$")
    webhook_secret: SecretStr | None = None
    messages_per_minute: int = Field(120, ge=1)

    http_host: str = "127.0.0.1"
    http_port: int | None = Field(None, ge=0, le=65535)
    database_url: SecretStr | None = None

    operators_chat: int | None = None
    console_handoff: bool = False
    handoff_wait_minutes: float = Field(5, gt=0)
    handoff_idle_minutes: float = Field(30, gt=0)
    keep_turns_days: int | None = Field(None, ge=1, le=36500)
    keep_media_days: int | None = Field(None, ge=1, le=36500)

    action_server: str = ""
    rasa_server: str = ""

    generate: bool = True
    llm_url: str = ""
    llm_model: str = ""
    llm_key: SecretStr | None = None
    llm_seconds: float = Field(8, gt=0)
    llm_photos: bool = False

    english_embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    multilingual_embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    intent_embedder: str = "sentence-transformers/all-mpnet-base-v2"
    reader: str = "deepset/roberta-base-squad2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    writer: str = "google/flan-t5-base"
    judge: str = "cross-encoder/nli-deberta-v3-xsmall"
    name_tagger: str = "dslim/bert-base-NER"
    recogniser: str = "openai/whisper-small"
    viewer: str = "Salesforce/blip-vqa-base"
    voices: dict[str, str] = {"en": "en_US-ljspeech-medium", "ru": "ru_RU-dmitri-medium"}
    threads: int = Field(default_factory=lambda: min(4, _cores()), ge=1)
    gpu: bool = True

    @field_validator("audience", mode="before")
    @classmethod
    def read_audience(cls, value: Any) -> str | list[str]:
        word = str(value).strip().casefold()
        try:
            return word if word in ("owner", "everyone") else _people(value)
        except ValueError as error:
            raise ValueError(f'{error}, nor "owner" or "everyone"') from None

    @field_validator("restricted")
    @classmethod
    def _tidy_folders(cls, folders: dict[str, list[str]]) -> dict[str, list[str]]:
        return {Path(name.replace("\\", "/").strip("/")).as_posix(): people for name, people in folders.items()}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


SECRETS = {name for name, field in Settings.model_fields.items() if "SecretStr" in str(field.annotation)}


def load_settings(folder: Path) -> Settings:
    written, variables = _read_file(folder / SETTINGS_FILE), _read_variables(folder / ".env")
    for name in os.environ:
        _check_variable(name, "the environment")
    try:
        source = EnvSettingsSource(Settings)
        source.env_vars = variables
        return Settings(**written | source())
    except ValidationError as error:
        first = error.errors()[0]
        if len(first["loc"]) > 1 and first["loc"][1] in Settings.model_fields:
            raise AskwellError(f"In {SETTINGS_FILE}, move {first['loc'][1]} above [{first['loc'][0]}].") from None
        raise AskwellError(f"The setting {'.'.join(map(str, first['loc'][:2]))} is wrong: {first['msg']}.") from None
    except ValueError as error:
        raise AskwellError(f"An ASKWELL_* variable or .env cannot be read: {error}.") from None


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


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
