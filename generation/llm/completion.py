"""What a server sends back, and the answer in it once the thinking is taken away."""

import json
import re
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, Field

Shape = TypeVar("Shape", bound=BaseModel)

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL)
_CHARACTERS_READ = 8000


class _Message(BaseModel):
    content: str | None = None
    reasoning_content: Any = None
    reasoning: Any = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Details(BaseModel):
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    total_tokens: int = Field(0, ge=0, lt=2**31)
    completion_tokens_details: _Details | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def text(self) -> str:
        return self.choices[0].message.content or ""

    @property
    def is_cut_off(self) -> bool:
        return self.choices[0].finish_reason == "length"

    @property
    def has_thought(self) -> bool:
        """Servers put thoughts in a field of their own, only count them, or leave them ahead of the answer."""
        message, details = self.choices[0].message, self.usage and self.usage.completion_tokens_details
        is_told = message.reasoning_content or message.reasoning or (details and details.reasoning_tokens)
        return bool(is_told) or not self.text.lstrip().startswith(("{", "`"))

    def answer(self, shape: type[Shape]) -> Shape | None:
        """The last JSON object of that shape, since a model may write drafts, prose or a code fence around it."""
        said = "" if self.is_cut_off else _THINKING.sub("", self.text)[-_CHARACTERS_READ:]
        for opening in reversed(list(re.finditer("{", said))):
            with suppress(ValueError, RecursionError):
                end = json.JSONDecoder().raw_decode(said, opening.start())[1]
                return shape.model_validate_json(said[opening.start() : end])
        return None
