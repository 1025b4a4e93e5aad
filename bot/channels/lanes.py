import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

log = logging.getLogger(__name__)
Item = TypeVar("Item")

_LONGEST_PAUSE = 30


class Lanes(Generic[Item]):
    """Items of one key are handled in order, and different keys side by side. A failed item is tried again."""

    def __init__(self, handle: Callable[[Item], Awaitable[None]]) -> None:
        self._handle = handle
        self._waiting: dict[Hashable, deque[Item]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, key: Hashable, item: Item) -> None:
        if key not in self._waiting:
            self._waiting[key] = deque()
            task = asyncio.create_task(self._drain(key))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._waiting[key].append(item)

    async def close(self, grace: float) -> None:
        """Give what is waiting some seconds. The rest is in the database, for the next start."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=grace)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _drain(self, key: Hashable) -> None:
        waiting, pause = self._waiting[key], 0.5
        while waiting:
            try:
                await self._handle(waiting[0])
            except Exception as error:
                log.warning("%s; trying again in %.1f s", str(error).partition("\n")[0] or type(error).__name__, pause)
                await asyncio.sleep(pause)
                pause = min(_LONGEST_PAUSE, 2 * pause)
            else:
                waiting.popleft()
                pause = 0.5
        del self._waiting[key]
