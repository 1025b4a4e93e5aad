"""Where a turn's time goes, for its trace."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_timings: ContextVar[dict[str, float] | None] = ContextVar("timings", default=None)


@contextmanager
def recording(timings: dict[str, float]) -> Iterator[None]:
    token = _timings.set(timings)
    try:
        yield
    finally:
        _timings.reset(token)


@contextmanager
def timed(step: str) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        if (timings := _timings.get()) is not None:
            timings[step] = round(timings.get(step, 0) + 1000 * (time.perf_counter() - started), 2)
