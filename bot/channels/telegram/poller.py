"""Long polling. An update is stored before the next poll confirms it, which aiogram's own loop does not wait for."""

import asyncio
import logging
import time

from aiogram import Bot, exceptions
from aiogram.methods import TelegramMethod

from bot.channels.telegram.connection import HAS_A_WEBHOOK, PASSING, WRONG_TOKEN
from bot.channels.telegram.receiver import UPDATE_TYPES, InboxFullError, Receiver
from bot.store.database import OUTAGES
from bot.store.schema import Json
from core.errors import AskwellError

log = logging.getLogger(__name__)

_SECOND_COPY = "Another program is already polling Telegram with this token. Stop it, or give this bot its own token."
_WORTH_A_WAIT: tuple[type[Exception], ...] = (*PASSING, *OUTAGES, exceptions.TelegramAPIError, InboxFullError)
_POLL_SECONDS = 25
_NEWCOMER_SECONDS = 60


class _RawUpdates(TelegramMethod[list[Json]]):
    """aiogram decodes a batch as a whole, so one update that it does not understand would block them all."""

    __returning__ = list[Json]
    __api_method__ = "getUpdates"

    offset: int | None
    timeout: int
    allowed_updates: list[str]


class Poller:
    def __init__(self, api: Bot, receiver: Receiver) -> None:
        self._api, self._receiver = api, receiver
        self._offset: int | None = None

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
                problem = HAS_A_WEBHOOK if "webhook" in error.message.lower() else _SECOND_COPY
                # Two copies cut off each other's polls. The one that has just started gives way.
                if time.monotonic() - started < _NEWCOMER_SECONDS:
                    raise AskwellError(problem) from None
            except _WORTH_A_WAIT as error:  # nothing was confirmed, so Telegram will send it all again
                problem = f"Cannot take updates from Telegram, and will keep trying: {type(error).__name__}"
            if problem != complaint:
                log.warning(complaint := problem)
            await asyncio.sleep(pause)
            pause = min(10, 2 * pause)

    async def _poll(self) -> None:
        request = _RawUpdates(offset=self._offset, timeout=_POLL_SECONDS, allowed_updates=UPDATE_TYPES)
        updates = await self._api(request, request_timeout=_POLL_SECONDS + 10)
        await self._receiver.take(updates)
        # The offset goes once it has confirmed a batch: after an idle week ids start again, perhaps below it.
        self._offset = updates[-1]["update_id"] + 1 if updates else None
