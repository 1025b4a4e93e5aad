"""Who may use the bot, and which folders they may see."""

import asyncio
import logging
import re
import time

from aiogram import Bot
from aiogram.exceptions import TelegramAPIError, TelegramMigrateToChat
from sqlmodel import select

from bot.channels.telegram import groups
from bot.channels.telegram.connection import PASSING
from bot.channels.telegram.events import Event
from bot.store.credentials import Credentials
from bot.store.database import Database
from bot.store.schema import Owner
from core.scope import PUBLIC, scopes_for
from core.settings import Settings

log = logging.getLogger(__name__)

_MEMBERSHIP_SECONDS = 30
_FAILURES: tuple[type[Exception], ...] = (TelegramAPIError, *PASSING)
_ADMINS = ("creator", "administrator")
_CODE = re.compile(r"(?:/start\s+)?([0-9a-f]{12})")


def pairing_code(settings: Settings, database: Database) -> str | None:
    """A new one at each start, until there is an owner."""
    with database.read() as session:
        has_owner = session.exec(select(Owner)).first() is not None
    return Credentials(database).new_pairing_code() if settings.audience == "owner" and not has_owner else None


class Access:
    def __init__(self, settings: Settings, database: Database, api: Bot) -> None:
        self._settings, self._database, self._api = settings, database, api
        self._memberships: dict[tuple[int, int], tuple[float, bool]] = {}

    async def admits(self, event: Event) -> bool:
        audience = self._settings.audience
        is_listed = isinstance(audience, list) and (_is_named(event, audience) or await self._is_in(event, audience))
        return audience == "everyone" or is_listed or await asyncio.to_thread(self._is_owner, event.address.user_id)

    async def pair(self, event: Event) -> bool:
        """Make the sender the owner, if they sent the code."""
        code = _CODE.fullmatch(event.text.strip().lower())
        is_offered = self._settings.audience == "owner" and event.is_private
        return bool(code and is_offered and await asyncio.to_thread(self._pair, code[1], event.address.user_id))

    async def scopes(self, event: Event) -> frozenset[str]:
        if not event.is_private:
            return PUBLIC
        restricted = self._settings.restricted
        granted = [folder for folder, people in restricted.items() if await self._is_among(event, people)]
        return scopes_for(granted, restricted)

    async def is_admin(self, chat: int, user: int) -> bool:
        try:
            return (await self._api.get_chat_member(chat, user, request_timeout=5)).status in _ADMINS
        except _FAILURES:  # as for a channel that the bot is not in
            return False

    def _is_owner(self, user_id: str) -> bool:
        with self._database.read() as session:
            return session.get(Owner, user_id) is not None

    def _pair(self, code: str, user_id: str) -> bool:
        with self._database.write() as session:
            if is_right := Credentials.spend(session, "pairing", code):
                session.merge(Owner(user_id=user_id))
                log.info("Paired with the owner, %s", user_id)
        return is_right

    async def _groups(self, people: list[str]) -> list[int]:
        if not (named := [int(person) for person in people if person.startswith("-")]):
            return []
        current = await asyncio.to_thread(groups.current_ids, self._database, self._settings)
        return [current[chat] for chat in named]

    async def _is_in(self, event: Event, people: list[str]) -> bool:
        return str(event.chat) in people or event.chat in await self._groups(people)

    async def _is_among(self, event: Event, people: list[str]) -> bool:
        chats = await self._groups(people)
        return _is_named(event, people) or any([await self._is_member(chat, event.user) for chat in chats])

    async def _is_member(self, chat: int, user: int) -> bool:
        now = time.monotonic()
        self._memberships = {key: known for key, known in self._memberships.items() if known[0] > now}
        if known := self._memberships.get((chat, user)):
            return known[1]
        try:
            member = await self._api.get_chat_member(chat, user, request_timeout=5)
        except TelegramMigrateToChat as error:
            await asyncio.to_thread(groups.follow, self._database, chat, error.migrate_to_chat_id)
            return await self._is_member(error.migrate_to_chat_id, user)
        except _FAILURES as error:
            cause = getattr(error, "message", type(error).__name__)
            log.warning("Cannot tell who is in chat %s, so its folders stay closed: %s", chat, cause)
            return False
        inside = member.status in (*_ADMINS, "member") or getattr(member, "is_member", False)
        self._memberships[chat, user] = (now + _MEMBERSHIP_SECONDS, inside)
        return inside


def _is_named(event: Event, people: list[str]) -> bool:
    """A listed group or channel is a place. Posting elsewhere in its name opens nothing."""
    return event.user > 0 and (str(event.user) in people or f"@{event.username.casefold()}" in people)
