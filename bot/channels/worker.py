"""Taking messages from the inbox, several conversations at a time, and surviving those that fail."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial

from bot.channels.threads import MEDIA_TURNS_AT_ONCE, TEXT_TURNS_AT_ONCE
from bot.channels.waiting import Bell, finish, in_database, persistently
from bot.store.database import OUTAGES
from bot.store.inbox import CLAIM_SECONDS, ClaimLostError, Inbox
from bot.store.schema import Incoming

log = logging.getLogger(__name__)

Handle = Callable[[Incoming], Awaitable[None]]
# A crash counts against every message that was in hand, so a suspect runs alone before it is blamed.
_TRIES_IN_COMPANY, _TRIES = 2, 4


class Worker:
    def __init__(self, inbox: Inbox, kinds: Collection[str], handle: Handle, set_aside: Handle, bell: Bell) -> None:
        self._inbox, self._kinds, self._handle, self._set_aside, self._bell = inbox, kinds, handle, set_aside, bell
        self._in_hand: dict[int, Incoming] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self, grace: float) -> None:
        """Until it is cancelled."""
        renewing = asyncio.create_task(self._renew_claims())
        try:
            while True:
                kinds = self._kinds_with_room()
                if kinds and (incoming := await in_database(self._inbox.claim, kinds, list(self._in_hand))):
                    await self._start(incoming)
                else:
                    await self._bell.wait()
        finally:
            await finish(self._tasks, grace)
            renewing.cancel()
            with suppress(*OUTAGES):
                await asyncio.to_thread(self._inbox.release, list(self._in_hand))

    def _kinds_with_room(self) -> list[str]:
        texts = sum(incoming.kind == "text" for incoming in self._in_hand.values())
        has_room = {True: texts < TEXT_TURNS_AT_ONCE, False: len(self._in_hand) - texts < MEDIA_TURNS_AT_ONCE}
        return [kind for kind in self._kinds if has_room[kind == "text"]]

    async def _start(self, incoming: Incoming) -> None:
        assert incoming.id
        self._in_hand[incoming.id] = incoming
        is_suspect = _TRIES_IN_COMPANY < incoming.attempts <= _TRIES
        if is_suspect and self._tasks:
            await asyncio.wait(self._tasks)
        task = asyncio.create_task(self._work(incoming.id, incoming))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        if is_suspect:
            await asyncio.wait([task])

    async def _work(self, number: int, incoming: Incoming) -> None:
        try:
            if incoming.attempts > 2 * _TRIES:  # even the apology fails, and the conversation must go on
                await in_database(self._inbox.drop, incoming)
            else:
                await persistently(partial(self._set_aside if incoming.attempts > _TRIES else self._handle, incoming))
        except ClaimLostError:
            log.warning("A message was taken over by another worker", extra={"update": incoming.key})
        except Exception:
            log.exception("A message failed", extra={"update": incoming.key, "attempt": incoming.attempts})
            await in_database(partial(self._inbox.release, [number], has_failed=True))
        del self._in_hand[number]
        self._bell.ring()

    async def _renew_claims(self) -> None:
        while True:
            await asyncio.sleep(CLAIM_SECONDS / 4)
            if self._in_hand:
                await persistently(lambda: asyncio.to_thread(self._inbox.renew, list(self._in_hand)), (Exception,))
