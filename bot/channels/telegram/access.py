"""Who may use the bot, and which folders they may see."""

import asyncio
import logging
import secrets
import time

from aiogram import Bot
from aiogram.exceptions import TelegramAPIError
from sqlmodel import select

from bot.channels.telegram.events import Event
from bot.store.database import Database
from bot.store.tables import Owner
from core.scope import PUBLIC, scopes_for
from core.settings import Settings

log = logging.getLogger(__name__)

_MEMBERSHIP_SECONDS = 30


class Access:
    def __init__(self, settings: Settings, database: Database, api: Bot) -> None:
        self._settings, self._database, self._api = settings, database, api
        with database.read() as session:
            self._owners = set(session.exec(select(Owner.user_id)))
        self.pairing_code = secrets.token_hex(6) if settings.audience == "owner" and not self._owners else None
        self._memberships: dict[tuple[int, int], tuple[float, bool]] = {}

    def admits(self, event: Event) -> bool:
        audience = self._settings.audience
        if audience == "everyone" or event.address.user_id in self._owners:
            return True
        return isinstance(audience, list) and (_is_named(event, audience) or str(event.chat) in audience)

    async def pair(self, event: Event) -> bool:
        """Make the sender the owner, if they sent the code."""
        offered = event.text.removeprefix("/start").strip().lower().encode()
        if not (self.pairing_code and event.address.is_private):
            return False
        if not secrets.compare_digest(offered, self.pairing_code.encode()):
            return False
        self.pairing_code = None
        self._owners.add(event.address.user_id)
        await asyncio.to_thread(self._store_owner, event.address.user_id)
        log.info("Paired with the owner, Telegram user %s", event.user)
        return True

    async def scopes(self, event: Event) -> frozenset[str]:
        if not event.address.is_private:
            return PUBLIC
        restricted = self._settings.restricted
        granted = [folder for folder, people in restricted.items() if await self._is_among(event, people)]
        return scopes_for(granted, restricted)

    def _store_owner(self, user_id: str) -> None:
        with self._database.write() as session:
            session.merge(Owner(user_id=user_id))

    async def _is_among(self, event: Event, people: list[str]) -> bool:
        chats = [int(person) for person in people if person.startswith("-")]
        return _is_named(event, people) or any([await self._is_member(chat, event.user) for chat in chats])

    async def _is_member(self, chat: int, user: int) -> bool:
        now = time.monotonic()
        self._memberships = {key: known for key, known in self._memberships.items() if known[0] > now}
        if known := self._memberships.get((chat, user)):
            return known[1]
        try:
            member = await self._api.get_chat_member(chat, user, request_timeout=5)
        except TelegramAPIError as error:
            log.warning("Cannot tell who is in chat %s, so its folders stay closed: %s", chat, error.message)
            return False
        inside = member.status in ("creator", "administrator", "member") or getattr(member, "is_member", False)
        self._memberships[chat, user] = (now + _MEMBERSHIP_SECONDS, inside)
        return inside


def _is_named(event: Event, people: list[str]) -> bool:
    return str(event.user) in people or f"@{event.username.casefold()}" in people
