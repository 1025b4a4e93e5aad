"""Staying under Telegram's flood limits."""

import time
from collections.abc import Callable

_BURST = 3
_SECONDS_PER_PRIVATE_MESSAGE = 1.0
_SECONDS_PER_GROUP_MESSAGE = 60 / (20 - _BURST)
_SECONDS_PER_MESSAGE = 1 / (30 - _BURST)


class Pacer:
    """A token bucket for each chat and one for the bot, each kept as the time at which it is full again."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._full_at: dict[int | None, float] = {}

    def delay_for(self, chat: int) -> float:
        """Book the chat's next message, and say how long it must wait."""
        return self._book(chat, _SECONDS_PER_GROUP_MESSAGE if chat < 0 else _SECONDS_PER_PRIVATE_MESSAGE)

    def delay_overall(self) -> float:
        return self._book(None, _SECONDS_PER_MESSAGE)

    def _book(self, key: int | None, interval: float) -> float:
        now = self._clock()
        self._full_at = {other: time for other, time in self._full_at.items() if time > now}
        self._full_at[key] = self._full_at.get(key, now) + interval
        return max(0, self._full_at[key] - _BURST * interval - now)
