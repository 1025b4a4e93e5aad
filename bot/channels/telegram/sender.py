"""Sending what is in the outbox, in order for each chat, until Telegram accepts it or refuses for good."""

import asyncio
import logging
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

from aiogram import Bot as Api
from aiogram import exceptions
from aiogram.types import BufferedInputFile

from bot.channels.telegram.connection import PASSING
from bot.channels.telegram.groups import follow
from bot.channels.telegram.pacing import Pacer
from bot.channels.telegram.rendering import INSTEAD
from bot.channels.waiting import Bell, finish, in_database, persistently
from bot.store import outbox
from bot.store.schema import Json, Outgoing
from bot.wiring import Bot

log = logging.getLogger(__name__)

_PLAYED_IN_CHAT = {
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".webp"), "send_photo"),
    **dict.fromkeys((".mp3", ".m4a"), "send_audio"),
    ".mp4": "send_video",
}
_SECONDS_FOR_TEXT = 20
_SECONDS_FOR_A_FILE, _SLOWEST_BYTES_A_SECOND = 60, 100_000
_UPLOAD_TRIES = 3


class _UnsendableError(Exception):
    """A file cannot be sent, though its chat can be reached."""


class Sender:
    def __init__(self, api: Api, bot: Bot, bell: Bell) -> None:
        self._api, self._bot, self._outbox, self._bell = api, bot, outbox.Outbox(bot.database), bell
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
        try:
            cause = await self._deliver_or_apologise(message)
        except exceptions.TelegramMigrateToChat as error:
            await in_database(follow, self._bot.database, message.chat, error.migrate_to_chat_id)
        else:  # if the database fails, its part is tried again, and the sending is not
            await in_database(self._settle, message, cause)
        self._bell.ring()

    async def _deliver_or_apologise(self, message: Outgoing) -> str:
        """Why it will never be delivered; empty if it was."""
        payload = {key: value for key, value in message.payload.items() if key != INSTEAD}
        try:
            await persistently(lambda: self._deliver(message.chat, payload), PASSING)
        except exceptions.TelegramMigrateToChat:
            raise
        except exceptions.TelegramAPIError as error:
            return error.message
        except _UnsendableError as error:
            if instead := message.payload.get(INSTEAD):
                await self._deliver_or_apologise(Outgoing(chat=message.chat, payload=instead))
            return str(error)
        except Exception as error:  # trying again would fail again, and hold up the chat for ever
            log.exception("A reply could not be sent")
            return type(error).__name__
        return ""

    def _settle(self, message: Outgoing, cause: str) -> None:
        with self._bot.database.write() as session:
            outbox.remove(session, message)
            if cause:
                log.warning("A reply to chat %s was not delivered: %s", message.chat, cause)
            if cause and message.turn_id and "voice" not in message.payload:  # its text went ahead of it
                self._bot.operator_chat.mark_undelivered(session, message.turn_id, cause)

    async def _deliver(self, chat: int, payload: Json) -> None:
        while True:
            await asyncio.sleep(self._pacer.delay_for(chat))
            await asyncio.sleep(self._pacer.delay_overall())
            try:
                return await self._call(chat, dict(payload))
            except exceptions.TelegramRetryAfter as error:
                await asyncio.sleep(error.retry_after)

    async def _call(self, chat: int, fields: Json) -> None:
        if document := fields.pop("document", None):
            await self._upload("send_document", chat, document["text"].encode(), document["name"], fields)
        elif voice := fields.pop("voice", None):
            await self._upload("send_voice", chat, b64decode(voice), "reply.ogg", fields)
        elif name := fields.pop("file", None):
            await self._send_file(chat, self._bot.folder.knowledge / name, fields)
        elif original := fields.pop("copy", None):
            await self._api.copy_message(chat, **original, **fields, request_timeout=_SECONDS_FOR_TEXT)
        else:
            await self._api.send_message(chat, **fields, request_timeout=_SECONDS_FOR_TEXT)

    async def _send_file(self, chat: int, path: Path, fields: Json) -> None:
        try:
            data = await asyncio.to_thread(path.read_bytes)
        except OSError as error:
            raise _UnsendableError(f"{path.name}: {error.strerror}") from None
        with suppress(exceptions.TelegramBadRequest):  # a picture too large or too narrow for a photo goes as a file
            if method := _PLAYED_IN_CHAT.get(path.suffix.lower()):
                await self._upload(method, chat, data, path.name, fields)
                return
        await self._upload("send_document", chat, data, path.name, fields)

    async def _upload(self, method: str, chat: int, data: bytes, name: str, fields: Json) -> None:
        """Over a slow line an upload may never finish, and everything after it in the chat is waiting."""
        seconds = _SECONDS_FOR_A_FILE + len(data) // _SLOWEST_BYTES_A_SECOND
        for attempt in range(_UPLOAD_TRIES):
            await asyncio.sleep(attempt)
            try:
                await getattr(self._api, method)(chat, BufferedInputFile(data, name), **fields, request_timeout=seconds)
            except exceptions.TelegramEntityTooLarge:
                raise _UnsendableError(f"{name} is too large for Telegram") from None
            except PASSING:
                await self._api.get_me(request_timeout=_SECONDS_FOR_TEXT)  # if this fails too, it is an outage
            else:
                return
        raise _UnsendableError(f"{name} could not be uploaded in {_UPLOAD_TRIES} tries")
