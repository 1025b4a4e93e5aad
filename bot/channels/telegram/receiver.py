"""From Telegram to the inbox, by polling or by webhook. An update is stored before Telegram is told that it came."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence

from aiogram import Bot as Api
from aiogram import types
from pydantic import ValidationError
from sqlmodel import Session

from bot.channels.rate_limit import RateLimit
from bot.channels.telegram import groups, notices
from bot.channels.telegram.events import Event, read_event, read_move
from bot.channels.waiting import Bell
from bot.store import outbox
from bot.store.inbox import Inbox
from bot.store.schema import Incoming, Json
from bot.wiring import Bot
from core import limits

log = logging.getLogger(__name__)

UPDATE_TYPES = ["message", "edited_message", "callback_query"]
_SECONDS_BETWEEN_COUNTS = 1


class InboxFullError(Exception):
    """The updates were not taken, so Telegram keeps them."""


class Receiver:
    def __init__(self, api: Api, me: types.User, bot: Bot, inbox: Inbox, received: Bell) -> None:
        self._api, self._me, self._bot, self._inbox, self._received = api, me, bot, inbox, received
        self._albums: deque[str] = deque(maxlen=200)
        self._rate, self._refusals = RateLimit(bot.settings.messages_per_minute), RateLimit(1)
        self._had_room_at = 0.0

    async def take(self, raw_updates: Sequence[Json]) -> None:
        updates = [update for raw in raw_updates if (update := _decoded(raw))]
        for move in filter(None, map(read_move, updates)):
            await asyncio.to_thread(groups.follow, self._bot.database, *move)
        captioned = (read_event(one, self._me) for one in updates if one.message and one.message.media_group_id)
        self._albums.extend(event.album for event in captioned if event)
        events = {one.update_id: event for one in updates if (event := read_event(one, self._me, self._albums))}
        if not events:
            return
        refused = await asyncio.to_thread(self._store, events)
        self._received.ring()
        for event in refused:
            if self._refusals.allows(event.address.user_id):
                say = self._bot.assistant.say.in_(event.language[:2])
                notice = say("too_fast", limit=self._rate.per_minute, waiting=limits.WAITING_IN_A_CHAT)
                await notices.notify(self._api, event, notice)

    def _store(self, events: dict[int, Event]) -> list[Event]:
        """Returns those that are past their sender's limits."""
        if time.monotonic() - self._had_room_at > _SECONDS_BETWEEN_COUNTS:
            if self._inbox.waiting() >= limits.WAITING_IN_ALL:
                raise InboxFullError
            self._had_room_at = time.monotonic()
        refused = []
        with self._bot.database.write() as session:
            for number, event in events.items():
                incoming = Incoming(
                    key=f"{self._me.id}:{number}",
                    fingerprint=event.fingerprint,
                    event=event.model_dump(),
                    lane=event.address.conversation_id,
                    kind=event.kind,
                )
                if Inbox.is_known(session, incoming, by_text=event.is_edit):  # an edit is new only if its text is
                    continue
                if self._is_within_limits(session, event):
                    Inbox.add(session, incoming)
                else:
                    refused.append(event)
        return refused

    def _is_within_limits(self, session: Session, event: Event) -> bool:
        waiting = Inbox.waiting_in(session, event.address.conversation_id) + outbox.waiting_for(session, event.chat)
        is_allowed = waiting < limits.WAITING_IN_A_CHAT and self._rate.allows(event.address.user_id)
        return is_allowed or groups.is_operators_chat(self._bot.database, self._bot.settings, event.chat)


def _decoded(update: Json) -> types.Update | None:
    try:
        return types.Update.model_validate(update)
    except ValidationError:
        log.warning("An update cannot be decoded, and is passed over")
        return None
