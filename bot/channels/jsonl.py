"""The batch interface: one JSON object a line, in and out."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from pydantic import BaseModel, ConfigDict, ValidationError

from bot.dialogue.assistant import Assistant
from bot.dialogue.exchange import Message, Reply
from bot.store.conversations import Address
from generation.wording import Part

_PLAIN_FIELDS = {
    *("status", "values", "route", "confidence", "question", "intent", "intent_ranking"),
    *("entities", "slots", "steps", "buttons", "attachment"),
}


class Request(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    user: str = "anonymous"
    text: str | None = None
    image: str | None = None
    voice: str | None = None


def converse(assistant: Assistant, lines: Iterable[bytes], output: BinaryIO, scopes: frozenset[str]) -> None:
    for line in lines:
        if line.strip():
            output.write(json.dumps(as_json(_reply(assistant, line, scopes)), ensure_ascii=False).encode() + b"\n")
            output.flush()


def as_json(reply: Reply) -> dict[str, Any]:
    sources = [{"file": found.file, "locator": str(found.place), "quote": found.quote} for found in reply.sources]
    fields = reply.model_dump(mode="json", include=_PLAIN_FIELDS)
    text = "\n".join([reply.text, *(f"• {button.title}" for button in reply.buttons)])
    return {"status": reply.status, "text": text, "sources": sources, "transcript": None} | fields


def _reply(assistant: Assistant, line: bytes, scopes: frozenset[str]) -> Reply:
    try:
        request = Request.model_validate_json(line.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors()[0]
        return _error(f"This line cannot be read. {' '.join([*map(str, first['loc']), first['msg']])}")
    if request.text is None and not (request.image or request.voice):
        return _error('This line has no "text".')
    text = "" if request.image or request.voice else request.text or ""
    return assistant.respond(Message(address=Address("jsonl", request.user, request.user), text=text, scopes=scopes))


def _error(text: str) -> Reply:
    return Reply(parts=[Part(text)], status="error", confidence=0)
