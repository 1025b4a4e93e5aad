"""An album arrives as separate messages with no end marker, and is answered as one."""

import asyncio
from collections.abc import Sequence

from bot.channels.telegram.events import Event
from bot.store.inbox import Inbox
from bot.store.schema import Incoming

_QUIET_SECONDS = 1.0


async def with_its_album(inbox: Inbox, first: Incoming) -> list[Incoming]:
    album, parts, known = Event.model_validate(first.event).album, [first], 0
    while album and len(parts) > known:
        known = len(parts)
        await asyncio.sleep(_QUIET_SECONDS)
        later = await asyncio.to_thread(inbox.following, first)
        parts = [first, *(part for part in later if Event.model_validate(part.event).album == album)]
    return parts


def as_one(parts: Sequence[Incoming]) -> Event:
    events = [Event.model_validate(part.event) for part in parts]
    texts = {name: " ".join(filter(None, (getattr(one, name) for one in events))) for name in ("text", "caption")}
    files = {name: [file for one in events for file in getattr(one, name)] for name in ("files", "videos")}
    return events[0].model_copy(update=texts | files)
