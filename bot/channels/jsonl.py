"""The batch interface: one JSON object a line, in and out."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel, ConfigDict, ValidationError

from bot.channels.answer import Answer
from bot.channels.files import media_at
from bot.store.conversations import Address
from bot.turn.assistant import Assistant
from bot.turn.exchange import Media, MediaKind, Message, Reply
from core.errors import AskwellError
from generation.wording import Part


class Request(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    user: str = "anonymous"
    text: str | None = None
    image: str | list[str] | None = None
    voice: str | None = None
    document: str | None = None

    def media(self) -> list[Media]:
        images = self.image if isinstance(self.image, list) else [self.image]
        named: list[tuple[str | None, MediaKind]] = [(self.voice, "voice"), (self.document, "document")]
        named += [(image, "photo") for image in images]
        return [media_at(Path(path), kind) for path, kind in named if path]


def converse(assistant: Assistant, lines: Iterable[bytes], output: BinaryIO, scopes: frozenset[str]) -> None:
    for line in lines:
        if line.strip():
            output.write(Answer.of(_reply(assistant, line, scopes)).model_dump_json().encode() + b"\n")
            output.flush()


def _reply(assistant: Assistant, line: bytes, scopes: frozenset[str]) -> Reply:
    try:
        request = Request.model_validate_json(line.removeprefix(b"\xef\xbb\xbf"))
        media = request.media()
    except AskwellError as error:
        return _error(str(error))
    except ValidationError as error:
        first = error.errors()[0]
        return _error(f"This line cannot be read. {' '.join([*map(str, first['loc']), first['msg']])}")
    if request.text is None and not media:
        return _error('This line has no "text", "voice", "image" or "document".')
    address = Address("jsonl", request.user, request.user)
    return assistant.respond(Message(address=address, text=request.text or "", media=media, scopes=scopes))


def _error(text: str) -> Reply:
    return Reply(parts=[Part(text)], status="error", confidence=0)
