"""One CPU budget. Models run one at a time on all of its threads, and the most urgent waiter goes next."""

import heapq
import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum


class Priority(IntEnum):
    TEXT = 0
    MEDIA = 1
    INDEXING = 2


_priority = ContextVar("priority", default=Priority.TEXT)


@contextmanager
def working_at(priority: Priority) -> Iterator[None]:
    token = _priority.set(priority)
    try:
        yield
    finally:
        _priority.reset(token)


class Budget:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._changed = threading.Condition()
        self._waiting: list[tuple[Priority, int]] = []
        self._arrivals = itertools.count()
        self._busy = False

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            ticket = (_priority.get(), next(self._arrivals))
            heapq.heappush(self._waiting, ticket)
            self._changed.wait_for(lambda: not self._busy and self._waiting[0] == ticket)
            heapq.heappop(self._waiting)
            self._busy = True
        try:
            yield
        finally:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
