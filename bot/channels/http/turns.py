"""Turns that a caller waits for: one at a time in each conversation, within the limits."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from typing import Annotated
from uuid import uuid4
from weakref import WeakValueDictionary

from fastapi import HTTPException, Request
from pydantic import Field
from starlette.datastructures import FormData, UploadFile

from bot.channels.files import media_of
from bot.channels.rate_limit import RateLimit
from bot.channels.threads import TurnThreads
from bot.store.conversations import Address
from bot.turn.assistant import Assistant
from bot.turn.exchange import Media, MediaKind, Message, Reply
from core import limits

UserName = Annotated[str, Field(min_length=1, max_length=128, pattern=r"^[^\x00-\x1f]+$")]
_LETTERS = str.maketrans("0123456789", "ghijklmnop")  # digits in a row would be masked as a phone number
MEDIA_FIELDS: dict[str, MediaKind] = {"voice": "voice", "document": "document", "image": "photo"}


def new_name() -> str:
    return uuid4().hex.translate(_LETTERS)


def address_of(request: Request, user: str | None, thread: str = "") -> Address:
    """Each token has users of its own, so it can pose neither as a Telegram user nor as another token's."""
    name = f"{request.state.client}/{user or new_name()}"
    return Address("api", name, name, thread)


async def uploaded(form: FormData) -> list[Media]:
    files: Iterable[tuple[MediaKind, object]] = (
        (kind, file) for field, kind in MEDIA_FIELDS.items() for file in form.getlist(field)
    )
    media = []
    for kind, file in files:
        if not isinstance(file, UploadFile) and file:
            raise HTTPException(422, "In a form, voice, image and document must be uploaded files.")
        if isinstance(file, UploadFile) and (file.filename or file.size):
            media.append(media_of(kind, file.filename or kind, await file.read()))
    return media


class Turns:
    def __init__(self, assistant: Assistant, threads: TurnThreads, per_minute: int) -> None:
        self._assistant, self._threads, self._rate = assistant, threads, RateLimit(per_minute)
        self._conversations: WeakValueDictionary[Address, asyncio.Lock] = WeakValueDictionary()
        self._waiting: Counter[bool] = Counter()  # with media, and without

    async def take(self, message: Message) -> Reply:
        has_media = bool(message.media)
        if not self._rate.allows(message.address.user_id):
            raise HTTPException(429, f"This user is over the limit of {self._rate.per_minute} messages a minute.")
        if self._waiting[has_media] >= (most := limits.MEDIA_REQUESTS if has_media else limits.TEXT_REQUESTS):
            raise HTTPException(503, f"The limit of {most} waiting requests is reached. Try again shortly.")
        self._waiting[has_media] += 1
        try:
            async with self._conversations.setdefault(message.address, asyncio.Lock()):
                return await self._threads.run(self._assistant.respond, message)
        finally:
            self._waiting[has_media] -= 1
