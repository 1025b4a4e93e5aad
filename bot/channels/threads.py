"""Turns run on threads, so that the event loop never waits for a model."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bot.turn.exchange import Message, Reply

TEXT_TURNS_AT_ONCE, MEDIA_TURNS_AT_ONCE = 8, 3


class TurnThreads:
    def __init__(self) -> None:
        self._for_text = ThreadPoolExecutor(TEXT_TURNS_AT_ONCE, "turn")
        # Their own threads, or a queue of voice notes would take every one.
        self._for_media = ThreadPoolExecutor(MEDIA_TURNS_AT_ONCE, "media")

    async def run(self, respond: Callable[[Message], Reply], message: Message) -> Reply:
        threads = self._for_media if message.media else self._for_text
        return await asyncio.get_running_loop().run_in_executor(threads, respond, message)
