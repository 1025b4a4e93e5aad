"""Sending what is in the outbox, in order for each chat, until Telegram accepts it or refuses for good."""

import asyncio
import logging
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from aiogram import Bot, exceptions
from aiogram.types import BufferedInputFile

from bot.channels.lanes import Lanes
from bot.channels.telegram.pacing import Pacer
from bot.store.mailbox import Mailbox
from bot.store.tables import Json, Outgoing

log = logging.getLogger(__name__)

_PLAYED_IN_CHAT = {
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".webp"), "send_photo"),
    **dict.fromkeys((".mp3", ".m4a"), "send_audio"),
    ".mp4": "send_video",
}
_FOR_GOOD = (
    exceptions.TelegramBadRequest,
    exceptions.TelegramForbiddenError,
    exceptions.TelegramNotFound,
    exceptions.TelegramEntityTooLarge,
)


class Sender:
    def __init__(self, api: Bot, mailbox: Mailbox, knowledge: Path) -> None:
        self._api, self._mailbox, self._knowledge = api, mailbox, knowledge
        self._pacer = Pacer()
        self.lanes = Lanes(self._handle)
        self._delivered: set[int | None] = set()

    def send(self, messages: Iterable[Outgoing]) -> None:
        for message in messages:
            self.lanes.add(message.chat, message)

    async def _handle(self, message: Outgoing) -> None:
        if message.id is None:  # a passing notice, which is not worth keeping
            await self._deliver(message)
            return
        # If the database fails, its part is tried again, and the sending is not.
        if message.id not in self._delivered:
            await self._deliver(message)
            self._delivered.add(message.id)
        await asyncio.to_thread(self._mailbox.sent, message)
        self._delivered.discard(message.id)

    async def _deliver(self, message: Outgoing) -> None:
        chat = message.chat
        while True:
            await asyncio.sleep(self._pacer.delay_for(chat))
            await asyncio.sleep(self._pacer.delay_overall())
            try:
                await self._call(chat, message.payload)
                break
            except exceptions.TelegramRetryAfter as error:
                await asyncio.sleep(error.retry_after)
            except exceptions.TelegramMigrateToChat as error:
                chat = error.migrate_to_chat_id
            except _FOR_GOOD as error:
                log.warning("A reply to chat %s was refused: %s", chat, error.message)
                break

    async def _call(self, chat: int, payload: Json) -> None:
        if document := payload.get("document"):
            file: Json = {"document": BufferedInputFile(document["text"].encode(), document["name"])}
            await self._api.send_document(chat, **payload | file)
        elif voice := payload.get("voice"):
            file = {"voice": BufferedInputFile(b64decode(voice), "reply.ogg")}
            await self._api.send_voice(chat, **payload | file)
        elif name := payload.get("file"):
            await self._send_file(
                chat, self._knowledge / name, {key: payload[key] for key in payload.keys() - {"file"}}
            )
        else:
            await self._api.send_message(chat, **payload)

    async def _send_file(self, chat: int, path: Path, destination: Json) -> None:
        try:
            file = BufferedInputFile(await asyncio.to_thread(path.read_bytes), path.name)
        except OSError as error:
            log.warning("%s cannot be sent: %s", path.name, error.strerror)
            return
        with suppress(exceptions.TelegramBadRequest):  # a picture too large or too narrow for a photo goes as a file
            if method := _PLAYED_IN_CHAT.get(path.suffix.lower()):
                await getattr(self._api, method)(chat, file, **destination)
                return
        await self._api.send_document(chat, file, **destination)
