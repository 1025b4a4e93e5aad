"""Where a turn's time goes, for its trace."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_trace: ContextVar[dict[str, Any] | None] = ContextVar("trace", default=None)


@contextmanager
def recording(trace: dict[str, Any]) -> Iterator[None]:
    trace.setdefault("timings", {})
    token = _trace.set(trace)
    try:
        yield
    finally:
        _trace.reset(token)


@contextmanager
def timed(step: str) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        if (trace := _trace.get()) is not None:
            timings = trace["timings"]
            timings[step] = round(timings.get(step, 0) + 1000 * (time.perf_counter() - started), 2)


def note(kind: str, entry: object) -> None:
    """Add to a list in the trace of the turn in hand."""
    if (trace := _trace.get()) is not None:
        trace.setdefault(kind, []).append(entry)
