import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from core.models.budget import Priority, working_at

log = logging.getLogger(__name__)

_LONGEST_PAUSE, _BREATH = 30, 0.02


@contextmanager
def repeating(name: str, seconds: float, chore: Callable[[], bool | None]) -> Iterator[None]:
    """Do a chore now and then on a thread of its own. It returns True while it has more to do at once."""
    stopping = threading.Event()

    def repeat() -> None:
        pause = min(seconds, 1)
        while not stopping.wait(pause):
            try:
                with working_at(Priority.INDEXING):
                    pause = _BREATH if chore() else seconds
            except Exception:  # a full disk or a vanishing folder must not end it
                pause = min(_LONGEST_PAUSE, 2 * max(pause, 0.5))
                log.exception("%s failed, and will be tried again", name)

    # A daemon: stopping must not wait for a long file to be read, and transactions keep the data whole.
    thread = threading.Thread(target=repeat, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(timeout=3)
