"""Sending what is in the outbox, in order for each chat, until Telegram accepts it or refuses for good."""

import asyncio
import logging
from collections.abc import Iterable

from aiogram import Bot, exceptions
from aiogram.types import BufferedInputFile

from bot.channels.lanes import Lanes
from bot.channels.telegram.pacing import Pacer
from bot.store.mailbox import Mailbox
from bot.store.tables import Json, Outgoing

log = logging.getLogger(__name__)

_FOR_GOOD = (
    exceptions.TelegramBadRequest,
    exceptions.TelegramForbiddenError,
    exceptions.TelegramNotFound,
    exceptions.TelegramEntityTooLarge,
)


class Sender:
    def __init__(self, api: Bot, mailbox: Mailbox) -> None:
        self._api, self._mailbox = api, mailbox
        self._pacer = Pacer()
        self.lanes = Lanes(self._handle)
        self._delivered: set[int | None] = set()

    def send(self, messages: Iterable[Outgoing]) -> None:
        for message in messages:
            self.lanes.add(message.chat, message)

    async def _handle(self, message: Outgoing) -> None:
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
        else:
            await self._api.send_message(chat, **payload)
