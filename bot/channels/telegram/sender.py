"""Sending what is in the outbox, in order for each chat, until Telegram accepts it or refuses for good."""

import asyncio
import logging
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

from aiogram import Bot, exceptions
from aiogram.types import BufferedInputFile

from bot.channels.telegram.pacing import Pacer
from bot.channels.waiting import Bell, finish, in_database, persistently
from bot.store.outbox import Outbox
from bot.store.schema import Json, Outgoing

log = logging.getLogger(__name__)

_PLAYED_IN_CHAT = {
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".webp"), "send_photo"),
    **dict.fromkeys((".mp3", ".m4a"), "send_audio"),
    ".mp4": "send_video",
}
_SECONDS_FOR_TEXT = 20
_FOR_GOOD = (
    exceptions.TelegramBadRequest,
    exceptions.TelegramForbiddenError,
    exceptions.TelegramNotFound,
    exceptions.TelegramEntityTooLarge,
)


class Sender:
    def __init__(self, api: Bot, outbox: Outbox, knowledge: Path, bell: Bell) -> None:
        self._api, self._outbox, self._knowledge, self._bell = api, outbox, knowledge, bell
        self._pacer = Pacer()
        self._sending: dict[int, asyncio.Task[None]] = {}

    async def run(self, grace: float) -> None:
        """Until it is cancelled."""
        try:
            while True:
                # Before the outbox is read, or a message that is sent during the reading would be sent again.
                self._sending = {chat: task for chat, task in self._sending.items() if not task.done()}
                for message in await in_database(self._outbox.next_for_each_chat):
                    if message.chat not in self._sending:
                        self._sending[message.chat] = asyncio.create_task(self._send(message))
                await self._bell.wait()
        finally:
            await finish(self._sending.values(), grace)

    async def _send(self, message: Outgoing) -> None:
        if new_chat := await persistently(lambda: self._deliver(message), (Exception,)):
            log.warning("Chat %s is now %s. Change it in askwell.toml if it is named there", message.chat, new_chat)
            await in_database(self._outbox.redirect, message.chat, new_chat)
        else:  # if the database fails, its part is tried again, and the sending is not
            await in_database(self._outbox.sent, message)
        self._bell.ring()

    async def _deliver(self, message: Outgoing) -> int | None:
        """The chat's new id, if it has moved and the message is still to be sent."""
        while True:
            await asyncio.sleep(self._pacer.delay_for(message.chat))
            await asyncio.sleep(self._pacer.delay_overall())
            try:
                await self._call(message.chat, message.payload)
            except exceptions.TelegramRetryAfter as error:
                await asyncio.sleep(error.retry_after)
                continue
            except exceptions.TelegramMigrateToChat as error:
                return error.migrate_to_chat_id
            except _FOR_GOOD as error:
                log.warning("A reply to chat %s was refused: %s", message.chat, error.message)
            return None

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
            await self._api.send_message(chat, **payload, request_timeout=_SECONDS_FOR_TEXT)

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
