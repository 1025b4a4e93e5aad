"""Long polling. An update is stored before the next poll confirms it, which aiogram's own loop does not wait for."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable

from aiogram import Bot, exceptions, types
from aiogram.methods import TelegramMethod
from pydantic import ValidationError

from bot.channels.telegram.events import read_event
from bot.store.mailbox import Mailbox
from bot.store.tables import Incoming, Json
from core.errors import AskwellError

log = logging.getLogger(__name__)

WRONG_TOKEN = "Telegram does not accept this token. Copy it again from @BotFather into ASKWELL_TELEGRAM_TOKEN."
_SECOND_COPY = "Another program is already polling Telegram with this token. Stop it, or give this bot its own token."
_WEBHOOK = "This bot has a webhook, so Telegram will not let it poll. Remove it with the Bot API's deleteWebhook."
_POLL_SECONDS = 25
_NEWCOMER_SECONDS = 60
_PRUNE_SECONDS = 3600
_UPDATE_TYPES = ["message", "edited_message", "callback_query"]


class _RawUpdates(TelegramMethod[list[Json]]):
    """aiogram decodes a batch as a whole, so one update that it does not understand would block them all."""

    __returning__ = list[Json]
    __api_method__ = "getUpdates"

    offset: int | None
    timeout: int
    allowed_updates: list[str]


class Poller:
    def __init__(self, api: Bot, me: types.User, mailbox: Mailbox, accept: Callable[[Incoming], None]) -> None:
        self._api, self._me, self._mailbox, self._accept = api, me, mailbox, accept
        self._offset: int | None = None
        self._albums: deque[str] = deque(maxlen=200)
        self._pruned = -float(_PRUNE_SECONDS)

    async def run(self) -> None:
        started, pause, complaint = time.monotonic(), 0.5, ""
        while True:
            try:
                await self._poll()
                pause, complaint = 0.5, ""
                continue
            except exceptions.TelegramUnauthorizedError:
                raise AskwellError(WRONG_TOKEN) from None
            except exceptions.TelegramRetryAfter as error:
                await asyncio.sleep(error.retry_after)
                continue
            except exceptions.TelegramConflictError as error:
                problem = _WEBHOOK if "webhook" in error.message.lower() else _SECOND_COPY
                # Two copies cut off each other's polls. The one that has just started gives way.
                if time.monotonic() - started < _NEWCOMER_SECONDS:
                    raise AskwellError(problem) from None
            except Exception as error:  # nothing was confirmed, so Telegram will send it all again
                problem = f"Cannot take updates from Telegram, and will keep trying: {type(error).__name__}"
            if problem != complaint:
                log.warning(complaint := problem)
            await asyncio.sleep(pause)
            pause = min(15, 2 * pause)

    async def _poll(self) -> None:
        request = _RawUpdates(offset=self._offset, timeout=_POLL_SECONDS, allowed_updates=_UPDATE_TYPES)
        updates = await self._api(request, request_timeout=_POLL_SECONDS + 10)
        decoded = [update for raw in updates if (update := _decoded(raw))]
        captioned = (
            read_event(update, self._me) for update in decoded if update.message and update.message.media_group_id
        )
        self._albums.extend(event.album for event in captioned if event)
        addressed = [found for update in decoded if (found := self._addressed(update))]
        if addressed:
            for incoming in await asyncio.to_thread(self._mailbox.receive, addressed):
                self._accept(incoming)
        # The offset goes once it has confirmed a batch: after an idle week ids start again, perhaps below it.
        self._offset = updates[-1]["update_id"] + 1 if updates else None
        if time.monotonic() - self._pruned > _PRUNE_SECONDS:
            self._pruned = time.monotonic()
            await asyncio.to_thread(self._mailbox.prune)

    def _addressed(self, update: types.Update) -> tuple[Incoming, bool] | None:
        """The update as a row of the inbox, and whether it is to be dropped if its message was seen before."""
        if not (event := read_event(update, self._me, self._albums)):
            return None
        key = f"{self._me.id}:{update.update_id}"
        return Incoming(key=key, fingerprint=event.fingerprint, event=event.model_dump()), event.is_edit


def _decoded(update: Json) -> types.Update | None:
    try:
        return types.Update.model_validate(update)
    except ValidationError:
        log.warning("Update %s cannot be decoded, and is passed over", update["update_id"])
        return None
