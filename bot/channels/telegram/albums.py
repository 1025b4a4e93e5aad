"""An album arrives as separate messages with no end marker, and is answered as one."""

import asyncio
import time
from dataclasses import dataclass, field

from bot.channels.telegram.events import Event
from bot.store.tables import Incoming

_QUIET_SECONDS = 1.0


@dataclass
class Bundle:
    """The updates that make one turn."""

    parts: list[Incoming]
    last_arrival: float = field(default_factory=time.monotonic)

    @property
    def event(self) -> Event:
        events = [Event.model_validate(part.event) for part in self.parts]
        whole = {
            "text": " ".join(one.text for one in events if one.text),
            "files": [file for one in events for file in one.files],
        }
        return events[0].model_copy(update=whole)


class Albums:
    def __init__(self) -> None:
        self._open: dict[tuple[int, str], Bundle] = {}

    def add(self, incoming: Incoming) -> Bundle | None:
        """A new bundle, or None if the update joined one that is already waiting."""
        event = Event.model_validate(incoming.event)
        if waiting := self._open.get((event.chat, event.album)):
            waiting.parts.append(incoming)
            waiting.last_arrival = time.monotonic()
            return None
        bundle = Bundle([incoming])
        if event.album:
            self._open[event.chat, event.album] = bundle
        return bundle

    async def complete(self, bundle: Bundle) -> None:
        key = (bundle.event.chat, bundle.event.album)
        while self._open.get(key) is bundle:
            await asyncio.sleep(bundle.last_arrival + _QUIET_SECONDS - time.monotonic())
            if time.monotonic() >= bundle.last_arrival + _QUIET_SECONDS:
                del self._open[key]
