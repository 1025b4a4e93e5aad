"""One CPU budget. A model has all of its threads unless there is a crowd, and the most urgent waiter goes next."""

import heapq
import itertools
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from enum import IntEnum

from core.timing import timed


class Priority(IntEnum):
    TEXT = 0
    JUDGING = 1
    MEDIA = 2
    INDEXING = 3


_SECONDS_INDEXING_GIVES_WAY = 0.25  # at a time, so that a busy bot still gets through it
_priority = ContextVar("priority", default=Priority.TEXT)


@contextmanager
def working_at(priority: Priority) -> Iterator[None]:
    token = _priority.set(priority)
    try:
        yield
    finally:
        _priority.reset(token)


class Budget:
    def __init__(self, threads: int, *, may_use_gpu: bool = False) -> None:
        self.threads, self.may_use_gpu = threads, may_use_gpu
        self._changed = threading.Condition()
        self._waiting: list[tuple[Priority, int]] = []
        self._arrivals = itertools.count()
        self._running: list[tuple[str, Priority]] = []
        self._users_waiting = 0

    @property
    def is_crowded(self) -> bool:
        """Then calls get more done side by side, on a thread each, than one after another on all."""
        return self._users_waiting > self.threads > 1

    @contextmanager
    def attending(self) -> Iterator[None]:
        """Around a whole turn. Indexing would otherwise slip in between its calls, and delay each."""
        with self._changed:
            self._users_waiting += 1
        try:
            yield
        finally:
            with self._changed:
                self._users_waiting -= 1
                self._changed.notify_all()

    def turn(self, model: str, *, narrow: bool = False) -> AbstractContextManager[None]:
        """For a call of some milliseconds, on all of the threads or, if it is narrow, on one."""
        return self._hold(model, "narrow" if narrow else "short", _priority.get())

    def long_turn(self, model: str, priority: Priority = Priority.MEDIA) -> AbstractContextManager[None]:
        """For a call that may take seconds and cannot be interrupted. What is more urgent runs beside it."""
        return self._hold(model, "long", max(priority, _priority.get()))

    @contextmanager
    def _hold(self, model: str, kind: str, priority: Priority) -> Iterator[None]:
        with timed("waiting for a core"), self._changed:
            if priority is Priority.INDEXING:
                self._changed.wait_for(lambda: not self._users_waiting, _SECONDS_INDEXING_GIVES_WAY)
            ticket = (priority, next(self._arrivals))
            heapq.heappush(self._waiting, ticket)
            self._changed.wait_for(lambda: self._waiting[0] == ticket and self._has_room(kind, priority))
            heapq.heappop(self._waiting)
            self._running.append((kind, priority))
            self._changed.notify_all()
        try:
            with timed(model):
                yield
        finally:
            with self._changed:
                self._running.remove((kind, priority))
                self._changed.notify_all()

    def _has_room(self, kind: str, priority: Priority) -> bool:
        others = [other for other, theirs in self._running if other != "long" or theirs <= priority]
        return not others or ({kind, *others} == {"narrow"} and len(others) < self.threads)
