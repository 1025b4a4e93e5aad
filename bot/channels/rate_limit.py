import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable

_MINUTE = 60


class RateLimit:
    """So many a minute for each key."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.per_minute, self._clock = per_minute, clock
        self._times: OrderedDict[str, deque[float]] = OrderedDict()  # the longest silent first
        self._lock = threading.Lock()

    def forget(self, key: str) -> None:
        with self._lock:
            self._times.pop(key, None)

    def allows(self, key: str) -> bool:
        with self._lock:
            now = self._clock()
            while self._times and next(iter(self._times.values()))[-1] <= now - _MINUTE:
                self._times.popitem(last=False)
            times = self._times.setdefault(key, deque(maxlen=self.per_minute))
            if len(times) == self.per_minute and times[0] > now - _MINUTE:
                return False
            times.append(now)
            self._times.move_to_end(key)
            return True
