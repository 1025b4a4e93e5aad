"""Long polling. An update is stored before the next poll confirms it, which aiogram's own loop does not wait for."""

import asyncio
import logging
import time
from collections.abc import Callable

from aiogram import Bot, exceptions, types

from bot.channels.telegram.events import read_event
from bot.store.mailbox import Mailbox
from bot.store.tables import Incoming
from core.errors import AskwellError

log = logging.getLogger(__name__)

WRONG_TOKEN = "Telegram does not accept this token. Copy it again from @BotFather into ASKWELL_TELEGRAM_TOKEN."
_SECOND_COPY = "Another program is already polling Telegram with this token. Stop it, or give this bot its own token."
_WEBHOOK = "This bot has a webhook, so Telegram will not let it poll. Remove it with the Bot API's deleteWebhook."
_POLL_SECONDS = 25
_NEWCOMER_SECONDS = 60
_PRUNE_SECONDS = 3600
_UPDATE_TYPES = ["message", "edited_message", "callback_query"]


class Poller:
    def __init__(self, api: Bot, me: types.User, mailbox: Mailbox, accept: Callable[[Incoming], None]) -> None:
        self._api, self._me, self._mailbox, self._accept = api, me, mailbox, accept
        self._offset: int | None = None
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
        updates = await self._api.get_updates(
            self._offset, timeout=_POLL_SECONDS, allowed_updates=_UPDATE_TYPES, request_timeout=_POLL_SECONDS + 10
        )
        addressed = [
            (
                Incoming(key=f"{self._me.id}:{update.update_id}", fingerprint=event.fingerprint, event=dict(event)),
                event.is_edit or bool(event.album),
            )
            for update in updates
            if (event := read_event(update, self._me))
        ]
        if addressed:
            for incoming in await asyncio.to_thread(self._mailbox.receive, addressed):
                self._accept(incoming)
        # The offset goes once it has confirmed a batch: after an idle week ids start again, perhaps below it.
        self._offset = updates[-1].update_id + 1 if updates else None
        if time.monotonic() - self._pruned > _PRUNE_SECONDS:
            self._pruned = time.monotonic()
            await asyncio.to_thread(self._mailbox.prune)
