"""The operator's own model, behind any OpenAI-compatible endpoint."""

import json
import logging
import time
from collections.abc import Iterator
from typing import Any

from core.settings import Settings
from core.web import ServerError, opened

log = logging.getLogger(__name__)

_MOST_TOKENS = 200
_REST_SECONDS = 30


class Llm:
    def __init__(self, settings: Settings) -> None:
        self._url, self._model, self._seconds = settings.llm_url.rstrip("/"), settings.llm_model, settings.llm_seconds
        self._headers = {"Authorization": f"Bearer {settings.llm_key.get_secret_value()}"} if settings.llm_key else {}
        self.sees_photos = settings.llm_photos
        self._resting_until = 0.0

    @property
    def is_up(self) -> bool:
        """After a failure it is left alone for a while, so that users do not each wait for the time-out."""
        return bool(self._url) and time.monotonic() >= self._resting_until

    def complete(self, instruction: str, content: Any) -> str:
        try:
            return "".join(self.stream(instruction, content)).strip()
        except ServerError:
            return ""

    def stream(self, instruction: str, content: Any) -> Iterator[str]:
        messages = [{"role": "system", "content": instruction}, {"role": "user", "content": content}]
        body = {
            "model": self._model,
            "messages": messages,
            "stream": True,
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
        }
        deadline = time.monotonic() + self._seconds
        try:
            with opened(f"{self._url}/chat/completions", self._seconds, body, self._headers) as response:
                for line in response:
                    if time.monotonic() > deadline:
                        raise ServerError("it is too slow")
                    if line.startswith(b"data:") and line[5:].strip() != b"[DONE]":
                        choices = dict(json.loads(line[5:])).get("choices") or [{}]
                        yield (choices[0].get("delta") or {}).get("content") or ""
        except ServerError as error:
            log.warning("The model at llm_url failed (%s), so the built-in path answers for now", error)
            self._resting_until = time.monotonic() + _REST_SECONDS
            raise
