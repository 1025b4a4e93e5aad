"""Waiting for work, and waiting out failures."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from typing import TypeVar

from bot.store.database import OUTAGES, cause

log = logging.getLogger(__name__)

Result = TypeVar("Result")
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 10


async def persistently(
    action: Callable[[], Awaitable[Result]], failures: tuple[type[Exception], ...] = OUTAGES
) -> Result:
    pause = _FIRST_PAUSE
    while True:
        try:
            return await action()
        except failures as error:
            log.warning("%s; trying again in %.1f s", cause(error) or type(error).__name__, pause)
        await asyncio.sleep(pause)
        pause = min(_LONGEST_PAUSE, 2 * pause)


async def in_database(action: Callable[..., Result], *arguments: object) -> Result:
    """A call to the database, off the event loop, however long the database is away."""
    return await persistently(lambda: asyncio.to_thread(action, *arguments))


async def finish(tasks: Collection[asyncio.Task[None]], grace: float) -> None:
    """Give running tasks some seconds. The rest of their work is in the database, for the next start."""
    if running := list(tasks):
        await asyncio.wait(running, timeout=grace)
    for task in running:
        task.cancel()
    await asyncio.gather(*running, return_exceptions=True)


class Bell:
    """Rung when this process adds work. Work that another process adds is found by looking now and then."""

    def __init__(self, *, is_shared: bool) -> None:
        self._rung, self._seconds = asyncio.Event(), 0.05 if is_shared else 0.5

    def ring(self) -> None:
        self._rung.set()

    async def wait(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._seconds):
                await self._rung.wait()
        self._rung.clear()
