"""Fetching the files that a message holds."""

import asyncio
import logging

from aiogram import Bot, exceptions

from bot.channels.telegram.events import RemoteFile
from bot.turn.exchange import Media
from core import limits

log = logging.getLogger(__name__)

_TRIES = 3
_SECONDS = 120


async def download(api: Bot, file: RemoteFile) -> Media:
    too_large = Media(kind=file.kind, name=file.name, problem="file_too_large")
    if file.size > limits.SENT_BYTES:
        return too_large
    for attempt in range(_TRIES):
        try:
            content = await api.download(file.id, timeout=_SECONDS)
            data = content.read() if content else b""
            return too_large if len(data) > limits.SENT_BYTES else Media(kind=file.kind, name=file.name, data=data)
        except Exception as error:  # only its type is logged: its text holds the address, and so the token
            if isinstance(error, exceptions.TelegramBadRequest) and "too big" in error.message:
                return too_large
            log.warning("A file could not be downloaded: %s", type(error).__name__)
            await asyncio.sleep(getattr(error, "retry_after", attempt / 2))
    return Media(kind=file.kind, name=file.name, problem="download_failed")
