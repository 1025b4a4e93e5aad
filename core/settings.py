"""Every setting, with its default. docs/settings.md lists them."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict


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
    published: list[str] = []

    telegram_token: SecretStr | None = None
    telegram_api: str = "https://api.telegram.org"
    telegram_files: str = ""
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
    llm_seconds: float = Field(20, gt=0)
    llm_passages: int = Field(12, ge=1, le=20)
    llm_daily_tokens: int = Field(2_000_000, ge=0)
    llm_photos: bool = False

    english_embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    multilingual_embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    intent_embedder: str = "sentence-transformers/all-mpnet-base-v2"
    reader: str = "deepset/roberta-base-squad2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    multilingual_reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    judge: str = "google/flan-t5-large"
    writer: str = ""
    comparer: str = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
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


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
