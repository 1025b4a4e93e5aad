"""Running a service's parts until a signal comes or one of them fails."""

import asyncio
import signal
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import Any

Part = Coroutine[Any, Any, None]


async def until_stopped(parts: Sequence[Part]) -> None:
    """They stop in their order, so that what one has in hand can still pass through the next."""
    stopping = asyncio.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(stop, stopping.set)
    tasks = [asyncio.create_task(part) for part in parts]
    for task in tasks:
        task.add_done_callback(lambda done: stopping.set() if done.cancelled() or done.exception() else None)
    try:
        await stopping.wait()
    finally:
        for task in tasks:
            task.cancel()
            await asyncio.wait([task])
    for task in tasks:
        if not task.cancelled():
            task.result()
